package sweep

import (
	"encoding/binary"
	"image"

	"github.com/overland-engine/overland/assets"
)

// mipmaps is a tile's own pixels at half size, then at a quarter, and so on down to one.
type mipmaps [4 * (assets.TileCells*assets.TileCells - 1) / 3]uint8

func (m *mipmaps) row(shift, y int) []uint8 {
	side := assets.TileCells >> shift
	before := (assets.TileCells*assets.TileCells - 4*side*side) / 3
	return m[4*(before+y*side):][:4*side]
}

// sums has one for each pixel of a level of the mipmaps, in rows of a fixed length.
type sums [sumsSide][sumsSide]Sum

const (
	// laneShift is how far pixels can be added in 16 bits for each channel.
	laneShift = 4
	sumsSide  = assets.TileCells >> laneShift
)

// shrink averages a part of a tile at every size, each from the sums and not the means of the one before.
func shrink(tile *assets.ImageTile, part image.Rectangle) (small *mipmaps, total Sum) {
	small = new(mipmaps)
	var blocks sums
	for at := range Points(shrunk(part, laneShift)) {
		block := image.Rect(0, 0, 1<<laneShift, 1<<laneShift).Add(at.Mul(1 << laneShift))
		sum, quick := Sum{}, block.In(part)
		if quick {
			sum, quick = small.shrinkOpaque(tile, block.Min)
		}
		if !quick {
			sum = small.shrinkSquare(tile, part, laneShift, at, nil)
		}
		blocks[at.Y][at.X] = sum
	}
	return small, small.shrinkSquare(tile, part, tileShift, image.Point{}, &blocks)
}

// shrinkSquare fills in one pixel of a level and all that are under it, down to the blocks if those
// are done, and returns its sum.
func (m *mipmaps) shrinkSquare(tile *assets.ImageTile, part image.Rectangle, shift int, at image.Point, blocks *sums) (sum Sum) {
	under := image.Rect(at.X<<shift, at.Y<<shift, (at.X+1)<<shift, (at.Y+1)<<shift).Intersect(part)
	switch {
	case under.Empty():
		return sum
	case shift == laneShift && blocks != nil:
		return blocks[at.Y][at.X]
	case shift == 1:
		for y := under.Min.Y; y < under.Max.Y; y++ {
			sum.Add(rowOf(tile, y)[4*(under.Min.X+1):][:4*under.Dx()])
		}
	default:
		for quarter := range 4 {
			sum = sum.plus(m.shrinkSquare(tile, part, shift-1, image.Pt(2*at.X+quarter%2, 2*at.Y+quarter/2), blocks))
		}
	}
	mean := sum.Mean(under.Size())
	if sum.alpha == 0 { // It keeps a colour, since filtering blends that with its neighbours'.
		mean = *tile.Pixel(under.Min.X, under.Min.Y)
	}
	*(*[4]uint8)(m.row(shift, at.Y)[4*at.X:]) = mean
	return sum
}

// shrinkOpaque does what shrinkSquare would for a whole block, all four channels at once and with no
// division. That is right only if it then reports the block opaque.
func (m *mipmaps) shrinkOpaque(tile *assets.ImageTile, corner image.Point) (sum Sum, opaque bool) {
	const side, ones, bytes = 1 << laneShift, 0x0001000100010001, 0x00ff00ff00ff00ff
	var lanes [side / 2][side / 2]uint64 // red, blue, green and alpha
	for y := range lanes {
		north := (*[4 * side]uint8)(rowOf(tile, corner.Y+2*y)[4*(corner.X+1):])
		south := (*[4 * side]uint8)(rowOf(tile, corner.Y+2*y+1)[4*(corner.X+1):])
		for x := range lanes[y] {
			a, b := binary.LittleEndian.Uint64(north[8*x:]), binary.LittleEndian.Uint64(south[8*x:])
			even, odd := a&bytes+b&bytes, a>>8&bytes+b>>8&bytes
			lanes[y][x] = uint64(uint32(even+even>>32)) | (odd+odd<<32)>>32<<32
		}
	}
	for shift, count := 1, side/2; count > 0; shift, count = shift+1, count/2 {
		for y := range count {
			out := m.row(shift, corner.Y>>shift+y)[4*(corner.X>>shift):]
			for x := range count {
				if shift > 1 {
					lanes[y][x] = lanes[2*y][2*x] + lanes[2*y][2*x+1] + lanes[2*y+1][2*x] + lanes[2*y+1][2*x+1]
				}
				mean := (lanes[y][x] + ones<<(2*shift-1)) >> (2 * shift) & bytes
				binary.LittleEndian.PutUint32(out[4*x:], uint32(mean|mean>>24))
			}
		}
	}
	lane := func(i int) uint64 { return uint64(uint16(lanes[0][0] >> (16 * i))) }
	return Sum{255 * lane(0), 255 * lane(2), 255 * lane(1), lane(3)}, lane(3) == 255*side*side
}
