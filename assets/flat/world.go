package flat

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/sweep"
	"github.com/overland-engine/overland/caches"
)

// Reach is how many pixels a world may extend from the origin, each way. One with no end does.
const Reach = 1 << 28

// Options describe a world. The zero value is a smooth one with no end, at a metre a pixel.
type Options struct {
	Name string
	// Bounds holds the world's pixels. The zero value means all within [Reach].
	Bounds image.Rectangle
	// PixelSize is the metres that a pixel spans. Zero means 1.
	PixelSize float64
	// PixelArt sets [assets.Info.PixelArt].
	PixelArt bool
}

func endless() image.Rectangle { return image.Rect(-Reach, -Reach, Reach, Reach) }

// quadtree lays tiles over a world's pixels.
type quadtree struct {
	bounds image.Rectangle
	// corner is the root's first pixel.
	corner  image.Point
	deepest int
}

func newQuadtree(bounds image.Rectangle) (quadtree, error) {
	bounds = cmp.Or(bounds, endless())
	if bounds.Empty() || !bounds.In(endless()) {
		return quadtree{}, fmt.Errorf("a flat world's bounds are %v; they must hold a pixel, and lie within %d of the origin", bounds, Reach)
	}
	q := quadtree{bounds: bounds, corner: image.Pt(bounds.Min.X&-assets.TileCells, bounds.Min.Y&-assets.TileCells)}
	if bounds == endless() {
		// Games start at the origin. In the root's middle it would touch four tiles of every level; a
		// third of the way across, it touches one.
		const third = 4 * Reach / 3 &^ 4095
		q.corner = image.Pt(-third, -third)
	}
	for far := bounds.Max.Sub(q.corner); assets.TileCells<<q.deepest < max(far.X, far.Y); {
		q.deepest++
	}
	return q, nil
}

func (q quadtree) world(options Options, imagery assets.ImageSource) (*assets.World, error) {
	metres := func(pixels int) float64 { return float64(pixels) * cmp.Or(options.PixelSize, 1) }
	if size := metres(1); !(size > 0) || math.IsInf(size, 0) {
		return nil, fmt.Errorf("a flat world's pixel size is %g m; the value must be positive", size)
	}
	middle := q.bounds.Min.Add(q.bounds.Size().Div(2))
	return &assets.World{
		Imagery: imagery,
		Name:    options.Name, PixelArt: options.PixelArt, ImageryZoom: q.deepest,
		OriginX: metres(q.corner.X), OriginZ: metres(q.corner.Y), Size: metres(assets.TileCells << q.deepest),
		Data:   assets.Rect{MinX: metres(q.bounds.Min.X), MinZ: metres(q.bounds.Min.Y), MaxX: metres(q.bounds.Max.X), MaxZ: metres(q.bounds.Max.Y)},
		StartX: metres(middle.X), StartZ: metres(middle.Y),
	}, nil
}

// image makes a tile, whose pixels within the world fill colours.
func (q quadtree) image(ctx context.Context, key caches.TileKey, fill func(context.Context, *canvas) error) (*assets.ImageTile, error) {
	zoom, x, y := key.Unpack()
	if zoom < 0 || zoom > q.deepest {
		return nil, assets.ErrAbsent
	}
	c := canvas{level: q.level(zoom), first: image.Pt(x, y).Mul(assets.TileCells)}
	own, world := image.Rectangle{c.first, c.first.Add(image.Pt(assets.TileCells, assets.TileCells))}, c.over(q.bounds)
	if !own.Overlaps(world) {
		return nil, assets.ErrAbsent
	}
	c.tile, c.area = new(assets.ImageTile), own.Inset(-1).Intersect(world)
	if err := fill(ctx, &c); err != nil {
		return nil, err
	}
	sweep.RepeatEdges(c.tile, c.area.Sub(c.first))
	return c.tile, nil
}
