package heightmap

import (
	"context"
	"image"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/decimal"
	"github.com/overland-engine/overland/assets/internal/sweep"
	"github.com/overland-engine/overland/caches"
)

// Terrain is a raster as a height source. Sample (column, row) stands at x = column × spacing and
// z = row × spacing, and each level up has every other sample of the one below.
//
// It is meant for baking. One tile reads all the rows that it has; [Terrain.Sweep] reads the raster once.
type Terrain struct {
	measured *Measurements
	units    Units
}

// Terrain returns the raster's tiles in the given units.
func (m *Measurements) Terrain(units Units) *Terrain {
	return &Terrain{measured: m, units: units}
}

// Info returns the size, extent, heights and zoom of a world of this terrain.
func (t *Terrain) Info() assets.Info {
	m := t.measured
	across, down := axesOf(m.raster)
	var geo assets.Georeference
	if frame := m.raster.Facts().Frame; frame != nil {
		geo = frame.Georeference(across.stride*t.units.Spacing, down.stride*t.units.Spacing)
	}
	return assets.Info{
		Size:        math.Ldexp(assets.TileCells*t.units.Spacing, m.zoom),
		Data:        assets.Rect{MaxX: t.length(across), MaxZ: t.length(down)},
		Geo:         geo,
		MinHeight:   float64(t.units.metres(m.values.low)),
		MaxHeight:   float64(t.units.metres(m.values.high)),
		TerrainZoom: m.zoom,
	}
}

// length reaches the last of a row of samples, whether its place is computed or written in decimal.
func (t *Terrain) length(along axis) float64 {
	computed := along.cells() * t.units.Spacing
	return max(computed, decimal.Round(computed, 14))
}

// Heights returns a tile. It is absent if it lies wholly outside the raster.
func (t *Terrain) Heights(ctx context.Context, key caches.TileKey) (*assets.HeightTile, error) {
	m := t.measured
	zoom, x, y := key.Unpack()
	if zoom < 0 || zoom > m.zoom {
		return nil, assets.ErrAbsent
	}
	if side := assets.TileCells << (m.zoom - zoom); x*side >= m.width || y*side >= m.height {
		return nil, assets.ErrAbsent
	}
	tile := &assets.HeightTile{Slack: t.slack(key)}
	if err := m.read(tile, key); err != nil {
		return nil, err
	}
	return assets.Compute(ctx, func() (*assets.HeightTile, error) {
		for i, stored := range &tile.Samples {
			tile.Samples[i] = t.units.metres(stored)
		}
		return tile, nil
	})
}

// Sweep visits each key once, with nil for an absent tile, from many goroutines at once.
func (t *Terrain) Sweep(ctx context.Context, keys []caches.TileKey, visit func(caches.TileKey, *assets.HeightTile) error) error {
	m := t.measured
	return sweep.Heights(ctx, sweep.Pass[assets.HeightTile]{Zoom: m.zoom, Area: image.Rect(0, 0, m.width, m.height), Load: t.Heights, Keys: keys,
		Visit: func(key caches.TileKey, tile *assets.HeightTile) error {
			if tile != nil {
				tile.Slack = t.slack(key)
			}
			return visit(key, tile)
		}})
}

func (t *Terrain) slack(key caches.TileKey) float32 {
	return float32(t.units.Scale * float64(t.measured.slack(key)))
}

// read fills a tile, and the samples around it, with stored values.
func (m *Measurements) read(tile *assets.HeightTile, key caches.TileKey) error {
	zoom, x, y := key.Unpack()
	step, all := 1<<(m.zoom-zoom), image.Rect(-1, -1, assets.HeightSide-1, assets.HeightSide-1).Add(image.Pt(x, y).Mul(assets.TileCells))
	block := all.Intersect(image.Rect(0, 0, (m.width-1)/step+1, (m.height-1)/step+1))
	for i := 0; block != all && i < len(tile.Samples); i++ {
		tile.Samples[i] = noGround()
	}
	samples := tile.Samples[(block.Min.Y-all.Min.Y)*assets.HeightSide+block.Min.X-all.Min.X:]
	if fitted, ok := m.raster.(*lattice); ok && step == 1 {
		return fitted.readBlock(samples, assets.HeightSide, block)
	}
	values := make([]float32, (block.Dx()-1)*step+1)
	for row := range block.Dy() {
		if err := m.raster.ReadRow(values, block.Min.X*step, (block.Min.Y+row)*step); err != nil {
			return err
		}
		out := samples[row*assets.HeightSide:][:block.Dx()]
		for column := range out {
			out[column] = values[column*step]
		}
	}
	return nil
}
