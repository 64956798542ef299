package tiles

import (
	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// index is what is known, without asking, of where a pyramid has tiles. It never changes once built.
type index struct {
	// listed has every tile down to the zoom listedTo, and says which are tops: tiles with no ancestor.
	listed   map[caches.TileKey]bool
	listedTo int
	// topsBelow counts the tops under each tile that has to be made from them.
	topsBelow map[caches.TileKey]int
	// No tile lies outside reach, above shallowest or below deepest. One was seen at the zoom confirmed.
	reach                          assets.Rect
	shallowest, deepest, confirmed int
}

// openIndex excludes nothing.
func openIndex() *index {
	return &index{
		listed: map[caches.TileKey]bool{}, listedTo: -1, topsBelow: map[caches.TileKey]int{},
		reach: rectOf(caches.RootKey), deepest: MaxZoom, confirmed: MaxZoom,
	}
}

// addLevel lists all the tiles of a zoom. Those above it must have been listed, or have none.
func (x *index) addLevel(zoom int, keys []caches.TileKey) {
	x.listedTo = zoom
	for _, key := range keys {
		top := x.listedAbove(key) == 0
		x.listed[key] = top
		for above := key.Parent(); top && above != 0; above = above.Parent() {
			x.topsBelow[above]++
		}
	}
}

// listedAbove returns the nearest ancestor that is listed, or the empty key.
func (x *index) listedAbove(key caches.TileKey) caches.TileKey {
	for key = key.Parent(); key != 0; key = key.Parent() {
		if _, ok := x.listed[key]; ok {
			break
		}
	}
	return key
}

func (x *index) excludes(key caches.TileKey) bool {
	if key.Zoom() <= x.listedTo {
		_, ok := x.listed[key]
		return !ok
	}
	return key.Zoom() < x.shallowest || key.Zoom() > x.deepest || !rectOf(key).Overlaps(x.reach)
}

// leaves returns the rectangle around the listed tiles that have none listed below them, and the
// shallowest zoom among those. Tiles higher up cover more than the data only by being larger.
func (x *index) leaves() (around assets.Rect, shallowest int) {
	refined := map[caches.TileKey]bool{}
	for key := range x.listed {
		refined[x.listedAbove(key)] = true
	}
	shallowest = x.listedTo
	for key := range x.listed {
		if !refined[key] {
			around, shallowest = union(around, rectOf(key)), min(shallowest, key.Zoom())
		}
	}
	return around, shallowest
}
