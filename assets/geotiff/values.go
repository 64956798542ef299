package geotiff

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/overland-engine/overland/assets/internal/float16"
)

// absurd is beyond any measurement. Programs mark missing floats with about ±3.4e38, and often declare
// a rounded form of it or nothing.
const absurd = 1e30

// tint is how far apart, as a share of white, a pixel's channels may be while it counts as grey.
const tint = 4.0 / 255

// Range returns the least and greatest value of the samples' type, taking that of floats as 0 to 1.
func (f *File) Range() (low, high float64) {
	switch l := f.image; {
	case l.photometric == paletted:
		return 0, math.MaxUint8
	case l.format == floatSamples:
		return 0, 1
	case l.format == signedSamples:
		return -math.Ldexp(1, l.bits-1), math.Ldexp(1, l.bits-1) - 1
	default:
		return 0, math.Ldexp(1, l.bits) - 1
	}
}

// ReadValues fills values from one row of the first band, starting at a column; all of them must lie
// within the image. A sample that is nodata, masked or wholly transparent is NaN. A palette gives its
// greys, and a pixel in colour is an error.
func (f *File) ReadValues(values []float32, column, row int) error {
	err := f.readBand(values, 0, column, row)
	remove := func(pixel int) { values[pixel] = float32(math.NaN()) }
	if err == nil && f.alphaBand > 0 {
		err = f.eachZero(f.image, f.alphaBand, column, row, len(values), remove)
	}
	if err == nil && f.mask != nil {
		err = f.eachZero(f.mask, 0, column, row, len(values), remove)
	}
	switch {
	case err != nil:
		return err
	case f.image.photometric == paletted:
		return f.lookUpGreys(values, column, row)
	case f.isDeclaredRGB:
		return f.checkGrey(values, column, row)
	}
	return nil
}

func (f *File) readBand(values []float32, band, column, row int) error {
	sample := f.image.sampleReader()
	noData := f.noData[band]
	var sparseValue float64
	if f.Metadata.Bands[band].NoData != nil {
		sparseValue = math.NaN()
	}
	return f.eachRun(f.image, band, column, row, len(values), func(r run) {
		for i := range r.count {
			value := sparseValue
			if r.data != nil {
				value = sample(r.data[i*r.stride:])
			}
			if value == noData || math.Abs(value) > absurd {
				value = math.NaN()
			}
			values[r.first+i] = float32(value)
		}
	})
}

func (f *File) lookUpGreys(values []float32, column, row int) error {
	for i, index := range values {
		if math.IsNaN(float64(index)) {
			continue
		}
		c := f.palette[int(index)]
		if float64(max(c[0], c[1], c[2])-min(c[0], c[1], c[2])) > tint*math.MaxUint8 {
			return f.notGrey(column+i, row)
		}
		values[i] = float32(c[1])
	}
	return nil
}

func (f *File) checkGrey(reds []float32, column, row int) error {
	_, white := f.Range()
	others := make([]float32, len(reds))
	for band := 1; band < 3; band++ {
		if err := f.readBand(others, band, column, row); err != nil {
			return err
		}
		for i, other := range others {
			if math.Abs(float64(other-reds[i])) > tint*white {
				return f.notGrey(column+i, row)
			}
		}
	}
	return nil
}

func (f *File) notGrey(column, row int) error {
	return fmt.Errorf("%s: the pixel at column %d, row %d is not grey; a heightmap must be, and a colour image goes in a manifest's [imagery]", f.path, column, row)
}

// sampleReader returns the function that reads one sample of a decoded block.
func (l *layout) sampleReader() func([]byte) float64 {
	switch [2]int{l.format, 8 * l.sampleBytes()} {
	case [2]int{floatSamples, 16}:
		return func(b []byte) float64 { return float64(float16.Decode(binary.LittleEndian.Uint16(b))) }
	case [2]int{floatSamples, 32}:
		return func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }
	case [2]int{floatSamples, 64}:
		return func(b []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b)) }
	case [2]int{signedSamples, 8}:
		return func(b []byte) float64 { return float64(int8(b[0])) }
	case [2]int{signedSamples, 16}:
		return func(b []byte) float64 { return float64(int16(binary.LittleEndian.Uint16(b))) }
	case [2]int{signedSamples, 32}:
		return func(b []byte) float64 { return float64(int32(binary.LittleEndian.Uint32(b))) }
	case [2]int{signedSamples, 64}:
		return func(b []byte) float64 { return float64(int64(binary.LittleEndian.Uint64(b))) }
	case [2]int{unsignedSamples, 16}:
		return func(b []byte) float64 { return float64(binary.LittleEndian.Uint16(b)) }
	case [2]int{unsignedSamples, 32}:
		return func(b []byte) float64 { return float64(binary.LittleEndian.Uint32(b)) }
	case [2]int{unsignedSamples, 64}:
		return func(b []byte) float64 { return float64(binary.LittleEndian.Uint64(b)) }
	}
	return func(b []byte) float64 { return float64(b[0]) }
}
