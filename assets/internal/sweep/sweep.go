package sweep

import (
	"context"
	"image"
	"iter"
	"sync"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/parallel"
	"github.com/overland-engine/overland/caches"
)

// Source is a source of tiles that makes many together faster than one by one.
type Source[T any] interface {
	// Sweep calls visit once for each key, with nil for a tile that is absent. The calls come in any
	// order and from many goroutines at once.
	Sweep(ctx context.Context, keys []caches.TileKey, visit func(caches.TileKey, *T) error) error
}

// Pass describes one pass over a deepest level.
type Pass[T any] struct {
	Zoom int
	// Area holds the pixels or samples that exist, counted from the level's corner. A tile that has
	// none of its own is absent.
	Area image.Rectangle
	// Batches list the tiles to load, which overlap the area. One batch ends before the next starts.
	// Nil means all of them, a row at a time.
	Batches [][]caches.TileKey
	Load    func(context.Context, caches.TileKey) (*T, error)
	// Keys and Visit are those of [Source.Sweep].
	Keys  []caches.TileKey
	Visit func(caches.TileKey, *T) error
}

// form is what differs between heights and images.
type form[T any] struct {
	// side is the values along a tile. One lies before its own, and one after.
	side  int
	blank func() *T
	// reduce returns what cuts any coarse tile's share out of a part of a deepest tile.
	reduce func(fine *T, corner image.Point, part image.Rectangle) (cut func(*canvas[T]) share[T])
	finish func(*canvas[T], *T)
}

// share paints its part of a coarse tile. Until all have come they take less memory than the tile.
type share[T any] func(*T)

// canvas is a coarse tile that is being made.
type canvas[T any] struct {
	// shift is the levels down to the deepest, and corner the tile's first own value in its level.
	shift  int
	corner image.Point

	mutex    sync.Mutex
	shares   []share[T]
	expected int
}

type sweeper[T any] struct {
	Pass[T]
	form[T]
	wanted map[caches.TileKey]*canvas[T]
}

func (p Pass[T]) run(ctx context.Context, f form[T]) error {
	if p.Batches == nil {
		p.Batches = rowsOver(p.Area, p.Zoom)
	}
	s := sweeper[T]{p, f, make(map[caches.TileKey]*canvas[T], len(p.Keys))}
	for _, key := range p.Keys {
		s.wanted[key] = &canvas[T]{shift: p.Zoom - key.Zoom(), corner: square(key, 0).Min}
	}
	for _, batch := range p.Batches {
		for _, fine := range batch {
			for _, c := range s.showing(fine) {
				c.expected++
			}
		}
	}
	err := parallel.Each(ctx, len(p.Keys), func(_ context.Context, i int) error { return s.visitUnreached(p.Keys[i]) })
	for i := 0; i < len(p.Batches) && err == nil; i++ {
		err = parallel.Each(ctx, len(p.Batches[i]), func(ctx context.Context, j int) error { return s.take(ctx, p.Batches[i][j]) })
	}
	return err
}

func rowsOver(area image.Rectangle, zoom int) (rows [][]caches.TileKey) {
	tiles := tilesOver(area, zoom)
	for y := tiles.Min.Y; y < tiles.Max.Y; y++ {
		var row []caches.TileKey
		for x := tiles.Min.X; x < tiles.Max.X; x++ {
			row = append(row, caches.PackTileKey(zoom, x, y))
		}
		rows = append(rows, row)
	}
	return rows
}

func (s *sweeper[T]) exists(key caches.TileKey) bool {
	return key.Zoom() <= s.Zoom && square(key, 0).Overlaps(shrunk(s.Area, s.Zoom-key.Zoom()))
}

// part returns the values that a deepest tile contributes. Heights include its east and south edges.
func (s *sweeper[T]) part(fine caches.TileKey) image.Rectangle {
	return square(fine, s.side-assets.ImageSide).Intersect(s.Area)
}

// showing yields the wanted tiles that hold any of a deepest tile: itself, and the coarser ones.
func (s *sweeper[T]) showing(fine caches.TileKey) iter.Seq2[caches.TileKey, *canvas[T]] {
	return func(yield func(caches.TileKey, *canvas[T]) bool) {
		if c := s.wanted[fine]; c != nil && !yield(fine, c) {
			return
		}
		for zoom := range s.Zoom {
			reach := shrunk(s.part(fine), s.Zoom-zoom).Inset(-1)
			reach.Min = reach.Min.Sub(image.Pt(1, 1).Mul(s.side - assets.ImageSide))
			for at := range Points(tilesOver(reach, zoom)) {
				key := caches.PackTileKey(zoom, at.X, at.Y)
				if c := s.wanted[key]; c != nil && s.exists(key) && !yield(key, c) {
					return
				}
			}
		}
	}
}

// visitUnreached deals with a tile that no load will complete.
func (s *sweeper[T]) visitUnreached(key caches.TileKey) error {
	switch {
	case s.wanted[key].expected > 0:
		return nil
	case s.exists(key):
		return s.Visit(key, s.blank())
	}
	return s.Visit(key, nil)
}

func (s *sweeper[T]) take(ctx context.Context, fine caches.TileKey) error {
	tile, err := s.Load(ctx, fine)
	if err != nil {
		return err
	}
	cut := s.reduce(tile, square(fine, 0).Min, s.part(fine))
	for key, c := range s.showing(fine) {
		if key != fine && c.add(cut(c)) {
			if err := s.Visit(key, s.assemble(c)); err != nil {
				return err
			}
		}
	}
	if s.wanted[fine] == nil {
		return nil
	}
	return s.Visit(fine, tile) // It goes last, since Visit may change it.
}

// add reports whether that was the last share.
func (c *canvas[T]) add(one share[T]) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.shares = append(c.shares, one)
	return len(c.shares) == c.expected
}

func (s *sweeper[T]) assemble(c *canvas[T]) *T {
	tile := s.blank()
	for _, paint := range c.shares {
		paint(tile)
	}
	c.shares = nil
	s.finish(c, tile)
	return tile
}
