package flat

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math/bits"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/sweep"
	"github.com/overland-engine/overland/caches"
)

const (
	// MaxChunkSide is the most pixels along a chunk.
	MaxChunkSide = 4096
	// By default a coarse tile reads about this many pixels along each side.
	sampledSide = 2048
	// Only so many coarse tiles are made at once, since each holds 2 MiB and reads many chunks.
	coarseAtOnce = 4
)

// Chunks is a world that comes a chunk at a time, from a generator, a database or a server.
type Chunks struct {
	// Size is the pixels of every chunk. That of column 0 and row 0 starts at the origin.
	Size image.Point
	// Load answers as any source does: see package assets. A chunk that is absent is transparent, as is
	// the rest of one that is smaller than Size. The image is copied.
	Load func(ctx context.Context, column, row int) (image.Image, error)
	// Samples is the most chunks that a coarse tile reads along each side, rounded down to a power of
	// two. A tile over no more than that is their exact mean. Any other is Samples² blocks, each in the
	// mean colour of the chunk at its middle. Doubling it makes the far map twice as sharp and four
	// times as slow. Zero means 2,048 pixels' worth, from 2 to 64: 8 for chunks of 256.
	Samples int
}

// FromChunks returns the world that is made of the chunks.
func FromChunks(source Chunks, options Options) (*assets.World, error) {
	c, err := newChunks(source, options.Bounds)
	if err != nil {
		return nil, err
	}
	return c.world(options, c)
}

// Forget drops the chunks that a world from [FromChunks] or [FromFiles] has kept. Call it after
// changing them, and then Invalidate on the engine.
func Forget(world *assets.World) {
	if source, ok := world.Imagery.(interface{ invalidateAll() }); ok {
		source.invalidateAll()
	}
}

type chunks struct {
	quadtree
	*store
	samples int
	coarse  chan struct{}
}

func newChunks(source Chunks, bounds image.Rectangle) (*chunks, error) {
	size := source.Size
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > MaxChunkSide || source.Load == nil {
		return nil, fmt.Errorf("chunks need a Load, and a Size of 1 to %d pixels a side; Size is %d×%d", MaxChunkSide, size.X, size.Y)
	}
	samples := min(cmp.Or(max(source.Samples, 0), min(max(sampledSide/max(size.X, size.Y), 2), 64)), assets.TileCells)
	q, err := newQuadtree(bounds)
	return &chunks{q, newStore(source), 1 << (bits.Len(uint(samples)) - 1), make(chan struct{}, coarseAtOnce)}, err
}

func (s *chunks) Image(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	return s.imageInTurn(ctx, key, func(ctx context.Context, c *canvas) error {
		if c.shift > 0 && assets.TileCells<<c.shift > s.samples*min(s.Size.X, s.Size.Y) {
			return s.sample(ctx, c)
		}
		return s.fill(ctx, c, sweep.Points(s.places(c)))
	})
}

// imageInTurn never keeps the root waiting, since the first frame needs it.
func (s *chunks) imageInTurn(ctx context.Context, key caches.TileKey, fill func(context.Context, *canvas) error) (*assets.ImageTile, error) {
	if key != caches.RootKey && key.Zoom() < s.deepest {
		select {
		case s.coarse <- struct{}{}:
			defer func() { <-s.coarse }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return s.image(ctx, key, fill)
}

// places returns the columns and rows of the chunks under a canvas.
func (s *chunks) places(c *canvas) image.Rectangle {
	return shrunk(c.under(c.area), s.Size.X, s.Size.Y)
}
