package main

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/overland-engine/overland/internal/testing/pixeltest"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

// writeIsle makes isle.toml: one green tile at 100 m, from 1600,1600, with a hole in its north-west
// chunk and a red hut in its middle.
func (f *folder) writeIsle() {
	tile := wowtest.Tile{
		At: image.Pt(3, 3), Height: func(_, _ float64) float32 { return 100 }, Textures: []string{"grass.blp"},
		Placements: []wowtest.Placement{{Path: "hut.wmo", ID: 1, Position: [3]float32{1866, 100, 1866}}},
		Chunk: func(column, row int) wowtest.Chunk {
			if column+row == 0 {
				return wowtest.Chunk{Holes: 0xFFFF}
			}
			return wowtest.Chunk{Layers: []wowtest.Layer{{}}}
		},
	}
	wowtest.Hut([3]float32{-10, -20, 0}, [3]float32{10, 20, 30}, "brick.blp").AddTo(wowtest.Files{
		wowtest.MapFile("Isle", ".wdt"): wowtest.WDT(0, tile.At), wowtest.TileFile("Isle", tile.At): tile.Bytes(),
		"grass.blp": wowtest.Colour([4]uint8{0, 160, 0, 255}), "brick.blp": wowtest.Colour([4]uint8{255, 0, 0, 255}),
	}, "hut.wmo").Write(f.t, f.path("Data"))
	f.write("isle.toml", "[wow]\ndata = 'Data'\nmap = 'Isle'\n")
}

func TestInfoBakeAndTraverseTakeAWoWMap(t *testing.T) {
	f := newFolder(t)
	f.writeIsle()
	if said := f.succeed("bake", "isle.toml", "-o", "pack").messages; len(said) != 2 || !strings.Contains(said[0], "imagery stops at zoom 9") {
		t.Errorf("the bake said %q", said)
	}
	for _, world := range []string{"isle.toml", "pack"} {
		facts, hole := f.json("info", world, "--at", "1700,1700"), f.json("info", world, "--at", "1610,1610")
		if got := fmt.Sprintf("%.2f %v %v %v", facts["width"], facts["placements"], facts["height"], hole["height"]); got != "533.33 1 100 <nil>" {
			t.Errorf("%s: %v, and in the hole %v", world, facts, hole["height"])
		}
	}
	if facts := f.json("info", "Data/hut.wmo"); fmt.Sprint(facts["triangles"], facts["min"], facts["max"]) != "12 [-20 0 -10] [20 30 10]" {
		t.Errorf("a WMO: %v", facts)
	}
	if report := f.json("traverse", "isle.toml", "--headless", "--unpaced", "--ticks", "30"); report["hole_ticks"] != 0.0 {
		t.Errorf("a traversal: %v", report)
	}
}

func TestShotShowsAWoWMapWithItsHoleAndItsWMO(t *testing.T) {
	pixeltest.NeedDisplay(t)
	f := newFolder(t)
	f.writeIsle()
	above := f.shot("isle.toml", "--top-down", "--size", "320x320")
	got := fmt.Sprint(rgba(above, 10, 10), rgba(above, 30, 10), rgba(above, 169, 160), rgba(above, 160, 169))
	if want := fmt.Sprint(magenta, green, red, green); got != want {
		t.Errorf("the hole, the grass, the hut and the grass south of it are %s, want %s", got, want)
	}
}
