package pngrows

import (
	"encoding/binary"

	"github.com/overland-engine/overland/assets/internal/imagefile"
)

// convert fills pixels from an unfiltered row, starting at a column.
func (r *format) convert(pixels, row []byte, column int) {
	switch {
	case r.depth == 8 && r.channels == 4:
		copy(pixels, row[4*column:])
	case r.depth == 8 && r.channels == 3 && r.transparent == nil:
		imagefile.SpreadRGB(pixels, row[3*column:])
	default:
		for i := range len(pixels) / 4 {
			*(*[4]uint8)(pixels[4*i:]) = r.pixel(row, column+i)
		}
	}
}

func (r *format) pixel(row []byte, x int) [4]uint8 {
	if r.kind&hasPalette != 0 {
		pixel, index := [4]uint8{3: 255}, r.sample(row, x)
		if 3*index+3 <= len(r.palette) {
			copy(pixel[:3], r.palette[3*index:])
		}
		if index < len(r.transparent) {
			pixel[3] = r.transparent[index]
		}
		return pixel
	}
	pixel, keyed := [4]uint8{3: 255}, r.kind&hasAlpha == 0 && len(r.transparent) == 2*r.channels
	for i := range r.channels {
		value := r.sample(row, x*r.channels+i)
		keyed = keyed && value == int(binary.BigEndian.Uint16(r.transparent[2*i:]))
		if pixel[i] = uint8(value >> 8); r.depth <= 8 {
			pixel[i] = uint8(value * 255 / (1<<r.depth - 1))
		}
	}
	if r.channels == 2 {
		pixel[3] = pixel[1]
	}
	if r.kind&hasColour == 0 {
		pixel[1], pixel[2] = pixel[0], pixel[0]
	}
	if keyed {
		pixel[3] = 0
	}
	return pixel
}

func (r *format) sample(row []byte, index int) int {
	if r.depth == 16 {
		return int(binary.BigEndian.Uint16(row[2*index:]))
	}
	bit := index * r.depth
	return int(row[bit/8]) >> (8 - r.depth - bit%8) & (1<<r.depth - 1)
}
