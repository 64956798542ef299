package caches

import (
	"fmt"
	"math/bits"
)

// MaxZoom is the deepest level of the quadtree that a [TileKey] can name.
const MaxZoom = 30

// TileKey names one node of the world's quadtree. Row 0 is north. The zero key is the empty key:
// it names no tile. Keys sort by zoom, then row, then column.
//
// A key is a one bit, then zoom bits of y, then zoom bits of x.
type TileKey uint64

// RootKey is the one tile of zoom 0.
const RootKey TileKey = 1

// PackTileKey returns the key of column x and row y at zoom. It panics if one is out of range.
func PackTileKey(zoom, x, y int) TileKey {
	if uint(zoom) > MaxZoom || uint64(x|y)>>uint(zoom) != 0 {
		panic(fmt.Sprintf("caches: tile %d/%d/%d is out of range", zoom, x, y))
	}
	return pack(zoom, x, y)
}

func pack(zoom, x, y int) TileKey {
	return (1<<uint(zoom)|TileKey(y))<<uint(zoom) | TileKey(x)
}

// Zoom returns the key's level, or -1 for the empty key.
func (k TileKey) Zoom() int {
	return (bits.Len64(uint64(k)) - 1) >> 1
}

// Unpack returns the values that the key was packed from. The empty key has zoom -1.
func (k TileKey) Unpack() (zoom, x, y int) {
	zoom = k.Zoom()
	mask := TileKey(1)<<uint(zoom) - 1
	return zoom, int(k & mask), int(k >> uint(zoom) & mask)
}

// Parent returns the tile one level up, or the empty key if there is none.
func (k TileKey) Parent() TileKey {
	return k.Ancestor(k.Zoom() - 1)
}

// Ancestor returns the tile at zoom that covers k: k itself if it is no deeper than that, and the
// empty key if zoom is negative.
func (k TileKey) Ancestor(zoom int) TileKey {
	own, x, y := k.Unpack()
	switch {
	case zoom < 0:
		return 0
	case zoom >= own:
		return k
	}
	return pack(zoom, x>>(own-zoom), y>>(own-zoom))
}

// Children returns the north-west, north-east, south-west and south-east quarters of the tile.
// They are all empty for the empty key and at [MaxZoom].
func (k TileKey) Children() [4]TileKey {
	zoom, x, y := k.Unpack()
	if zoom < 0 || zoom >= MaxZoom {
		return [4]TileKey{}
	}
	first, row := pack(zoom+1, 2*x, 2*y), TileKey(2)<<uint(zoom)
	return [4]TileKey{first, first + 1, first + row, first + row + 1}
}

// String returns "zoom/x/y".
func (k TileKey) String() string {
	if k == 0 {
		return "empty"
	}
	zoom, x, y := k.Unpack()
	return fmt.Sprintf("%d/%d/%d", zoom, x, y)
}
