package sweep

import (
	"context"
	"image"
	"math"

	"github.com/overland-engine/overland/assets"
)

// Heights makes a pass in which each level up has every other sample of the one below, and no slack.
// The area starts at 0, 0, and the zoom is at most 8.
func Heights(ctx context.Context, pass Pass[assets.HeightTile]) error {
	finish := func(*canvas[assets.HeightTile], *assets.HeightTile) {}
	return pass.run(ctx, form[assets.HeightTile]{side: assets.HeightSide, blank: noGround, reduce: pickSamples, finish: finish})
}

func noGround() *assets.HeightTile {
	tile := new(assets.HeightTile)
	for i := range tile.Samples {
		tile.Samples[i] = float32(math.NaN())
	}
	return tile
}

func pickSamples(fine *assets.HeightTile, corner image.Point, part image.Rectangle) func(*canvas[assets.HeightTile]) share[assets.HeightTile] {
	return func(c *canvas[assets.HeightTile]) share[assets.HeightTile] {
		r := shrunk(part, c.shift).Intersect(held(c.corner, assets.HeightSide))
		samples := make([]float32, 0, r.Dx()*r.Dy())
		for at := range Points(r) {
			samples = append(samples, fine.At(at.X<<c.shift-corner.X, at.Y<<c.shift-corner.Y))
		}
		return func(tile *assets.HeightTile) { paste(tile.Samples[:], assets.HeightSide, r.Sub(c.corner), samples, 1) }
	}
}
