package geotiff

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/overland-engine/overland/assets/internal/imagefile"
	"github.com/overland-engine/overland/assets/mapframe"
)

func (l *layout) toByte(value int) uint8 {
	if l.bits >= 8 {
		return uint8(value >> (l.bits - 8))
	}
	return uint8(value * math.MaxUint8 / (1<<l.bits - 1))
}

// CheckColours reports why the file cannot be read by [File.ReadColours].
func (f *File) CheckColours() error {
	l := f.image
	if l.hasColorSamples() {
		return nil
	}
	return f.explainError(mapframe.NewConversionError(mapframe.Translate+" -ot Byte -scale",
		"BitsPerSample = %d with SampleFormat = %d is not a color: imagery must have unsigned samples of up to 16 bits", l.bits, l.format))
}

// ReadColours fills pixels from one row, starting at a column; all of them must lie within the image.
// Each is red, green, blue and straight alpha. One that is masked, or nodata in every color, is transparent.
func (f *File) ReadColours(pixels []uint8, column, row int) error {
	err := f.CheckColours()
	if err == nil && f.isPlainRGB() {
		err = f.readPlainRGB(pixels, column, row)
	} else {
		clear(pixels)
		for channel := 0; channel < len(f.colorBands) && err == nil; channel++ {
			err = f.readColorBand(pixels, channel, column, row)
		}
	}
	if err == nil && f.alphaBand >= 0 {
		err = f.readAlpha(pixels, column, row)
	}
	if err == nil && f.mask != nil {
		err = f.eachZero(f.mask, 0, column, row, len(pixels)/4, func(pixel int) { pixels[4*pixel+3] = 0 })
	}
	return err
}

func (f *File) isPlainRGB() bool {
	return f.image.bits == 8 && f.image.blockBands() == 3 && slices.Equal(f.colorBands, []int{0, 1, 2}) &&
		math.IsNaN(f.noData[0]) && math.IsNaN(f.noData[1]) && math.IsNaN(f.noData[2])
}

// readPlainRGB is several times as fast as reading by bands, for the commonest form of photograph.
func (f *File) readPlainRGB(pixels []uint8, column, row int) error {
	return f.eachRun(f.image, 0, column, row, len(pixels)/4, func(r run) {
		if r.data == nil {
			r.data = make([]byte, 3*r.count)
		}
		imagefile.SpreadRGB(pixels[4*r.first:][:4*r.count], r.data)
	})
}

// level returns an unsigned sample of at most 16 bits.
func (r *run) level(i, bits int) int {
	switch {
	case r.data == nil:
		return 0
	case bits > 8:
		return int(binary.LittleEndian.Uint16(r.data[i*r.stride:]))
	}
	return int(r.data[i*r.stride])
}

// readColorBand fills one channel, or all three from the palette. It sets the alpha of each pixel whose
// sample is not the no-data value.
func (f *File) readColorBand(pixels []uint8, channel, column, row int) error {
	l := f.image
	band := f.colorBands[channel]
	noData := f.noData[band]
	return f.eachRun(l, band, column, row, len(pixels)/4, func(r run) {
		if r.data == nil && !math.IsNaN(noData) {
			return
		}
		for i := range r.count {
			value := r.level(i, l.bits)
			pixel := (*[4]uint8)(pixels[4*(r.first+i):])
			alpha := uint8(math.MaxUint8)
			if f.palette == nil {
				pixel[channel] = l.toByte(value)
			} else {
				color := f.palette[value]
				*(*[3]uint8)(pixel[:]) = [3]uint8(color[:])
				alpha = color[3]
			}
			if float64(value) != noData {
				pixel[3] = alpha
			}
		}
	})
}

func (f *File) readAlpha(pixels []uint8, column, row int) error {
	l := f.image
	return f.eachRun(l, f.alphaBand, column, row, len(pixels)/4, func(r run) {
		for i := range r.count {
			alpha, pixel := l.toByte(r.level(i, l.bits)), (*[4]uint8)(pixels[4*(r.first+i):])
			pixel[3] = min(pixel[3], alpha)
			for c := 0; c < 3 && f.isPremultiplied && alpha > 0; c++ {
				pixel[c] = uint8(min((int(pixel[c])*math.MaxUint8+int(alpha)/2)/int(alpha), math.MaxUint8))
			}
		}
	})
}
