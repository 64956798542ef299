package picture

import (
	"context"
	"image"
	"math"
	"slices"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/sweep"
	"github.com/overland-engine/overland/caches"
)

// Imagery is a raster as an image source, meant for baking. A gutter is exactly its neighbour's pixel.
//
// One tile reads all that lies under it. A bake instead reads the raster once, with [Imagery.Sweep].
type Imagery struct {
	raster Raster
	world  assets.Info
	rect   assets.Rect
	zoom   int
}

// Stretch lays a raster over the whole of a world's data.
func Stretch(raster Raster, world assets.Info) *Imagery {
	return Place(raster, world, world.Extent())
}

// Place lays a raster over a rectangle that overlaps a world's data. The rest is transparent.
func Place(raster Raster, world assets.Info, rect assets.Rect) *Imagery {
	i := &Imagery{raster: raster, world: world, rect: rect}
	for ; i.zoom < caches.MaxZoom; i.zoom++ {
		if across, down := i.axes(i.zoom); across.keepsDetail() && down.keepsDetail() {
			break
		}
	}
	return i
}

// Zoom returns the deepest level: the first that has all of the raster's detail.
func (i *Imagery) Zoom() int { return i.zoom }

// Covered returns the part of the world's data that the raster lies over.
func (i *Imagery) Covered() assets.Rect { return i.rect.Intersect(i.world.Extent()) }

func (i *Imagery) axes(zoom int) (across, down axis) {
	width, height := i.raster.Size()
	data, perMetre := i.world.Extent(), assets.TileCells/i.world.TileSize(zoom)
	along := func(origin, from, to, dataFrom, dataTo float64, pixels int) axis {
		margin := (to - from) / float64(pixels) / 2
		return axis{
			start: (from - origin) * perMetre, length: (to - from) * perMetre, pixels: pixels,
			startsLate: from > dataFrom+margin, endsEarly: to < dataTo-margin,
		}
	}
	return along(i.world.OriginX, i.rect.MinX, i.rect.MaxX, data.MinX, data.MaxX, width),
		along(i.world.OriginZ, i.rect.MinZ, i.rect.MaxZ, data.MinZ, data.MaxZ, height)
}

// Image returns a tile. It is absent if it lies wholly outside the raster.
func (i *Imagery) Image(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	zoom, x, y := key.Unpack()
	if zoom < 0 || zoom > i.zoom {
		return nil, assets.ErrAbsent
	}
	across, down := i.axes(zoom)
	if !across.covers(x*assets.TileCells, assets.TileCells) || !down.covers(y*assets.TileCells, assets.TileCells) {
		return nil, assets.ErrAbsent
	}
	return assets.Compute(ctx, func() (*assets.ImageTile, error) {
		tile, err := i.resample(ctx, key)
		if err == nil {
			i.clearUncovered(key, tile)
		}
		return tile, err
	})
}

// Sweep visits each key once, with nil for an absent tile, from many goroutines at once. It reads the
// raster once, from the north, and a coarse pixel is the mean of the deepest level's.
func (i *Imagery) Sweep(ctx context.Context, keys []caches.TileKey, visit func(caches.TileKey, *assets.ImageTile) error) error {
	perMetre, covered := assets.TileCells/i.world.TileSize(i.zoom), i.Covered()
	span := func(origin, from, to float64) (first, end int) {
		first = int((from-origin)*perMetre + slip)
		return first, max(first+1, int(math.Ceil((to-origin)*perMetre-slip)))
	}
	var area image.Rectangle
	area.Min.X, area.Max.X = span(i.world.OriginX, covered.MinX, covered.MaxX)
	area.Min.Y, area.Max.Y = span(i.world.OriginZ, covered.MinZ, covered.MaxZ)
	return sweep.Images(ctx, sweep.Pass[assets.ImageTile]{Zoom: i.zoom, Area: area, Load: i.resample, Keys: keys,
		Visit: func(key caches.TileKey, tile *assets.ImageTile) error {
			if tile != nil {
				i.clearUncovered(key, tile)
			}
			return visit(key, tile)
		}})
}

func (i *Imagery) clearUncovered(key caches.TileKey, tile *assets.ImageTile) {
	zoom, x, y := key.Unpack()
	across, down := i.axes(zoom)
	columns, rows := across.coverOf(x), down.coverOf(y)
	whole := slices.Min(columns[:]) == 1
	for y, row := range &rows {
		for x := 0; x < len(columns) && (!whole || row < 1); x++ {
			alpha := &tile.Pixel(x-1, y-1)[3]
			*alpha = uint8(float32(*alpha)*row*columns[x] + 0.5)
		}
	}
}

func (i *Imagery) resample(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	const rowBytes = 4 * assets.ImageSide
	zoom, x, y := key.Unpack()
	across, down := i.axes(zoom)
	columns, rows := across.footprints(x*assets.TileCells-1, assets.ImageSide), down.footprints(y*assets.TileCells-1, assets.ImageSide)
	west := columns[0].first
	width := columns[len(columns)-1].end() - west
	pixels, sums := make([]uint8, 4*width), make([]sum, width)
	columnsCopy := !slices.ContainsFunc(columns, func(f footprint) bool { return len(f.weights) > 1 })
	inStep := columnsCopy
	for x, column := range columns {
		inStep = inStep && column.first == west+x
	}
	tile := new(assets.ImageTile)
	for y, row := range rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		out := tile.Pixels[y*rowBytes:][:rowBytes]
		if y > 0 && row.first == rows[y-1].first && slices.Equal(row.weights, rows[y-1].weights) {
			copy(out, tile.Pixels[(y-1)*rowBytes:])
			continue
		}
		copies := columnsCopy && len(row.weights) == 1
		if copies && inStep {
			if err := i.raster.ReadRow(out, west, row.first); err != nil {
				return nil, err
			}
			continue
		}
		clear(sums)
		for n, weight := range row.weights {
			if err := i.raster.ReadRow(pixels, west, row.first+n); err != nil {
				return nil, err
			}
			if !copies {
				accumulate(sums, pixels, weight)
			}
		}
		for x, column := range columns {
			if copies {
				*(*[4]uint8)(out[4*x:]) = [4]uint8(pixels[4*(column.first-west):])
			} else {
				*(*[4]uint8)(out[4*x:]) = mean(sums[column.first-west:], column.weights)
			}
		}
	}
	return tile, nil
}

// sum adds up colours weighed by their alpha, so that what is transparent tints nothing. Alpha counts
// as at least [faint], which keeps the colour of a pixel that is wholly transparent.
type sum struct{ r, g, b, a float32 }

const faint = 1.0 / 256

func accumulate(sums []sum, pixels []uint8, weight float32) {
	for i := range sums {
		pixel, s := (*[4]uint8)(pixels[4*i:]), &sums[i]
		share := weight * (float32(pixel[3]) + faint)
		s.r += share * float32(pixel[0])
		s.g += share * float32(pixel[1])
		s.b += share * float32(pixel[2])
		s.a += share
	}
}

func mean(sums []sum, weights []float32) [4]uint8 {
	var total sum
	for i, weight := range weights {
		s := &sums[i]
		total = sum{total.r + weight*s.r, total.g + weight*s.g, total.b + weight*s.b, total.a + weight*s.a}
	}
	round := func(value float32) uint8 { return uint8(min(int32(value+0.5), math.MaxUint8)) }
	scale := 1 / total.a
	return [4]uint8{round(total.r * scale), round(total.g * scale), round(total.b * scale), round(total.a)}
}
