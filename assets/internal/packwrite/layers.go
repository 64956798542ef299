package packwrite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/assets/internal/parallel"
	"github.com/overland-engine/overland/assets/internal/progress"
	"github.com/overland-engine/overland/assets/internal/sweep"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/retry"
)

// The widest bundles are 4×4 tiles and 16×16 cells.
const (
	tileDepth = 2
	cellDepth = 4
)

// Terrain writes the source's height tiles among keys, and returns the top of their index.
func (w *Writer) Terrain(ctx context.Context, source assets.HeightSource, keys []caches.TileKey, span progress.Span) (packformat.Hash, error) {
	encode := func(tile *assets.HeightTile) ([]byte, error) {
		if err := tile.Validate(); err != nil {
			return nil, err
		}
		return w.encoder.Heights(tile), nil
	}
	return layer[assets.HeightTile]{"height tile", packformat.KindTerrain, tileDepth, source, source.Heights, encode}.write(ctx, w, keys, span)
}

// Imagery writes the source's image tiles among keys, and returns the top of their index.
func (w *Writer) Imagery(ctx context.Context, source assets.ImageSource, keys []caches.TileKey, span progress.Span) (packformat.Hash, error) {
	encode := func(tile *assets.ImageTile) ([]byte, error) { return w.encoder.Image(tile), nil }
	return layer[assets.ImageTile]{"image tile", packformat.KindImagery, tileDepth, source, source.Image, encode}.write(ctx, w, keys, span)
}

// Cells writes the source's cells among keys, and returns the top of their index.
func (w *Writer) Cells(ctx context.Context, source assets.PlacementSource, keys []caches.TileKey, span progress.Span) (packformat.Hash, error) {
	encode := func(cell *assets.Cell) ([]byte, error) {
		if len(cell.Placements) == 0 {
			return nil, nil
		}
		if err := cell.Validate(); err != nil {
			return nil, err
		}
		return w.encoder.Cell(cell)
	}
	return layer[assets.Cell]{"cell", packformat.KindCells, cellDepth, source, source.Cell, encode}.write(ctx, w, keys, span)
}

// layer is a kind of tile and the way to make it.
type layer[T any] struct {
	what   string
	kind   packformat.Kind
	depth  int
	source any
	load   func(context.Context, caches.TileKey) (*T, error)
	// encode returns nil for what is not worth storing.
	encode func(*T) ([]byte, error)
}

// encoded is a layer of another pack, whose tiles need no decoding to be written again.
type encoded interface {
	Encoded(context.Context, caches.TileKey) ([]byte, error)
}

// write writes the tiles that are not absent, in the quickest way that the source allows, and returns
// the top of their index.
func (l layer[T]) write(ctx context.Context, w *Writer, keys []caches.TileKey, span progress.Span) (_ packformat.Hash, err error) {
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	bundles, step := newBundler(w, l.kind, l.depth, keys), span.Steps(len(keys))
	slices.SortFunc(keys, bundles.compare)
	add := func(key caches.TileKey, data []byte) error {
		defer step()
		return bundles.add(key, data)
	}
	visit := func(key caches.TileKey, value *T) error {
		if value == nil {
			return add(key, nil)
		}
		data, err := l.encode(value)
		if err != nil {
			return fmt.Errorf("%s %v: %w", l.what, key, err)
		}
		return add(key, data)
	}
	switch source := l.source.(type) {
	case sweep.Source[T]:
		err = source.Sweep(ctx, keys, visit)
	case encoded:
		err = loadEach(ctx, keys, func(ctx context.Context, key caches.TileKey) ([]byte, error) {
			return retry.For(ctx, retry.Baking, func() ([]byte, error) { return source.Encoded(ctx, key) })
		}, add)
	default:
		err = loadEach(ctx, keys, func(ctx context.Context, key caches.TileKey) (*T, error) {
			return Patiently(ctx, func() (*T, error) { return l.load(ctx, key) })
		}, visit)
	}
	if err != nil {
		return packformat.Hash{}, err
	}
	return w.index(bundles.entries)
}

// loadEach visits every key, with the zero value for one that is absent.
func loadEach[V any](ctx context.Context, keys []caches.TileKey, load func(context.Context, caches.TileKey) (V, error), visit func(caches.TileKey, V) error) error {
	return parallel.Each(ctx, len(keys), func(ctx context.Context, i int) error {
		value, err := load(ctx, keys[i])
		if errors.Is(err, assets.ErrAbsent) {
			var none V
			return visit(keys[i], none)
		} else if err != nil {
			return err
		}
		return visit(keys[i], value)
	})
}

// Patiently asks a source again, a few times, while it answers [assets.TryAgainError].
func Patiently[T any](ctx context.Context, load func() (*T, error)) (*T, error) {
	value, err := retry.For(ctx, retry.Baking, load)
	if value == nil && err == nil {
		return nil, errors.New("a source answered with neither data nor an error")
	}
	return value, err
}

// RoundHeights widens a world's range of heights to hold its samples as a pack rounds them.
func RoundHeights(info *assets.Info) {
	info.MinHeight = min(info.MinHeight, float64(packformat.RoundHeight(float32(info.MinHeight))))
	info.MaxHeight = max(info.MaxHeight, float64(packformat.RoundHeight(float32(info.MaxHeight))))
}
