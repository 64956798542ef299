package tiles

import (
	"image"
	"unsafe"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

const (
	blockSide = assets.TileCells
	// rimWidth is how far a node reads into its neighbours: to the far side of its outer samples.
	rimWidth = 2
)

// raster is a rectangle of a level's pixels.
type raster[P any] struct {
	image.Rectangle
	pixels []P
}

func newRaster[P any](area image.Rectangle) raster[P] {
	return raster[P]{area, make([]P, area.Dx()*area.Dy())}
}

func (r raster[P]) bytes() int64 { return int64(len(r.pixels)) * int64(unsafe.Sizeof(r.pixels[0])) }

func (r raster[P]) row(y int) []P { return r.pixels[(y-r.Min.Y)*r.Dx():][:r.Dx()] }

func (r raster[P]) fill(area image.Rectangle, value P) {
	area = area.Intersect(r.Rectangle)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		fill(r.row(y)[area.Min.X-r.Min.X:][:area.Dx()], value)
	}
}

// fill doubles what it has filled, since copying is several times as fast as a loop.
func fill[P any](pixels []P, value P) {
	for done := copy(pixels, []P{value}); done < len(pixels); done *= 2 {
		copy(pixels[done:], pixels[:done])
	}
}

// paste copies the pixels that both rasters cover.
func (r raster[P]) paste(from raster[P]) {
	area := r.Intersect(from.Rectangle)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		copy(r.row(y)[area.Min.X-r.Min.X:][:area.Dx()], from.row(y)[area.Min.X-from.Min.X:])
	}
}

// areaOf returns the pixels of a block, whose key has its level for a zoom.
func areaOf(block caches.TileKey) image.Rectangle {
	_, x, y := block.Unpack()
	return image.Rect(x*blockSide, y*blockSide, (x+1)*blockSide, (y+1)*blockSide)
}

// rim is the strips along the four edges of a block. It is all that the block's neighbours need, at
// a thirtieth of the size, so it can be kept long after the block.
type rim[P any] [4]raster[P]

func (r rim[P]) bytes() int64 { return int64(len(r)) * r[0].bytes() }

func rimOf[P any](block raster[P]) (r rim[P]) {
	outer, inner := block.Rectangle, block.Inset(rimWidth)
	for i, area := range [...]image.Rectangle{
		{outer.Min, image.Pt(inner.Min.X, outer.Max.Y)}, {image.Pt(inner.Max.X, outer.Min.Y), outer.Max},
		{outer.Min, image.Pt(outer.Max.X, inner.Min.Y)}, {image.Pt(outer.Min.X, inner.Max.Y), outer.Max},
	} {
		r[i] = newRaster[P](area)
		r[i].paste(block)
	}
	return r
}
