package packwrite

import (
	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// Zooms has bit z set for each zoom z in a set of levels.
type Zooms uint32

// DownTo returns the levels from the root to deepest.
func DownTo(deepest int) Zooms {
	return 2<<min(deepest, caches.MaxZoom) - 1
}

// Count returns the number of keys that [Zooms.Keys] would give.
func (z Zooms) Count(info *assets.Info) int64 {
	var count int64
	z.eachLevel(info, func(_, west, north, east, south int) {
		count += int64(east-west+1) * int64(south-north+1)
	})
	return count
}

// Keys returns the tiles of these levels that hold a point of the world's data. That takes in a
// tile that only touches its east or south edge, since a point on the edge is looked up there.
func (z Zooms) Keys(info *assets.Info) []caches.TileKey {
	var keys []caches.TileKey
	z.eachLevel(info, func(zoom, west, north, east, south int) {
		for y := north; y <= south; y++ {
			for x := west; x <= east; x++ {
				keys = append(keys, caches.PackTileKey(zoom, x, y))
			}
		}
	})
	return keys
}

func (z Zooms) eachLevel(info *assets.Info, visit func(zoom, west, north, east, south int)) {
	data := info.Extent()
	for zoom := range caches.MaxZoom + 1 {
		if z>>zoom&1 != 0 {
			_, west, north := info.TileAt(zoom, data.MinX, data.MinZ).Unpack()
			_, east, south := info.TileAt(zoom, data.MaxX, data.MaxZ).Unpack()
			visit(zoom, west, north, east, south)
		}
	}
}
