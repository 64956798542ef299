package main

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/overland-engine/overland/internal/testing/pixeltest"
)

func TestAFlatWorldComesOutPixelForPixelAndCanBeTraversed(t *testing.T) {
	pixeltest.NeedDisplay(t)
	f := newFolder(t)
	const width, height, side = 333, 201, 50
	whole := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		whole.SetRGBA(i%width, i/width, color.RGBA{uint8(i * 7), uint8(i / 3), uint8(i >> 8), 255})
	}
	// The last column and row are cut short, and two chunks are left out.
	for i := range 7 * 5 {
		chunk := image.Rect(0, 0, side, side).Add(image.Pt(i%7, i/7).Mul(side))
		if i == 0 || i == 17 {
			draw.Draw(whole, chunk, image.Transparent, image.Point{}, draw.Src)
		} else {
			f.writePNG(fmt.Sprintf("%d_%d.png", i%7-3, i/7-2), whole.SubImage(chunk))
		}
	}
	f.writePNG("map.png", whole)
	for _, source := range []string{"map.png", "{x}_{y}.png"} {
		f.write("world.toml", fmt.Sprintf("[imagery]\nsource = %q\nfilter = 'nearest'", source))
		f.succeed("bake", "world.toml", "-o", "pack")
		for world, zoom := range map[string]int{"world.toml": 1, "pack": 3} {
			shot := f.shot(world, "--top-down", "--size", fmt.Sprint(width*zoom, "x", height*zoom))
			for i := range width * zoom * height * zoom {
				x, y := i%(width*zoom), i/(width*zoom)
				if got, want := rgba(shot, x, y), cmp.Or(whole.RGBAAt(x/zoom, y/zoom), magenta); got != want {
					t.Fatalf("%s as %s: pixel %d, %d is %v, not %v", source, world, x, y, got, want)
				}
			}
		}
		if report := f.json("traverse", "world.toml", "--route", "teleport", "--ticks", "130", "--headless", "--unpaced"); report["hole_ticks"] != 0.0 {
			t.Errorf("%s: %v", source, report)
		}
	}
}
