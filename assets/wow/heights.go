package wow

import (
	"context"
	"image"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// terrain is the height source of a map.
type terrain struct {
	*land
	assets.Keeper
	// reach is from the lowest that the ground may be to the highest.
	reach span
}

// Heights implements [assets.HeightSource].
func (t terrain) Heights(ctx context.Context, key caches.TileKey) (*assets.HeightTile, error) {
	if !t.touches(key) {
		return nil, assets.ErrAbsent
	}
	w, tile := windowOf(key), new(assets.HeightTile)
	removeGround(tile.Samples[:])
	err := t.visit(ctx, w, func(at image.Point) error {
		grid, slack, err := t.grid(ctx, w, at)
		if err == nil {
			place(tile, at.Mul(w.perTile).Sub(w.Min), grid)
			tile.Slack = max(tile.Slack, slack)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	// The WDL of an edited map may be of other ground.
	for i := 0; w.zoom <= distantZoom && i < len(tile.Samples); i++ {
		tile.Samples[i] = max(t.reach.Low, min(tile.Samples[i], t.reach.High))
	}
	return tile, nil
}

// touches takes in a node that only borders the ground, since a point on the border may be looked
// up there. The root is always there, so that a map with no tiles has no ground and not a plain.
func (t terrain) touches(key caches.TileKey) bool {
	if key.Zoom() < 0 || key.Zoom() > tileZoom {
		return false
	}
	for range t.around(windowOf(key)) {
		return true
	}
	return key == caches.RootKey
}

// Keys lists the tiles, for a bake.
func (t terrain) Keys(context.Context) ([]caches.TileKey, error) {
	return descend(tileZoom, t.touches), nil
}

// descend lists the nodes that exist, from the root down to a level.
func descend(deepest int, exists func(caches.TileKey) bool) []caches.TileKey {
	keys := []caches.TileKey{caches.RootKey}
	for i := 0; i < len(keys) && keys[i].Zoom() < deepest; i++ {
		for _, child := range keys[i].Children() {
			if exists(child) {
				keys = append(keys, child)
			}
		}
	}
	return keys
}

// grid returns one tile's ground in the cells of a window, and how far deeper levels stray from it.
// Only the deepest level has holes: at any other, one missing sample would open a wider gap.
func (t terrain) grid(ctx context.Context, w window, at image.Point) (grid assets.Grid, slack float32, err error) {
	switch sketch := t.sketches[at]; {
	case w.zoom <= sketchZoom, w.zoom <= distantZoom && sketch.distant:
		return resample(sketch.heights, w.perTile), t.reach.High - t.reach.Low, nil
	case w.zoom <= summaryZoom:
		s, err := t.getSummary(ctx, at)
		if err != nil {
			return grid, 0, err
		}
		grid = resample(s.Heights, w.perTile)
		return grid, s.Slack + deviation(s.Heights, grid), nil
	}
	tile, err := t.chunksOf(ctx, w, at)
	if err != nil {
		return grid, 0, err
	}
	err = compute(ctx, func() {
		fine := fineGrid(tile, w.zoom == tileZoom)
		if grid = resample(fine, w.perTile); w.zoom < tileZoom && w.owns(at) {
			slack = deviation(fine, grid)
		}
	})
	return grid, slack, err
}

// place copies a grid's ground into a tile. Grids are placed in one order, so where two disagree on
// the edge that they share, every tile sees the same winner.
func place(tile *assets.HeightTile, corner image.Point, grid assets.Grid) {
	samples := image.Rect(-1, -1, assets.HeightSide-1, assets.HeightSide-1)
	area := samples.Intersect(image.Rect(0, 0, grid.Stride, grid.Stride).Add(corner))
	for row := area.Min.Y; row < area.Max.Y; row++ {
		for column := area.Min.X; column < area.Max.X; column++ {
			if height := grid.At(column-corner.X, row-corner.Y); !math.IsNaN(float64(height)) {
				tile.Set(column, row, height)
			}
		}
	}
}
