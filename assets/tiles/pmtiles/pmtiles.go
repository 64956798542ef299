package pmtiles

import (
	"context"
	"errors"
	"fmt"
	"unsafe"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/fileerror"
	"github.com/overland-engine/overland/internal/loadcache"
	"github.com/overland-engine/overland/internal/retry"
)

// A view needs about one leaf for each zoom. A leaf usually takes 100 KiB.
const leafBytesAtFirst = 4 << 20

// Store is a [tiles.Catalogue].
type Store struct {
	file     archive
	header   header
	metadata tiles.Metadata
	root     directory
	leaves   *loadcache.Cache[section, directory]
}

// Open opens a file. Errors name it.
func Open(ctx context.Context, path string) (*Store, error) {
	return open(ctx, path, func() (archive, error) { return openLocal(ctx, path) })
}

// OpenURL opens a file on a server that supports range requests. If the file is replaced, tiles
// give [web.ErrReplaced]. The client is the caller's to close.
func OpenURL(ctx context.Context, client *web.Client, address string) (*Store, error) {
	return open(ctx, web.Label(address)+"/"+web.FileName(address), func() (archive, error) {
		ranges, err := client.OpenRanges(ctx, address, headBytes)
		if errors.Is(err, assets.ErrAbsent) {
			err = errors.New("the server has no such file; check the URL")
		}
		return remoteFile{ranges}, err
	})
}

func open(ctx context.Context, label string, openFile func() (archive, error)) (*Store, error) {
	s, err := retry.For(ctx, retry.Opening, func() (s *Store, err error) {
		s = &Store{metadata: tiles.Metadata{Label: label}}
		if s.file, err = openFile(); err != nil {
			return nil, err
		}
		if err := s.readTop(ctx); err != nil {
			return nil, errors.Join(err, s.Close())
		}
		return s, nil
	})
	return s, fileerror.Name(label, err)
}

func (s *Store) readTop(ctx context.Context) (err error) {
	s.leaves = loadcache.New[section](leafBytesAtFirst, func(leaf directory) int64 { return int64(cap(leaf)) * int64(unsafe.Sizeof(entry{})) })
	if s.header, err = readHeader(s.file.Head()); err != nil {
		return err
	}
	if s.root, err = s.readDirectory(ctx, s.header.Root); err != nil {
		return err
	}
	if bounds := s.header.bounds(); bounds.Valid() {
		s.metadata.Bounds = bounds
	}
	if s.header.Metadata.Length == 0 {
		return nil
	}
	data, err := s.read(ctx, s.header.Metadata, s.header.Compression, tiles.MaxMetadataBytes)
	if err != nil {
		return err
	}
	return s.metadata.ReadJSON(data)
}

func (s *Store) read(ctx context.Context, part section, how compression, limit int64) ([]byte, error) {
	if err := checkLength(part.Length, limit); err != nil {
		return nil, err
	}
	data, err := s.file.ReadRange(ctx, int64(part.Offset), int64(part.Length))
	if err != nil || how < withGzip {
		return data, err
	}
	return assets.Compute(ctx, func() ([]byte, error) {
		expanded, err := how.expand(data, limit)
		if err != nil {
			s.file.Forget(int64(part.Offset), int64(part.Length))
		}
		return expanded, err
	})
}

// Tile implements [tiles.Store].
func (s *Store) Tile(ctx context.Context, key caches.TileKey) ([]byte, error) {
	part, err := s.find(ctx, key)
	if err != nil {
		return nil, err
	}
	return s.read(ctx, part, s.header.TileCompression, tiles.MaxTileBytes)
}

// Forget implements [tiles.Forgetter].
func (s *Store) Forget(ctx context.Context, key caches.TileKey) {
	if part, err := s.find(ctx, key); err == nil {
		s.file.Forget(int64(part.Offset), int64(part.Length))
	}
}

// List implements [tiles.Catalogue].
func (s *Store) List(ctx context.Context, zoom, limit int) (keys []caches.TileKey, err error) {
	if zoom > int(s.header.MaxZoom) {
		return nil, nil
	}
	_, err = s.walk(ctx, s.root, 0, firstID(zoom), firstID(zoom+1), func(_ entry, first, end uint64) bool {
		for id := first; id < end && len(keys) < limit; id++ {
			keys = append(keys, keyOf(zoom, id))
		}
		return len(keys) < limit
	})
	return keys, err
}

// KeepAtMost implements [assets.Keeper].
func (s *Store) KeepAtMost(bytes int64) { s.leaves.SetLimit(bytes) }

// Metadata implements [tiles.Store].
func (s *Store) Metadata() tiles.Metadata { return s.metadata }

// TileName implements [tiles.Store].
func (s *Store) TileName(key caches.TileKey) string {
	return fmt.Sprintf("%s, tile %v", s.metadata.Label, key)
}

// Close implements [tiles.Store].
func (s *Store) Close() error { return s.file.Close() }
