package sweep

import (
	"image"
	"iter"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// tileShift is the levels in which a whole tile shrinks to one pixel.
const tileShift = 8

// square returns a tile's own values in its level, and some more to the east and south.
func square(key caches.TileKey, more int) image.Rectangle {
	_, x, y := key.Unpack()
	return image.Rect(0, 0, assets.TileCells+more, assets.TileCells+more).Add(image.Pt(x, y).Mul(assets.TileCells))
}

// shrunk returns what stands for any of r, some levels up.
func shrunk(r image.Rectangle, shift int) image.Rectangle {
	return image.Rect(r.Min.X>>shift, r.Min.Y>>shift, (r.Max.X-1)>>shift+1, (r.Max.Y-1)>>shift+1)
}

// tilesOver returns the columns and rows of the tiles that own any of r.
func tilesOver(r image.Rectangle, zoom int) image.Rectangle {
	return shrunk(r, tileShift).Intersect(image.Rect(0, 0, 1<<zoom, 1<<zoom))
}

// held returns all that a tile of some side holds, given its first own value.
func held(corner image.Point, side int) image.Rectangle {
	return image.Rect(-1, -1, side-1, side-1).Add(corner)
}

// paste copies the rows of r into a tile of some side, each of whose values is size elements.
func paste[E any](tile []E, side int, r image.Rectangle, rows []E, size int) {
	for y := range r.Dy() {
		copy(tile[size*((r.Min.Y+y+1)*side+r.Min.X+1):], rows[size*y*r.Dx():][:size*r.Dx()])
	}
}

// Points yields those of a rectangle, row by row.
func Points(r image.Rectangle) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}
