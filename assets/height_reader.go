package assets

import (
	"context"
	"errors"
	"math"

	"github.com/overland-engine/overland/caches"
)

// HeightAt reads the height of a point from the deepest tile that exists there. It reports false
// where there is no ground. It waits for the source, so a running game asks the engine instead.
func (w *World) HeightAt(ctx context.Context, x, z float64) (float64, bool, error) {
	reader := HeightReader{World: w}
	return reader.At(ctx, x, z)
}

// HeightReader is [World.HeightAt] for many points in turn: it keeps the last tile that it read.
type HeightReader struct {
	World *World

	asked, found caches.TileKey
	tile         *HeightTile
	err          error
}

// At reads the height of a point.
func (r *HeightReader) At(ctx context.Context, x, z float64) (float64, bool, error) {
	w := r.World
	if inside := w.Extent().Contains(x, z); !inside || w.Terrain == nil {
		return 0, inside, nil
	}
	if key := w.TileAt(w.TerrainZoom, x, z); key != r.asked {
		for r.asked, r.found = key, key; r.found != 0; r.found = r.found.Parent() {
			if r.tile, r.err = w.Terrain.Heights(ctx, r.found); !errors.Is(r.err, ErrAbsent) {
				break
			}
		}
	}
	if r.found == 0 {
		return 0, false, nil
	}
	if r.err != nil {
		return 0, false, r.err
	}
	height := r.tile.Interpolate(w.CellPosition(r.found, x, z))
	return height, !math.IsNaN(height), nil
}
