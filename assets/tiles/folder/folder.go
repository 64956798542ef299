package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
)

// Store is a [tiles.Catalogue].
type Store struct {
	fsys     fs.FS
	metadata tiles.Metadata
	// suffixes are what follows the row in the names that have been listed, such as "@2x.png".
	suffixes atomic.Pointer[[]string]
}

// Open reads the metadata of the folder at the root of fsys. The name prefixes file names in
// messages. The scheme, if not empty, overrides the metadata.
func Open(fsys fs.FS, name string, scheme tiles.Scheme) (*Store, error) {
	s := &Store{fsys: fsys, metadata: tiles.Metadata{Label: strings.TrimRight(name, `/\`)}}
	s.suffixes.Store(new([]string))
	if err := s.readMetadata(); err != nil {
		return nil, err
	}
	s.metadata.Scheme = cmp.Or(scheme, s.metadata.Scheme)
	return s, nil
}

// Holds reports whether a folder looks like one of tiles.
func Holds(fsys fs.FS) bool {
	zooms, _ := fs.Glob(fsys, "[0-9]*") // The pattern is valid.
	return slices.ContainsFunc(zooms, func(name string) bool { _, rest, ok := cutNumber(name); return ok && rest == "" })
}

// Metadata implements [tiles.Store].
func (s *Store) Metadata() tiles.Metadata { return s.metadata }

// Close implements [tiles.Store].
func (s *Store) Close() error { return nil }

func (s *Store) stem(key caches.TileKey) string {
	zoom, x, y := key.Unpack()
	return fmt.Sprintf("%d/%d/%d", zoom, x, s.metadata.Scheme.Row(zoom, y))
}

// TileName implements [tiles.Store].
func (s *Store) TileName(key caches.TileKey) string {
	name := s.stem(key)
	for _, suffix := range *s.suffixes.Load() {
		if _, err := fs.Stat(s.fsys, name+suffix); err == nil {
			name += suffix
			break
		}
	}
	return s.metadata.Label + "/" + name
}

// Tile implements [tiles.Store].
func (s *Store) Tile(_ context.Context, key caches.TileKey) ([]byte, error) {
	// Levels too large to list may mix in other formats.
	for _, suffix := range slices.Concat(*s.suffixes.Load(), []string{".png", ".jpg", ".webp"}) {
		if data, err := readFile(s.fsys, s.stem(key)+suffix, tiles.MaxTileBytes); !errors.Is(err, fs.ErrNotExist) {
			return data, err
		}
	}
	return nil, assets.ErrAbsent
}

// List implements [tiles.Catalogue].
func (s *Store) List(ctx context.Context, zoom, limit int) (keys []caches.TileKey, err error) {
	columns, err := fs.ReadDir(s.fsys, strconv.Itoa(zoom))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, column := range columns {
		x, rest, ok := cutNumber(column.Name())
		if !ok || rest != "" || column.Type().IsRegular() {
			continue
		}
		if keys, err = s.appendColumn(keys, zoom, x); err != nil || len(keys) >= limit || ctx.Err() != nil {
			break
		}
	}
	return keys[:min(len(keys), limit)], cmp.Or(err, ctx.Err())
}

func (s *Store) appendColumn(keys []caches.TileKey, zoom, x int) ([]caches.TileKey, error) {
	files, err := fs.ReadDir(s.fsys, fmt.Sprintf("%d/%d", zoom, x))
	for _, file := range files {
		y, suffix, ok := cutNumber(file.Name())
		if !ok || !isTileSuffix(suffix) {
			continue
		}
		key, err := s.metadata.Scheme.Key(zoom, x, y)
		if err != nil {
			return nil, err
		}
		s.learnSuffix(suffix)
		if len(keys) == 0 || keys[len(keys)-1] != key {
			keys = append(keys, key)
		}
	}
	return keys, err
}

func (s *Store) learnSuffix(suffix string) {
	for known := s.suffixes.Load(); !slices.Contains(*known, suffix); known = s.suffixes.Load() {
		s.suffixes.CompareAndSwap(known, new(append(slices.Clone(*known), suffix)))
	}
}

// isTileSuffix takes in vector tiles and AVIF too, so that they are refused by name and not missed.
func isTileSuffix(suffix string) bool {
	extension := path.Ext(suffix)
	switch strings.TrimSuffix(suffix, extension) {
	case "", "@2x", "@4x", ".vector":
		return slices.Contains([]string{"", ".png", ".pngraw", ".jpg", ".jpeg", ".webp", ".avif", ".pbf", ".mvt"}, strings.ToLower(extension))
	}
	return false
}

// cutNumber splits off the number that a name starts with, if that is how the number would be written.
func cutNumber(name string) (number int, rest string, ok bool) {
	rest = strings.TrimLeft(name, "0123456789")
	digits := strings.TrimSuffix(name, rest)
	number, err := strconv.Atoi(digits)
	return number, rest, err == nil && strconv.Itoa(number) == digits
}

func readFile(fsys fs.FS, name string, limit int64) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, fmt.Errorf("the file has %d bytes, and the limit is %d MiB", info.Size(), limit>>20)
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}
