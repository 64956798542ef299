package open

import (
	"context"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/parallel"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/retry"
)

// groundDigest identifies the streamed terrain that a bake placed objects on. A tile pyramid is too large
// to hash, so it covers only the height tiles that the bake read.
type groundDigest struct {
	// TileHashes has 0 for an absent tile.
	TileHashes map[caches.TileKey]uint64
	// ArchiveVersion is the [fingerprint] of a local archive's version, or empty for any other source.
	ArchiveVersion string
}

// groundRecorder is a height source that retries transient failures and hashes each tile that it returns.
type groundRecorder struct {
	source assets.HeightSource

	mutex      sync.Mutex
	tileHashes map[caches.TileKey]uint64
}

func newGroundRecorder(source assets.HeightSource) *groundRecorder {
	return &groundRecorder{source: source, tileHashes: map[caches.TileKey]uint64{}}
}

func (r *groundRecorder) Heights(ctx context.Context, key caches.TileKey) (*assets.HeightTile, error) {
	tile, err := retry.For(ctx, retry.Baking, func() (*assets.HeightTile, error) { return r.source.Heights(ctx, key) })
	var hash uint64
	if err == nil {
		samples, _ := binary.Append(nil, binary.LittleEndian, tile.Samples[:]) // A slice of floats cannot fail.
		hash = xxh3.Hash(samples)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.tileHashes[key] = hash
	return tile, err
}

// getArchiveVersion returns the value of [groundDigest.ArchiveVersion] for the manifest's terrain.
func (b *baker) getArchiveVersion() string {
	source := b.manifest.Terrain.Source[0]
	if kind := kindOf(source); kind != mbtilesFile && kind != pmtilesFile {
		return ""
	}
	// SQLite may hold recent writes in its write-ahead log.
	return fingerprint(stampOf(source), stampOf(source+"-wal"))
}

// isGroundCurrent reports whether the streamed terrain still has the heights that digest describes.
func (b *baker) isGroundCurrent(ctx context.Context, digest groundDigest, archiveVersion string) (bool, error) {
	if archiveVersion != "" && archiveVersion == digest.ArchiveVersion && !b.options.Revalidate {
		return true, nil
	}
	recorder, keys := newGroundRecorder(b.live.world.Terrain), slices.Sorted(maps.Keys(digest.TileHashes))
	err := parallel.Each(ctx, len(keys), func(ctx context.Context, index int) error {
		if _, err := recorder.Heights(ctx, keys[index]); !errors.Is(err, assets.ErrAbsent) {
			return err
		}
		return nil
	})
	return maps.Equal(recorder.tileHashes, digest.TileHashes), err
}
