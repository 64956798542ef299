// Generate bakes the example's island into the folder that it is given.
package main

import (
	"context"
	"log"
	"math"
	"os"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/caches"
)

type island struct{}

func (island) Heights(context.Context, caches.TileKey) (*assets.HeightTile, error) {
	tile := new(assets.HeightTile)
	for row := -1; row <= assets.TileCells+1; row++ {
		for column := -1; column <= assets.TileCells+1; column++ {
			x, z := float64(column-128), float64(row-128)
			fromPeak := math.Hypot(x, z) * (1 + 0.15*math.Sin(5*math.Atan2(z, x)))
			// Eighths of a metre, and a level sea bed, keep the pack small.
			tile.Set(column, row, float32(math.Round(8*(130*math.Exp(-fromPeak*fromPeak/1200)-10))/8))
		}
	}
	return tile, nil
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate FOLDER")
	}
	info := assets.Info{Name: "Island", Size: 1024, MinHeight: -10, MaxHeight: 120, HasWater: true, StartX: 512, StartZ: 900}
	if err := bake.Write(context.Background(), &assets.World{Info: info, Terrain: island{}}, os.Args[1], bake.Options{}); err != nil {
		log.Fatal(err)
	}
}
