package main

import (
	"context"
	"image"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
)

// view is something to time: a world, and a camera that moves over it during a run.
type view struct {
	name, title string
	size        image.Point
	world       func() *assets.World
	eye         func(share float64) components.Transform
	lens        components.Lens
	// whole asks for every triangle of the terrain.
	whole bool
}

var small, large = image.Pt(640, 360), image.Pt(1920, 1080)

// The first two views are of the scene that a peer draws.
var views = []view{
	{name: "whole", title: "Overland, all 51,200 triangles", size: small, world: newScene().world, eye: eyeAt, whole: true},
	{name: "default", title: "Overland, default detail", size: small, world: newScene().world, eye: eyeAt},
	{name: "village", title: "The sample's village", size: small, world: sample.World, eye: overVillage},
	{name: "village-hd", title: "The sample's village", size: large, world: sample.World, eye: overVillage},
	{name: "town", title: "A town of houses 12 m apart", size: small, world: town, eye: overTown},
	{name: "map", title: "A 2D map", size: small, world: chequers, eye: overTown, lens: components.TopDown},
	{name: "map-hd", title: "A 2D map", size: large, world: chequers, eye: overTown, lens: components.TopDown},
}

func overVillage(share float64) components.Transform {
	at := components.Transform{Position: [3]float64{25130 + 20*share, 75, 21800}}
	at.LookAt([3]float64{25420, 20, 22040})
	return at
}

func overTown(share float64) components.Transform {
	return components.Transform{Position: [3]float64{2048 + 20*share, 40, 2048}, Pitch: -15}
}

func town() *assets.World {
	const side, apart = 300, 12
	source := testworld.Level(4096)
	source.Baked["house"] = testworld.Textured(64, [4]uint8{200, 90, 60, 255})
	for i := range side * side {
		at := [3]float64{2048 + float64(i%side-side/2)*apart, 0, 2048 + float64(i/side-side/2)*apart}
		source.Place(uint64(i+1), "house", testworld.House, assets.Transform{Position: at, Yaw: float64(i)})
	}
	return source.World()
}

type chequered struct{}

func chequers() *assets.World {
	return &assets.World{Size: 1 << 20, ImageryZoom: 12, Imagery: chequered{}}
}

func (chequered) Image(context.Context, caches.TileKey) (*assets.ImageTile, error) {
	tile := new(assets.ImageTile)
	for i := range tile.Pixels {
		tile.Pixels[i] = uint8(255 - 100*math.Mod(float64(i/64+i/4/assets.ImageSide/16), 2)*float64(min(3-i%4, 1)))
	}
	return tile, nil
}
