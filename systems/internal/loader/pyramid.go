package loader

import (
	"context"
	"errors"
	"sync/atomic"
	"unsafe"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/loadcache"
)

const (
	absencesKept = 1024
	absenceBytes = loadcache.EntryOverheadBytes
	// absenceLimit leaves an eighth of the bytes that [Bytes] counts for absent keys to the entry overhead
	// of the tile caches.
	absenceLimit = absencesKept * absenceBytes * 7 / 8
)

// pyramid reads one source's tiles, so that loads which need the same tile at once ask for it once.
type pyramid[T any] struct {
	deepest int
	read    func(ctx context.Context, key caches.TileKey) (*T, error)

	tiles  *loadcache.Cache[caches.TileKey, *T]
	absent *loadcache.Cache[caches.TileKey, struct{}]
	// generation counts invalidations. An absent response to an earlier generation's read is not cached.
	generation atomic.Uint64
}

// newPyramid returns a pyramid that caches up to tileCount tiles, and at least one. T has no pointers.
func newPyramid[T any](what string, deepest, tileCount int, source func(context.Context, caches.TileKey) (*T, error), validate func(*T) error) *pyramid[T] {
	var tile *T
	tileBytes := int64(unsafe.Sizeof(*tile))
	tileLimit := int64(max(tileCount, 1)) * (tileBytes + loadcache.EntryOverheadBytes)
	p := &pyramid[T]{
		deepest: deepest,
		tiles:   loadcache.New[caches.TileKey](tileLimit, func(*T) int64 { return tileBytes }),
		absent:  loadcache.New[caches.TileKey, struct{}](absenceLimit, nil),
	}
	p.read = func(ctx context.Context, key caches.TileKey) (*T, error) {
		return ask(ctx, what, key, source, validate)
	}
	return p
}

// nearest returns the tile of key or else of its nearest ancestor that has one. It is shared: do
// not change it.
func (p *pyramid[T]) nearest(ctx context.Context, key caches.TileKey) (caches.TileKey, *T, error) {
	var err error
	for key = key.Ancestor(p.deepest); key != 0; key = key.Parent() {
		var tile *T
		if tile, err = p.shared(ctx, key); !errors.Is(err, assets.ErrAbsent) {
			return key, tile, err
		}
	}
	return 0, nil, assets.ErrAbsent
}

// own returns key's own tile, which is the caller's to change.
func (p *pyramid[T]) own(ctx context.Context, key caches.TileKey) (*T, error) {
	if _, isAbsent := p.absent.Get(key); isAbsent || key.Zoom() > p.deepest {
		return nil, assets.ErrAbsent
	}
	generation := p.generation.Load()
	tile, err := p.read(ctx, key)
	if errors.Is(err, assets.ErrAbsent) {
		p.absent.Add(key, struct{}{})
		if p.generation.Load() != generation {
			p.absent.Remove(key)
		}
	}
	return tile, err
}

// invalidate discards the cached responses and shared reads of the keys that match.
func (p *pyramid[T]) invalidate(matches func(caches.TileKey) bool) {
	p.generation.Add(1)
	p.absent.RemoveFunc(matches)
	p.tiles.RemoveFunc(matches)
}

func (p *pyramid[T]) shared(ctx context.Context, key caches.TileKey) (*T, error) {
	return p.tiles.GetOrLoad(ctx, key, p.own)
}
