package tiles

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/fileerror"
	"github.com/overland-engine/overland/internal/loadcache"
	"github.com/overland-engine/overland/internal/retry"
)

// reader asks a store for each tile as seldom as it can.
type reader struct {
	store Store
	// index is set once, before the reader is shared.
	index *index

	answers *loadcache.Cache[caches.TileKey, answer]
	// encoded lets a tile that was fetched for its rim be decoded again with no request.
	encoded *loadcache.Cache[caches.TileKey, []byte]
}

// answer is how the store last answered for a tile.
type answer struct {
	present, absent bool
	// firstFailureTime is when the current run of transient failures started, in Unix nanoseconds, or 0.
	firstFailureTime int64
}

func newReader(store Store) *reader {
	r := &reader{store: store, index: openIndex()}
	r.answers = loadcache.New[caches.TileKey, answer](0, nil)
	r.encoded = loadcache.New[caches.TileKey](0, func(data []byte) int64 { return int64(cap(data)) })
	r.keepReadsAtMost(keptWithNoEngine)
	return r
}

func (r *reader) recall(key caches.TileKey) answer {
	last, _ := r.answers.Get(key)
	return last
}

// hasFailedFor reports whether a tile's transient failures have lasted for at least duration.
func (r *reader) hasFailedFor(key caches.TileKey, duration time.Duration) bool {
	firstFailureTime := r.recall(key).firstFailureTime
	return firstFailureTime != 0 && time.Since(time.Unix(0, firstFailureTime)) >= duration
}

// lacks reports whether a tile is known to be absent.
func (r *reader) lacks(key caches.TileKey) bool {
	return r.index.excludes(key) || r.recall(key).absent || key.Zoom() > r.index.confirmed+1 && r.lacks(key.Parent())
}

// tile returns an encoded tile, plain [assets.ErrAbsent], or an error that names the tile.
func (r *reader) tile(ctx context.Context, key caches.TileKey) ([]byte, error) {
	return r.encoded.GetOrLoad(ctx, key, func(ctx context.Context, key caches.TileKey) ([]byte, error) {
		// Past where a server is known to go, only the children of what it has are asked for.
		if key.Zoom() > r.index.confirmed+1 && !r.recall(key.Parent()).present {
			if _, err := r.tile(ctx, key.Parent()); err != nil {
				return nil, err
			}
		}
		if r.lacks(key) {
			return nil, assets.ErrAbsent
		}
		return r.fetch(ctx, key)
	})
}

func (r *reader) fetch(ctx context.Context, key caches.TileKey) ([]byte, error) {
	data, err := r.store.Tile(ctx, key)
	if errors.Is(err, assets.ErrAbsent) || err == nil && len(data) == 0 {
		r.answers.Add(key, answer{absent: true})
		return nil, assets.ErrAbsent
	}
	if _, passing := errors.AsType[*assets.TryAgainError](err); passing {
		r.answers.Add(key, answer{firstFailureTime: cmp.Or(r.recall(key).firstFailureTime, time.Now().UnixNano())})
	}
	if err != nil {
		return nil, retry.Name(r.store.TileName(key), err)
	}
	r.answers.Add(key, answer{present: true})
	return data, nil
}

// VerifyAbsences implements [assets.AbsenceVerifier] for the sources that read the store.
func (r *reader) VerifyAbsences(ctx context.Context) error {
	if verifier, ok := r.store.(assets.AbsenceVerifier); ok {
		return verifier.VerifyAbsences(ctx)
	}
	return nil
}

// decode forgets a tile that is broken, so that a mended one is seen.
func (r *reader) decode(ctx context.Context, key caches.TileKey, data []byte) (picture, error) {
	decoded, err := decode(data)
	if err == nil {
		return decoded, nil
	}
	r.encoded.Remove(key)
	if store, ok := r.store.(Forgetter); ok {
		store.Forget(ctx, key)
	}
	return decoded, fileerror.Name(r.store.TileName(key), err)
}
