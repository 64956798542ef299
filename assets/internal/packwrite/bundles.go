package packwrite

import (
	"cmp"
	"slices"
	"sync"

	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/assets/internal/sorted"
	"github.com/overland-engine/overland/caches"
)

// bundleBytes is the size above which a bundle is split in four. Siblings always stay together,
// since they are wanted together.
const bundleBytes = 256 << 10

// bundler takes a layer's encoded tiles in any order, and writes each bundle as soon as it is whole.
type bundler struct {
	writer *Writer
	kind   packformat.Kind
	// depth is the number of levels between a tile and the ancestor that the widest bundle covers.
	depth int

	mutex   sync.Mutex
	blocks  map[blockKey]*block
	entries []packformat.Entry
}

type blockKey struct {
	zoom     int
	ancestor caches.TileKey
}

// block is the tiles of the widest bundle, by quarter, until they can be written.
type block struct {
	tiles   [4][]packformat.Tile
	waiting [4]int
	bytes   int
}

// newBundler takes distinct keys.
func newBundler(writer *Writer, kind packformat.Kind, depth int, keys []caches.TileKey) *bundler {
	b := &bundler{writer: writer, kind: kind, depth: depth, blocks: map[blockKey]*block{}}
	for _, key := range keys {
		if b.blocks[b.blockOf(key)] == nil {
			b.blocks[b.blockOf(key)] = new(block)
		}
		b.blocks[b.blockOf(key)].waiting[b.quarterOf(key)]++
	}
	return b
}

func (b *bundler) blockOf(key caches.TileKey) blockKey {
	return blockKey{key.Zoom(), key.Ancestor(key.Zoom() - b.depth)}
}

func (b *bundler) quarterOf(key caches.TileKey) int {
	return int(packformat.TileKey(key) >> (2 * (b.depth - 1)) & 3)
}

// compare orders tiles block by block: coarse levels first, since their tiles take longest, and each
// level from the north, as rasters are stored.
func (b *bundler) compare(one, other caches.TileKey) int {
	return cmp.Or(cmp.Compare(one.Zoom(), other.Zoom()), cmp.Compare(b.blockOf(one).ancestor, b.blockOf(other).ancestor), cmp.Compare(one, other))
}

// add takes each key once, with no data if it is absent. It is safe for concurrent use.
func (b *bundler) add(key caches.TileKey, data []byte) error {
	for _, bundle := range b.completed(key, data) {
		hash, err := b.writer.put(packformat.SealBundle(b.kind, bundle))
		if err != nil {
			return err
		}
		b.mutex.Lock()
		for _, tile := range bundle {
			b.entries = append(b.entries, packformat.Entry{Key: tile.Key, Hash: hash})
		}
		b.mutex.Unlock()
	}
	return nil
}

// completed returns the bundles that a tile makes whole. Once a block is sure to be split, its
// quarters do not wait for each other.
func (b *bundler) completed(key caches.TileKey, data []byte) (bundles [][]packformat.Tile) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	held, quarter := b.blocks[b.blockOf(key)], b.quarterOf(key)
	if held.waiting[quarter]--; data != nil {
		held.tiles[quarter] = append(held.tiles[quarter], packformat.Tile{Key: packformat.TileKey(key), Data: data})
		held.bytes += len(data)
	}
	if held.waiting == [4]int{} {
		delete(b.blocks, b.blockOf(key))
		if held.bytes <= bundleBytes {
			return split(slices.Concat(held.tiles[:]...), b.depth)
		}
	}
	for quarter, waiting := range held.waiting {
		if waiting == 0 && held.bytes > bundleBytes {
			bundles, held.tiles[quarter] = append(bundles, split(held.tiles[quarter], b.depth-1)...), nil
		}
	}
	return bundles
}

// split sorts the tiles under an ancestor that is depth levels above them, and divides them into bundles.
func split(tiles []packformat.Tile, depth int) [][]packformat.Tile {
	slices.SortFunc(tiles, func(a, b packformat.Tile) int { return cmp.Compare(a.Key, b.Key) })
	size := 0
	for _, tile := range tiles {
		size += len(tile.Data)
	}
	switch {
	case size == 0:
		return nil
	case size <= bundleBytes || depth == 1:
		return [][]packformat.Tile{tiles}
	}
	var bundles [][]packformat.Tile
	shift := 2 * (depth - 1)
	for quarter := range sorted.Runs(tiles, func(a, b packformat.Tile) bool { return a.Key>>shift == b.Key>>shift }) {
		bundles = append(bundles, split(quarter, depth-1)...)
	}
	return bundles
}
