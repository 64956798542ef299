package tiles

import (
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/flight"
	"github.com/overland-engine/overland/internal/retry"
)

// neighbourTimeout is how long a tile may fail before its neighbours are streamed without its edge pixels.
// It is shorter than the time in which the engine reports a failure.
const neighbourTimeout = 1500 * time.Millisecond

// node is what one tile of the world asks of a layer.
type node struct {
	// columns and rows are where its samples lie on the planet, and area is where its own ground does.
	columns, rows []float64
	area          assets.Rect
	// level is the one that it reads. It is absent unless its area has a block there, or as far up
	// as shallowest.
	level, shallowest int
}

// reading is the pixels of one level, and the samples that are to be taken from them.
type reading[P any] struct {
	lattice
	window  image.Rectangle
	parts   []raster[P]
	patches []image.Rectangle
}

// gather fetches all that a node needs. Each sample comes from the deepest level that has a pixel
// beside it. That depends only on where the sample is, so neighbours have no seam, and an edge meets
// the ancestor that stands in for a missing tile.
func (l *layer[P]) gather(ctx context.Context, n *node) ([]reading[P], error) {
	var readings []reading[P]
	wanted, exists := []image.Rectangle{image.Rect(0, 0, len(n.columns), len(n.rows))}, false
	for level := min(n.level, l.deepestLevel()); level >= 0 && len(wanted) > 0; level-- {
		if !exists && l.lacksArea(n.area, n.shallowest, level) {
			return nil, assets.ErrAbsent
		}
		r := reading[P]{lattice: lattice{level, tapsAt(n.columns, level), tapsAt(n.rows, level)}}
		for _, samples := range wanted {
			r.window = r.window.Union(r.pixels(samples))
		}
		blocks := r.blocks(wanted...)
		if level < n.level {
			// What is made from the level below has nothing to add to it.
			blocks = slices.DeleteFunc(blocks, l.isMade)
		}
		var own []caches.TileKey
		if !exists {
			own = tilesOver(planet(), level, n.area).keys(math.MaxInt)
		}
		found, err := l.parts(ctx, blocks, own, r.window)
		if err != nil {
			return nil, err
		}
		isFound := func(block caches.TileKey) bool { _, ok := found[block]; return ok }
		exists = exists || slices.ContainsFunc(own, isFound)
		if wanted = r.take(wanted, isFound); len(r.patches) > 0 {
			for _, part := range found {
				r.parts = append(r.parts, part)
			}
			readings = append(readings, r)
		}
	}
	if !exists {
		return nil, assets.ErrAbsent
	}
	return readings, nil
}

// take claims the wanted samples that have a block beside them, and returns the rest.
func (r *reading[P]) take(wanted []image.Rectangle, isFound func(caches.TileKey) bool) (rest []image.Rectangle) {
	for _, samples := range wanted {
		for _, patch := range r.lattice.patches(samples) {
			if slices.ContainsFunc(r.blocks(patch), isFound) {
				r.patches = append(r.patches, patch)
			} else {
				rest = append(rest, patch)
			}
		}
	}
	return rest
}

func (l *layer[P]) lacksArea(area assets.Rect, shallowest, deepest int) bool {
	for level := shallowest; level <= deepest; level++ {
		for _, block := range tilesOver(planet(), level, area).keys(math.MaxInt) {
			if !l.lacksBlock(block) {
				return false
			}
		}
	}
	return true
}

// parts reads a window from several blocks at once. A failed block that is not among own may count as absent.
func (l *layer[P]) parts(ctx context.Context, blocks, own []caches.TileKey, window image.Rectangle) (map[caches.TileKey]raster[P], error) {
	parts, errs := make([]raster[P], len(blocks)), make([]error, len(blocks))
	var group sync.WaitGroup
	for i, block := range blocks {
		var kept bool
		if parts[i], kept = l.kept(block, window); !kept {
			group.Go(func() { parts[i], errs[i] = l.part(ctx, block, window) })
		}
	}
	group.Wait()
	found := map[caches.TileKey]raster[P]{}
	for i, block := range blocks {
		switch err := errs[i]; {
		case err == nil:
			found[block] = parts[i]
		case errors.Is(err, assets.ErrAbsent):
		case slices.Contains(own, block), !l.canOmit(ctx, block, err):
			return nil, err
		}
	}
	return found, ctx.Err()
}

// canOmit reports whether a result may be made without a block that failed with err. Only a background load
// may do that: a bake or a query would silently get wrong values.
func (l *layer[P]) canOmit(ctx context.Context, block caches.TileKey, err error) bool {
	return flight.IsBackground(ctx) && (!retry.IsPassing(err) || l.hasFailedFor(l.tileOf(block), neighbourTimeout))
}

// sample takes the samples of some readings. It hands them to put a part of a row at a time.
func (l *layer[P]) sample(readings []reading[P], put func(column, row int, samples []P)) {
	for _, r := range readings {
		columns := make([]tap, len(r.columns))
		for i, c := range r.columns {
			columns[i] = tap{c.first - r.window.Min.X, c.second - r.window.Min.X, c.weight}
		}
		width := r.window.Dx()
		north, south, out := make([]P, width), make([]P, width), make([]P, len(columns))
		northRow, southRow := -1, -1
		for row, at := range r.rows {
			if at.first == southRow { // as it mostly is, so each row is joined once
				north, south, northRow, southRow = south, north, southRow, northRow
			}
			for _, patch := range r.patches {
				if row < patch.Min.Y || row >= patch.Max.Y {
					continue
				}
				if northRow != at.first {
					l.joinRow(north, &r, at.first)
				}
				if southRow != at.second {
					l.joinRow(south, &r, at.second)
				}
				northRow, southRow = at.first, at.second
				l.kind.blend(out, north, south, at.weight, columns[patch.Min.X:patch.Max.X])
				put(patch.Min.X, row, out[:patch.Dx()])
			}
		}
	}
}

// joinRow copies one row of a reading's window out of its parts.
func (l *layer[P]) joinRow(pixels []P, r *reading[P], y int) {
	row := raster[P]{image.Rect(r.window.Min.X, y, r.window.Max.X, y+1), pixels}
	row.fill(row.Rectangle, l.kind.none())
	for _, part := range r.parts {
		if part.Min.Y <= y && y < part.Max.Y {
			row.paste(part)
		}
	}
}
