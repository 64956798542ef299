package flat

import (
	"context"
	"image"
	"image/color"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/sweep"
	"github.com/overland-engine/overland/caches"
)

// PixelFunc colours one pixel of a world. It is called from many goroutines at once, and must not wait.
type PixelFunc func(x, y int) color.NRGBA

// FromPixels returns the world that a function colours. A coarse pixel is the mean of one pixel from
// each quarter of what it stands for, so no tile takes more than four times as long as the finest.
func FromPixels(colour PixelFunc, options Options) (*assets.World, error) {
	q, err := newQuadtree(options.Bounds)
	if err != nil {
		return nil, err
	}
	return q.world(options, &pixels{q, colour})
}

type pixels struct {
	quadtree
	colour PixelFunc
}

func (p *pixels) Image(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	return assets.Compute(ctx, func() (*assets.ImageTile, error) { return p.image(ctx, key, p.fill) })
}

func (p *pixels) fill(ctx context.Context, c *canvas) error {
	for at := range sweep.Points(c.area) {
		if at.X == c.area.Min.X && ctx.Err() != nil {
			return ctx.Err()
		}
		if c.shift == 0 {
			*c.pixel(at) = p.at(at.Add(c.corner))
		} else {
			*c.pixel(at) = p.sample(level{c.quadtree, c.shift - 1}, at)
		}
	}
	return nil
}

func (p *pixels) at(pixel image.Point) [4]uint8 {
	c := p.colour(pixel.X, pixel.Y)
	return [4]uint8{c.R, c.G, c.B, c.A}
}

func (p *pixels) sample(finer level, coarse image.Point) [4]uint8 {
	var total sweep.Sum
	count := 0
	for at := range sweep.Points(square(coarse, 2)) {
		if quarter := finer.under(square(at, 1)); !quarter.Empty() {
			colour := p.at(scattered(quarter))
			total.Add(colour[:])
			count++
		}
	}
	return total.Mean(image.Pt(count, 1))
}

// scattered picks a point of r by a hash. At a fixed place, every sample of a tile map would fall on
// the same pixel of each tile: its outline, say.
func scattered(r image.Rectangle) image.Point {
	hash := uint64(r.Min.X)*0x9e3779b97f4a7c15 ^ uint64(r.Min.Y)*0xc2b2ae3d27d4eb4f
	hash = (hash ^ hash>>32) * 0xd6e8feb86659fd93
	return r.Min.Add(image.Pt(int(hash>>32*uint64(r.Dx())>>32), int((hash>>8&0xffffff)*uint64(r.Dy())>>24)))
}
