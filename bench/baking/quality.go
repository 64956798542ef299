package main

import (
	"fmt"
	"image"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/bench/internal/generate"
	"github.com/overland-engine/overland/caches"
)

// truth is the middle row of tiles of one level, as unrounded means of the generator's pixels.
type truth struct {
	zoom, row int
	// means has rows of red, green and blue.
	means [assets.TileCells][]float64
}

// newTruth takes the level that is shift above the deepest.
func newTruth(side, deepest, shift int) *truth {
	t := &truth{zoom: deepest - shift, row: 1 << (deepest - shift) / 2}
	for y := range t.means {
		t.means[y] = make([]float64, 3*side>>shift)
		for within := range 1 << shift {
			for i, value := range generate.PhotoRow((t.row*assets.TileCells+y)<<shift+within, side) {
				t.means[y][3*(i/3>>shift)+i%3] += math.Ldexp(float64(value), -2*shift)
			}
		}
	}
	return t
}

func (t *truth) name() string { return fmt.Sprint("PSNR of zoom ", t.zoom) }

// psnr is infinite for an exact copy. Rounding true means to bytes gives 58.9 dB.
func (t *truth) psnr(load func(caches.TileKey) (image.Image, error)) (float64, error) {
	squares := 0.0
	for column := range 1 << t.zoom {
		tile, err := load(caches.PackTileKey(t.zoom, column, t.row))
		if err != nil {
			return 0, err
		}
		for y, row := range t.means {
			for x := range assets.TileCells {
				r, g, b, _ := tile.At(x, y).RGBA()
				for c, value := range [...]uint32{r, g, b} {
					off := float64(value>>8) - row[3*(column*assets.TileCells+x)+c]
					squares += off * off
				}
			}
		}
	}
	return 10 * math.Log10(255*255*float64(len(t.means)*len(t.means[0]))/squares), nil
}

func decibels(psnr float64) any {
	if math.IsInf(psnr, 1) {
		return "exact"
	}
	return psnr
}
