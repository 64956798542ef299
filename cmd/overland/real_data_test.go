package main

import (
	"fmt"
	"image/png"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/overland-engine/overland/internal/testing/pixeltest"
	"github.com/overland-engine/overland/internal/testing/tooltest"
)

func TestPugetSoundWithATownBakesAndShowsAsItsImageDoes(t *testing.T) {
	puget, buildings := tooltest.RealData(t, "elevation/puget-sound"), tooltest.RealData(t, "models/kaykit-medieval/buildings")
	f := newFolder(t)
	var town strings.Builder
	town.WriteString("model,x,z,yaw,scale\n")
	for i := range 300 {
		name := []string{"castle", "church", "home_A", "home_B", "tavern", "tower_A", "well", "windmill"}[i%8]
		fmt.Fprintf(&town, "%s/building_%s_red.gltf,%d,%d,%d,10\n", buildings, name, 60000+i%20*30, 60000+i/20*30, i*37)
	}
	f.write("town.csv", town.String())
	f.write("world.toml", fmt.Sprintf("[terrain]\nsource = '%s/ps_height_1k.png'\nspacing = 160\nscale = 0.1\n"+
		"[imagery]\nsource = '%[1]s/ps_texture_1k.png'\n[placements]\nsource = 'town.csv'\n", puget))
	f.succeed("bake", "world.toml", "-o", "pack")
	if facts := f.json("info", "pack", "--at", "128480,84640"); facts["height"] != 4379.8 || facts["placements"] != 300.0 || facts["models"] != 8.0 {
		t.Errorf("%v", facts)
	}
	if report := f.json("traverse", "pack", "--headless", "--route", "spin", "--ticks", "60"); report["hole_ticks"] != 0.0 {
		t.Errorf("%v", report)
	}

	pixeltest.NeedDisplay(t)
	file, err := os.Open(puget + "/ps_texture_1k.png")
	f.must(err)
	defer file.Close()
	source, err := png.Decode(file)
	f.must(err)
	above := f.shot("pack", "--top-down", "--size", "1024x1024")
	for i := range 1024 * 1024 {
		got, want := rgba(above, i%1024, i/1024), rgba(source, i%1024, i/1024)
		if math.Abs(float64(got.R)-float64(want.R))+math.Abs(float64(got.G)-float64(want.G))+math.Abs(float64(got.B)-float64(want.B)) > 6 {
			t.Fatalf("pixel %d,%d is %v, and %v in the image", i%1024, i/1024, got, want)
		}
	}
	// Looking at the summit from its own height, it reaches the middle of the picture and no higher.
	summit := f.shot("pack", "--size", "400x200", "--eye", "118480,4379.8,84640", "--look", "128480,4379.8,84640")
	if rgba(summit, 200, 98) != magenta || rgba(summit, 200, 102) == magenta {
		t.Errorf("above the summit is %v, and below it %v", rgba(summit, 200, 98), rgba(summit, 200, 102))
	}
}
