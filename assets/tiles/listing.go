package tiles

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/fileerror"
	"github.com/overland-engine/overland/internal/retry"
)

// The methods here make both sources a bake.Pyramid.

// Depth returns the level of the world's quadtree that holds the tiles of one of the pyramid's zooms.
func (p placed[P]) Depth(zoom int) int {
	if zoom >= p.index.deepest {
		return p.deepestNode()
	}
	return clamp(zoom+p.shift-p.rootLevel, 0, caches.MaxZoom)
}

// KeysTo lists the nodes that may exist down to a zoom of the pyramid. If they are more than limit,
// it returns no keys, and the deepest zoom to which they are not.
func (p placed[P]) KeysTo(ctx context.Context, zoom, limit int) (keys []caches.TileKey, fits int, err error) {
	nodes := map[caches.TileKey]bool{caches.RootKey: true}
	data := p.rectToPlanet(p.info.Extent())
	for at := max(p.rootLevel-p.shift-p.finer, 0); at <= min(zoom, p.index.deepest); at++ {
		tiles, err := p.list(ctx, at, data, limit)
		if err != nil {
			return nil, 0, err
		}
		for _, tile := range tiles {
			if area := rectOf(tile); area.Overlaps(data) && len(nodes) <= limit {
				p.addNodes(nodes, area.Intersect(data), min(at+p.shift+p.finer-p.rootLevel, p.Depth(zoom)))
			}
		}
		if len(nodes) > limit {
			return nil, max(at-1, 0), nil
		}
	}
	return slices.Sorted(maps.Keys(nodes)), zoom, nil
}

// list returns the tiles that a zoom may have within an area, or enough of them to pass limit.
func (p placed[P]) list(ctx context.Context, zoom int, area assets.Rect, limit int) ([]caches.TileKey, error) {
	candidates := tilesOver(planet(), zoom, area)
	if catalogue, ok := p.store.(Catalogue); ok {
		keys, err := retry.For(ctx, retry.Baking, func() ([]caches.TileKey, error) { return catalogue.List(ctx, zoom, limit+1) })
		// A longer list may still have few tiles in the area, when a world is a small part of a planet.
		if err != nil || len(keys) <= limit {
			return keys, fileerror.Name(catalogue.Metadata().Label, err)
		}
	}
	if zoom <= p.index.listedTo {
		return slices.DeleteFunc(slices.Collect(maps.Keys(p.index.listed)), func(key caches.TileKey) bool { return key.Zoom() != zoom }), nil
	}
	return candidates.keys(limit + 1), nil
}

// addNodes adds those of one depth over an area of the planet, and their ancestors.
func (p placed[P]) addNodes(nodes map[caches.TileKey]bool, area assets.Rect, depth int) {
	for _, key := range tilesOver(&p.info, max(depth, 0), p.rectFromPlanet(area)).keys(math.MaxInt) {
		for ; !nodes[key]; key = key.Parent() {
			nodes[key] = true
		}
	}
}
