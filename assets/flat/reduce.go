package flat

import (
	"context"
	"image"
	"iter"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/sweep"
)

// One tile waits for this many chunks at once: a tile's own and its neighbours, if they are its size.
const chunksAtOnce = 9

// each reads the chunk at each place, and passes those that exist to use, one at a time and in any order.
func each(ctx context.Context, places iter.Seq[image.Point], read func(context.Context, image.Point) (*image.NRGBA, error), use func(image.Point, *image.NRGBA)) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(chunksAtOnce)
	var using sync.Mutex
	for place := range places {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			chunk, err := read(running, place)
			if chunk == nil {
				return err
			}
			using.Lock()
			defer using.Unlock()
			_, err = assets.Compute(running, func() (done struct{}, _ error) {
				use(place, chunk)
				return done, nil
			})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// fill gives each pixel the mean of all that it stands for, from the chunks at these places.
func (s *chunks) fill(ctx context.Context, c *canvas, places iter.Seq[image.Point]) error {
	under := c.under(c.area)
	if c.shift == 0 {
		return each(ctx, places, s.getChunk, func(_ image.Point, chunk *image.NRGBA) {
			part := chunk.Rect.Intersect(under)
			for y := part.Min.Y; y < part.Max.Y; y++ {
				at := image.Pt(part.Min.X, y).Sub(c.corner).Sub(c.first)
				copy(c.tile.Pixels[4*((at.Y+1)*assets.ImageSide+at.X+1):], rowOf(chunk, part, y))
			}
		})
	}
	var sums []sweep.Sum
	index := func(at image.Point) int { return (at.Y-c.area.Min.Y)*c.area.Dx() + at.X - c.area.Min.X }
	err := each(ctx, places, s.getChunk, func(_ image.Point, chunk *image.NRGBA) {
		if sums == nil {
			sums = make([]sweep.Sum, c.area.Dx()*c.area.Dy())
		}
		part := chunk.Rect.Intersect(under)
		for y := part.Min.Y; y < part.Max.Y; y++ {
			x, row := part.Min.X-c.corner.X, rowOf(chunk, part, y)
			for i := index(image.Pt(x>>c.shift, (y-c.corner.Y)>>c.shift)); len(row) > 0; i++ {
				run := min(len(row)/4, (x>>c.shift+1)<<c.shift-x)
				sums[i].Add(row[:4*run])
				x, row = x+run, row[4*run:]
			}
		}
	})
	if err != nil || sums == nil {
		return err
	}
	for at := range sweep.Points(c.area) {
		*c.pixel(at) = sums[index(at)].Mean(c.under(square(at, 1)).Size())
	}
	return nil
}

// sample colours the canvas in blocks, by one chunk each.
func (s *chunks) sample(ctx context.Context, c *canvas) error {
	side := assets.TileCells / s.samples
	read := func(ctx context.Context, block image.Point) (*image.NRGBA, error) {
		under := c.under(square(block, side))
		middle := square(under.Min.Add(under.Size().Div(2)), 1)
		// Not kept: no other tile of the level wants it, and it would push out those that are wanted.
		return s.read(ctx, shrunk(middle, s.Size.X, s.Size.Y).Min)
	}
	return each(ctx, sweep.Points(shrunk(c.area, side, side)), read, func(block image.Point, chunk *image.NRGBA) {
		var total sweep.Sum
		part := chunk.Rect.Intersect(c.bounds)
		for y := part.Min.Y; y < part.Max.Y; y++ {
			total.Add(rowOf(chunk, part, y))
		}
		colour := total.Mean(part.Size())
		for at := range sweep.Points(square(block, side).Intersect(c.area)) {
			*c.pixel(at) = colour
		}
	})
}

func rowOf(chunk *image.NRGBA, part image.Rectangle, y int) []uint8 {
	return chunk.Pix[chunk.PixOffset(part.Min.X, y):][:4*part.Dx()]
}
