// Source streams a world that is made in Go as it is asked for: 1,000 km of dunes, with an obelisk
// in every square kilometre.
package main

import (
	"context"
	"log"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/mesh"
	"github.com/overland-engine/overland/game/player"
)

const (
	size     = 1 << 20 // metres
	cellZoom = 10      // cells of 1,024 m, which suit a model of 16 m radius
)

var obelisk = assets.Box{Min: [3]float64{-2, -4, -2}, Max: [3]float64{2, 26, 2}}

func heightAt(x, z float64) float64 {
	return 12*math.Sin(x/90+2*math.Sin(z/210)) + 60*math.Sin(x/1900)*math.Sin(z/2300)
}

// desert is all four sources. It has no state, so any number of goroutines may call it.
type desert struct{ assets.Info }

func (d *desert) Heights(ctx context.Context, key caches.TileKey) (*assets.HeightTile, error) {
	return assets.Compute(ctx, func() (*assets.HeightTile, error) {
		tile, area := new(assets.HeightTile), d.TileRect(key)
		step := area.Width() / assets.TileCells
		for row := -1; row <= assets.TileCells+1; row++ {
			for column := -1; column <= assets.TileCells+1; column++ {
				tile.Set(column, row, float32(heightAt(area.MinX+float64(column)*step, area.MinZ+float64(row)*step)))
			}
		}
		tile.Slack = float32(min(step/2, 144)) // how far the ground may stray between samples
		return tile, nil
	})
}

func (d *desert) Image(context.Context, caches.TileKey) (*assets.ImageTile, error) {
	tile := new(assets.ImageTile)
	for row := -1; row <= assets.TileCells; row++ {
		for column := -1; column <= assets.TileCells; column++ {
			*tile.Pixel(column, row) = [4]uint8{222, 178, 110, 255}
		}
	}
	return tile, nil
}

func (d *desert) Cell(_ context.Context, key caches.TileKey) (*assets.Cell, error) {
	at := d.TileRect(key).Between(0, 0).Centre()
	at[1] = heightAt(at[0], at[2])
	return &assets.Cell{
		Models:     []assets.ModelRef{{Path: "obelisk", Bounds: obelisk}},
		Placements: []assets.Placement{{ID: uint64(key), Position: at}},
	}, nil
}

func (d *desert) Model(context.Context, string) (*assets.Model, error) {
	return mesh.Model(mesh.Box(mesh.Colour{40, 60, 170, 255}, obelisk)), nil
}

func main() {
	d := &desert{assets.Info{
		Name: "Dunes", Size: size, TerrainZoom: 10, MinHeight: -72, MaxHeight: 72,
		CellZooms: 1 << cellZoom, PlacementTop: 98, StartX: size/2 + 490, StartZ: size/2 + 640,
	}}
	g, err := game.New(&assets.World{Info: d.Info, Terrain: d, Imagery: d, Placements: d, Models: d}, game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	player.InstallFreeCamera(g, nil)
	if err := g.Run(); err != nil {
		log.Fatal(err)
	}
}
