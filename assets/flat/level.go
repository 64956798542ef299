package flat

import (
	"image"

	"github.com/overland-engine/overland/assets"
)

// level is one zoom of the quadtree. Its pixels count from the root's corner, and each stands for a
// square of 2^shift of the world's.
type level struct {
	quadtree
	shift int
}

func (q quadtree) level(zoom int) level { return level{q, q.deepest - zoom} }

// over returns the level's pixels that stand for any of the world's in r.
func (l level) over(r image.Rectangle) image.Rectangle {
	return shrunk(r.Sub(l.corner), 1<<l.shift, 1<<l.shift)
}

// under returns the world's pixels that the level's in r stand for.
func (l level) under(r image.Rectangle) image.Rectangle {
	return image.Rectangle{r.Min.Mul(1 << l.shift), r.Max.Mul(1 << l.shift)}.Add(l.corner).Intersect(l.bounds)
}

// shrunk returns the cells of a grid that r touches.
func shrunk(r image.Rectangle, width, height int) image.Rectangle {
	floor := func(n, by int) int { return (n - (n%by+by)%by) / by }
	return image.Rect(floor(r.Min.X, width), floor(r.Min.Y, height), floor(r.Max.X-1, width)+1, floor(r.Max.Y-1, height)+1)
}

// square returns one cell of a grid.
func square(at image.Point, side int) image.Rectangle {
	return image.Rectangle{at.Mul(side), at.Add(image.Pt(1, 1)).Mul(side)}
}

// canvas is a tile that is being made. Its colours depend only on where they are in the level, so
// its gutter is exactly its neighbours' pixels.
type canvas struct {
	level
	tile  *assets.ImageTile
	first image.Point
	// area is the pixels of the tile and its gutter that are within the world.
	area image.Rectangle
}

func (c *canvas) pixel(at image.Point) *[4]uint8 { return c.tile.Pixel(at.X-c.first.X, at.Y-c.first.Y) }
