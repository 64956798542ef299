package packformat

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// Key is what an index is sorted by.
type Key uint64

// TileKey returns a tile's key: a one bit, then the bits of its row and column interleaved. So
// neighbours share index pages, and a parent's key is its child's without the last two bits.
func TileKey(tile caches.TileKey) Key {
	zoom, x, y := tile.Unpack()
	if zoom < 0 {
		return 0
	}
	key := Key(1)
	for bit := zoom - 1; bit >= 0; bit-- {
		key = key<<2 | Key(y>>bit&1)<<1 | Key(x>>bit&1)
	}
	return key
}

// Tile undoes [TileKey]. It reports false for a key that no tile has.
func (k Key) Tile() (caches.TileKey, bool) {
	length := bits.Len64(uint64(k))
	zoom := length / 2
	if length%2 == 0 || zoom > caches.MaxZoom {
		return 0, false
	}
	var x, y int
	for bit := range zoom {
		x |= int(k>>(2*bit)&1) << bit
		y |= int(k>>(2*bit+1)&1) << bit
	}
	return caches.PackTileKey(zoom, x, y), true
}

// ModelKey returns the key that all spellings of a model's path share.
func ModelKey(path string) Key {
	sum := sha256.Sum256([]byte(assets.NormalisePath(path)))
	return Key(binary.LittleEndian.Uint64(sum[:]))
}
