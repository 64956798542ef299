package wow

import (
	"context"
	"encoding/binary"
	"image"
	"math/bits"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/adt"
)

// textureRepeats is how often a texture repeats across a chunk.
const textureRepeats = 8

// paint blends the layers of a tile's chunks, each over the square that rectOf gives it. The squares
// are of one size, a power of two, and lie on a grid of that size.
func (l *land) paint(ctx context.Context, canvas *image.RGBA, tile *adt.Tile, rectOf func(chunk image.Point) image.Rectangle) (err error) {
	b := brush{swatches: make([]*swatch, len(tile.Textures))}
	for at, chunk := range tile.All() {
		rect := rectOf(at)
		for _, layer := range chunk.Layers {
			if b.swatches[layer.Texture] != nil || !rect.Overlaps(canvas.Rect) {
				continue
			}
			key := swatchKey{tile.Textures[layer.Texture], max(1, rect.Dx()/textureRepeats)}
			if b.swatches[layer.Texture], err = l.getSwatch(ctx, key); err != nil {
				return err
			}
		}
	}
	return compute(ctx, func() {
		for at, chunk := range tile.All() {
			if rect := rectOf(at); rect.Overlaps(canvas.Rect) {
				b.paint(canvas, rect, chunk)
			}
		}
	})
}

// lanes holds four small numbers, 16 bits apart, so that one multiplication weighs them all. They
// are a pixel's channels, or the shares of a chunk's layers out of [whole].
type lanes uint64

const (
	whole    = 256
	eachLane = 0x0001000100010001
)

func spread(pixel [4]uint8) lanes {
	return lanes(pixel[0]) | lanes(pixel[1])<<16 | lanes(pixel[2])<<32 | lanes(pixel[3])<<48
}

// brush paints one chunk after another.
type brush struct {
	// swatches is by the tile's texture numbers.
	swatches []*swatch
	chunk    *adt.Chunk
	alphas   [adt.MaxLayers]adt.AlphaMap
	// texels and row are shares: of the alpha maps, where they are enlarged, and of a row of pixels.
	texels [adt.AlphaSide][adt.AlphaSide]lanes
	row    [assets.ImageSide]lanes
}

func (b *brush) paint(canvas *image.RGBA, rect image.Rectangle, chunk *adt.Chunk) {
	b.chunk = chunk
	swatches := make([]*swatch, 0, adt.MaxLayers)
	for i := range chunk.Layers {
		chunk.Layers[i].Alpha(&b.alphas[i])
		swatches = append(swatches, b.swatches[chunk.Layers[i].Texture])
	}
	if len(swatches) == 0 {
		swatches = append(swatches, neutralSwatch(nil))
	}
	area, side := rect.Intersect(canvas.Rect), rect.Dx()
	cellsPerPixel := adt.ChunkCells / float32(side)
	own := area.Sub(rect.Min)
	row, enlarges := b.row[:own.Dx()], len(chunk.Layers) > 1 && side > adt.AlphaSide
	if enlarges {
		b.findTexels(own, side)
	}
	for y := own.Min.Y; y < own.Max.Y; y++ {
		if enlarges {
			b.interpolate(row, own.Min.X, y, side)
		} else {
			for i := range row {
				row[i] = b.shares(own.Min.X+i, y, side)
			}
		}
		out := canvas.Pix[canvas.PixOffset(area.Min.X, rect.Min.Y+y):]
		for x := own.Min.X; x < own.Max.X; x, out = x+1, out[4:] {
			// The first layer has what rounding leaves of the whole.
			shares, left, sum := row[x-own.Min.X], lanes(whole), lanes(whole/2*eachLane)
			for i := len(swatches) - 1; i >= 0; i-- {
				s, share := swatches[i], left
				if i > 0 {
					share = min(shares>>(16*i)&0xFFFF, left)
				}
				sum, left = sum+s.pixels[y&(s.side-1)*s.side+x&(s.side-1)]*share, left-share
			}
			binary.LittleEndian.PutUint32(out, uint32(sum>>8&0xFF|sum>>16&0xFF00|sum>>24&0xFF0000|0xFF000000))
			if chunk.Tinted() {
				for c, factor := range chunk.Tint((float32(x)+0.5)*cellsPerPixel, (float32(y)+0.5)*cellsPerPixel) {
					out[c] = uint8(min(float32(out[c])*factor+0.5, 255))
				}
			}
		}
	}
}

// shares returns how much each layer shows at one of side×side pixels, no more than the texels.
func (b *brush) shares(x, y, side int) lanes {
	if len(b.chunk.Layers) < 2 {
		return 0
	}
	// At most 4×4 of the texels under the pixel are looked at.
	texels := adt.AlphaSide / side
	taps := min(texels, 4)
	step, sum := texels/taps, lanes(0)
	first := (y*texels+step/2)*adt.AlphaSide + x*texels + step/2
	for row := range taps {
		for column := range taps {
			sum += b.sharesAt(first + (row*adt.AlphaSide+column)*step)
		}
	}
	return sum * lanes(16/(taps*taps)) >> 4 & (0x1FF * eachLane)
}

// subtexels is the steps between two texels, which leaves a lane room for a share times a weight.
const subtexels = 64

// texelsAround returns the two texels that one of side pixels lies between, and the weight of the second.
func texelsAround(pixel, side int) (first, second int, weight lanes) {
	const last = adt.AlphaSide - 1
	centre := (2*pixel + 1) * adt.AlphaSide * subtexels >> (bits.Len(uint(side)) & 63)
	position := uint(max(0, min(centre-subtexels/2, last*subtexels)))
	return int(position / subtexels), min(int(position/subtexels)+1, last), lanes(position % subtexels)
}

func mix(a, b, weight lanes) lanes {
	return (a*(subtexels-weight) + b*weight + subtexels/2*eachLane) >> 6 & (0x1FF * eachLane)
}

// texelsUnder returns the first and last texel that a run of pixels needs.
func texelsUnder(pixel, end, side int) (first, last int) {
	first, _, _ = texelsAround(pixel, side)
	_, last, _ = texelsAround(end-1, side)
	return first, last
}

// findTexels works out the shares under some pixels once, since each is used by four or more.
func (b *brush) findTexels(pixels image.Rectangle, side int) {
	west, east := texelsUnder(pixels.Min.X, pixels.Max.X, side)
	north, south := texelsUnder(pixels.Min.Y, pixels.Max.Y, side)
	for j := north; j <= south; j++ {
		for i := west; i <= east; i++ {
			b.texels[j][i] = b.sharesAt(j*adt.AlphaSide + i)
		}
	}
}

// interpolate fills a row of shares from x, y on.
func (b *brush) interpolate(row []lanes, x, y, side int) {
	var line [adt.AlphaSide]lanes
	north, south, weight := texelsAround(y, side)
	for i, east := texelsUnder(x, x+len(row), side); i <= east; i++ {
		line[i] = mix(b.texels[north][i], b.texels[south][i], weight)
	}
	for i := range row {
		west, east, weight := texelsAround(x+i, side)
		row[i] = mix(line[west], line[east], weight)
	}
}

// sharesAt returns how much each layer but the first shows at a texel of the alpha maps.
func (b *brush) sharesAt(texel int) (shares lanes) {
	left := lanes(whole)
	for i := len(b.chunk.Layers) - 1; i > 0; i-- {
		share := lanes(b.alphas[i][texel])
		if share += share >> 7; b.chunk.Weighted {
			share = min(share, left)
		} else {
			share = share * left / whole
		}
		shares, left = shares|share<<(16*i), left-share
	}
	return shares
}
