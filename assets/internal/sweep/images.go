package sweep

import (
	"context"
	"image"
	"sync"

	"github.com/overland-engine/overland/assets"
)

// Images makes a pass in which a coarse pixel is the exact mean of those of the area under it. A tile
// that is in no batch is transparent. Beyond the area a coarse tile repeats its edge.
func Images(ctx context.Context, pass Pass[assets.ImageTile]) error {
	m := &means{area: pass.Area, levels: pass.Zoom, wide: map[widePixel]Sum{}}
	blank := func() *assets.ImageTile { return new(assets.ImageTile) }
	return pass.run(ctx, form[assets.ImageTile]{side: assets.ImageSide, blank: blank, reduce: m.reduce, finish: m.finish})
}

type means struct {
	area   image.Rectangle
	levels int

	mutex sync.Mutex
	wide  map[widePixel]Sum
}

// widePixel is one that spans several of the deepest tiles, and so is added up over the pass.
type widePixel struct {
	shift int
	at    image.Point
}

func (m *means) reduce(fine *assets.ImageTile, corner image.Point, part image.Rectangle) func(*canvas[assets.ImageTile]) share[assets.ImageTile] {
	small, total := shrink(fine, part.Sub(corner))
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for shift := tileShift + 1; shift <= m.levels; shift++ {
		pixel := widePixel{shift, shrunk(part, shift).Min}
		m.wide[pixel] = m.wide[pixel].plus(total)
	}
	return func(c *canvas[assets.ImageTile]) share[assets.ImageTile] {
		if c.shift > tileShift {
			return func(*assets.ImageTile) {}
		}
		r := shrunk(part, c.shift).Intersect(held(c.corner, assets.ImageSide))
		pixels := make([]uint8, 0, 4*r.Dx()*r.Dy())
		for y := r.Min.Y; y < r.Max.Y; y++ {
			pixels = append(pixels, small.row(c.shift, y-corner.Y>>c.shift)[4*(r.Min.X-corner.X>>c.shift):][:4*r.Dx()]...)
		}
		return func(tile *assets.ImageTile) { paste(tile.Pixels[:], assets.ImageSide, r.Sub(c.corner), pixels, 4) }
	}
}

func (m *means) finish(c *canvas[assets.ImageTile], tile *assets.ImageTile) {
	area := shrunk(m.area, c.shift).Intersect(held(c.corner, assets.ImageSide))
	if c.shift > tileShift {
		m.mutex.Lock()
		for at := range Points(area) {
			under := image.Rectangle{at, at.Add(image.Pt(1, 1))}
			under = image.Rectangle{under.Min.Mul(1 << c.shift), under.Max.Mul(1 << c.shift)}.Intersect(m.area)
			*tile.Pixel(at.X-c.corner.X, at.Y-c.corner.Y) = m.wide[widePixel{c.shift, at}].Mean(under.Size())
		}
		m.mutex.Unlock()
	}
	RepeatEdges(tile, area.Sub(c.corner))
}

// RepeatEdges fills all of a tile from the edges of a part, so that filtering does not fade them.
func RepeatEdges(tile *assets.ImageTile, part image.Rectangle) {
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := -1; x < part.Min.X; x++ {
			*tile.Pixel(x, y) = *tile.Pixel(part.Min.X, y)
		}
		for x := part.Max.X; x <= assets.TileCells; x++ {
			*tile.Pixel(x, y) = *tile.Pixel(part.Max.X-1, y)
		}
	}
	for y := -1; y <= assets.TileCells; y++ {
		if nearest := min(max(y, part.Min.Y), part.Max.Y-1); nearest != y {
			copy(rowOf(tile, y), rowOf(tile, nearest))
		}
	}
}

// rowOf starts at column -1.
func rowOf(tile *assets.ImageTile, y int) []uint8 {
	return tile.Pixels[4*assets.ImageSide*(y+1):][:4*assets.ImageSide]
}
