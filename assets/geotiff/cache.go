package geotiff

import (
	"context"
	"sync"

	"github.com/overland-engine/overland/internal/loadcache"
)

const (
	// A [Cache] holds the first of these more than its files need together, up to the second; or what
	// one of them needs, if that is more.
	spareBytes, sharedBytes = 4 << 20, 192 << 20
	// bandRows is a little over the rows that a bake works through at once, from west to east.
	bandRows = 264
)

// Cache keeps the strips and tiles that were decoded last, for any number of files.
type Cache struct {
	blocks *loadcache.Cache[blockKey, []byte]
	// mutex guards limit, which is the limit of blocks.
	mutex sync.Mutex
	limit int64
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	blocks := loadcache.New[blockKey](spareBytes, func(data []byte) int64 { return int64(cap(data)) })
	return &Cache{blocks: blocks, limit: spareBytes}
}

// makeRoomFor raises the limit so that a pass over an image decodes each block about once. Files side
// by side are read together, so their needs add up.
func (c *Cache) makeRoomFor(l *layout) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	blockRows := min(divideUp(bandRows, l.blockHeight)+1, l.down())
	entryBytes := int64(l.blockRowBytes())*int64(l.blockHeight) + loadcache.EntryOverheadBytes
	need := min(int64(blockRows*l.across()*l.planes)*entryBytes, 2*MaxBlockRowBytes)
	c.limit = max(c.limit, min(c.limit+need, sharedBytes), need+spareBytes)
	c.blocks.SetLimit(c.limit)
}

func decodeBlock(_ context.Context, key blockKey) ([]byte, error) { return key.decode() }

// run is samples of one band that lie side by side in one block.
type run struct {
	// first and count say which of the pixels that were asked for these are.
	first, count int
	// data starts at the first sample, and has one every stride bytes. It is nil in a block that is left out.
	data   []byte
	stride int
}

// eachRun visits count samples of one row, from a column on.
func (c *Cache) eachRun(l *layout, band, column, row, count int, visit func(run)) error {
	key, stride := blockKey{layout: l, row: row / l.blockHeight}, l.blockBands()*l.sampleBytes()
	if l.planes > 1 {
		key.plane, band = band, 0
	}
	for first := 0; first < count; {
		key.column = (column + first) / l.blockWidth
		data, err := c.blocks.GetOrLoad(context.Background(), key, decodeBlock)
		if err != nil {
			return err
		}
		inside := (column + first) % l.blockWidth
		if data != nil {
			data = data[row%l.blockHeight*l.blockRowBytes()+inside*stride+band*l.sampleBytes():]
		}
		length := min(count-first, l.blockWidth-inside)
		visit(run{first, length, data, stride})
		first += length
	}
	return nil
}
