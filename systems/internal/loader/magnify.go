package loader

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// tap is where one pixel of a tile falls among an ancestor's: between first and the next, with the
// next one's weight out of 256.
type tap struct {
	first  int
	weight uint64
}

func tapAt(pixel int, start, side float64) tap {
	position := start*assets.TileCells + (float64(pixel)+0.5)*side - 0.5
	first := math.Floor(position)
	return tap{int(first), uint64((position-first)*256 + 0.5)}
}

// pixelsUnder returns the pixels of an ancestor that magnify reads for key.
func pixelsUnder(key, ancestor caches.TileKey) image.Rectangle {
	west, north, side := key.Within(ancestor)
	const end = assets.TileCells + 1
	return image.Rect(
		tapAt(-1, west, side).first, tapAt(-1, north, side).first,
		min(tapAt(end-1, west, side).first+2, end), min(tapAt(end-1, north, side).first+2, end))
}

// magnify fills dst, gutter included, by bilinear filtering from the tile of a strict ancestor.
func magnify(dst, src *assets.ImageTile, key, ancestor caches.TileKey) {
	west, north, side := key.Within(ancestor)
	var columns [assets.ImageSide]tap
	for i := range columns {
		columns[i] = tapAt(i-1, west, side)
	}
	var blended [assets.ImageSide]uint64
	for j := range assets.ImageSide {
		row := tapAt(j-1, north, side)
		for i := columns[0].first; i <= columns[len(columns)-1].first+1; i++ {
			blended[i+1] = mix(spread(src.Pixel(i, row.first)), spread(src.Pixel(i, row.first+1)), row.weight)
		}
		out := dst.Pixels[4*j*assets.ImageSide:]
		for i, column := range &columns {
			lanes := mix(blended[column.first+1], blended[column.first+2], column.weight)
			binary.LittleEndian.PutUint32(out[4*i:], uint32(lanes|lanes>>24))
		}
	}
}

const laneMask = 0x00ff00ff00ff00ff

// spread gives each channel 16 bits of one word, so that mix weighs all four at once.
func spread(pixel *[4]uint8) uint64 {
	word := uint64(binary.LittleEndian.Uint32(pixel[:]))
	return (word | word<<24) & laneMask
}

func mix(a, b, weight uint64) uint64 {
	return (a*(256-weight) + b*weight + 0x0080008000800080) >> 8 & laneMask
}
