package tiles

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/retry"
)

const (
	// Levels are listed down to the first with more tiles than this, so a planet opens as fast as a town.
	mostListed = 4096
	// MaxTopTiles is the most tiles that a pyramid's coarsest zoom may have.
	MaxTopTiles = 1 << 20
	// An overview is so many tiles, which are decoded on opening.
	overviewTiles = 4
)

// survey lists the top of a catalogue, finds its deepest data, and decodes a few tiles.
func (p *Pyramid) survey(ctx context.Context, catalogue Catalogue) ([]sample, error) {
	list := func(zoom, limit int) ([]caches.TileKey, error) {
		keys, err := retry.For(ctx, retry.Opening, func() ([]caches.TileKey, error) { return catalogue.List(ctx, zoom, limit+1) })
		if err != nil {
			return nil, p.errorf("%w", err)
		}
		return keys, nil
	}
	x := p.index
	deepest, err := list(x.deepest, mostListed)
	for ; err == nil && len(deepest) == 0 && x.deepest > x.shallowest; deepest, err = list(x.deepest, mostListed) {
		x.deepest--
	}
	if err != nil || len(deepest) == 0 {
		return nil, cmp.Or(err, p.errorf("the source has no tiles"))
	}
	for zoom := x.shallowest; zoom <= x.deepest; zoom++ {
		first, limit := len(x.listed) == 0, mostListed
		if first {
			limit = MaxTopTiles
		}
		keys, err := list(zoom, limit)
		if err != nil {
			return nil, err
		}
		if len(keys) > limit {
			if first {
				return nil, p.errorf("the coarsest zoom, %d, has more than %d tiles; add coarser zooms", zoom, MaxTopTiles)
			}
			break
		}
		x.addLevel(zoom, keys)
	}
	var shallowest int
	p.extent, shallowest = x.leaves()
	p.bounded = true
	deepTile := p.findFocus(ctx, deepest)
	keys := p.overview(shallowest - 1)
	if !slices.Contains(keys, deepTile) {
		keys = append(keys, deepTile)
	}
	return p.decodeAll(ctx, p.fetchAll(ctx, keys))
}

// findFocus returns the deepest tile at the middle of them all, or the nearest to it.
func (p *Pyramid) findFocus(ctx context.Context, deepest []caches.TileKey) caches.TileKey {
	if len(deepest) > mostListed {
		// These are only the first of the level, which most likely covers everything.
		p.detail = p.extent.Intersect(p.index.reach)
		p.focus = middle(p.detail)
		if key := p.focus.tile(p.index.deepest); p.fetchAll(ctx, []caches.TileKey{key})[0].err == nil {
			return key
		}
	}
	if p.detail = rectAround(deepest); p.detail.Overlaps(p.index.reach) {
		p.detail = p.detail.Intersect(p.index.reach)
	}
	p.focus = middle(p.detail)
	distance := func(key caches.TileKey) float64 {
		centre := middle(rectOf(key))
		return math.Hypot(centre.x-p.focus.x, centre.y-p.focus.y)
	}
	nearest := slices.MinFunc(deepest, func(a, b caches.TileKey) int { return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a, b)) })
	if !rectOf(nearest).Contains(p.focus.x, p.focus.y) {
		p.focus = middle(rectOf(nearest))
	}
	return nearest
}

// overview returns the tiles of the deepest zoom, down to limit, that has only a few. If there is
// none, it returns a few from across the coarsest.
func (p *Pyramid) overview(limit int) []caches.TileKey {
	levels := make([][]caches.TileKey, p.index.listedTo+1)
	for key := range p.index.listed {
		levels[key.Zoom()] = append(levels[key.Zoom()], key)
	}
	var chosen []caches.TileKey
	for zoom, keys := range levels {
		if len(chosen) == 0 || zoom <= limit && len(keys) > 0 && len(keys) <= overviewTiles {
			chosen = keys
		}
	}
	slices.Sort(chosen)
	few := make([]caches.TileKey, min(len(chosen), overviewTiles))
	for i := range few {
		few[i] = chosen[(2*i+1)*len(chosen)/(2*len(few))]
	}
	return few
}
