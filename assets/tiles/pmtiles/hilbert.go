package pmtiles

import "github.com/overland-engine/overland/caches"

// Tiles are numbered zoom by zoom, and within a zoom along a Hilbert curve.

func firstID(zoom int) uint64 { return (1<<(2*zoom) - 1) / 3 }

func idOf(key caches.TileKey) uint64 {
	zoom, x, y := key.Unpack()
	id := firstID(zoom)
	for side := 1 << zoom / 2; side > 0; side /= 2 {
		east, south := x/side&1, y/side&1
		id += uint64(side) * uint64(side) * uint64(3*east^south)
		x, y = turn(side, x%side, y%side, east, south)
	}
	return id
}

func keyOf(zoom int, id uint64) caches.TileKey {
	along, x, y := id-firstID(zoom), 0, 0
	for side := 1; side < 1<<zoom; side, along = 2*side, along/4 {
		east := int(along / 2 & 1)
		south := int(along&1) ^ east
		x, y = turn(side, x, y, east, south)
		x, y = x+side*east, y+side*south
	}
	return caches.PackTileKey(zoom, x, y)
}

// turn maps a place within a quarter to or from the quarter's own curve.
func turn(side, x, y, east, south int) (int, int) {
	switch {
	case south == 1:
		return x, y
	case east == 1:
		return side - 1 - y, side - 1 - x
	}
	return y, x
}
