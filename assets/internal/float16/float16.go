// Package float16 decodes half-precision floats.
package float16

import "math"

// Decode returns the value of an IEEE 754 binary16 number.
func Decode(half uint16) float32 {
	sign, magnitude := uint32(half&0x8000)<<16, uint32(half&0x7fff)
	switch {
	case magnitude < 0x400: // zero or subnormal
		return math.Float32frombits(sign | math.Float32bits(float32(magnitude)*0x1p-24))
	case magnitude >= 0x7c00: // infinity or NaN
		return math.Float32frombits(sign | 0x7f800000 | magnitude<<13)
	}
	return math.Float32frombits(sign | (magnitude<<13 + (127-15)<<23))
}
