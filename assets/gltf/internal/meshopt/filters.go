package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// filter transforms elements of stride bytes in place.
type filter func(elements []byte, stride int)

func (l *Layout) selectFilter() (filter, error) {
	hasFourComponents := l.ByteStride == 4 || l.ByteStride == 8
	switch {
	case l.Filter == "" || l.Filter == "NONE":
		return func([]byte, int) {}, nil
	case l.Mode != "ATTRIBUTES":
	case l.Filter == "EXPONENTIAL":
		return applyExponentialFilter, nil
	case l.Filter == "OCTAHEDRAL" && hasFourComponents:
		return makeVectorFilter(decodeOctahedral), nil
	case l.Filter == "QUATERNION" && l.ByteStride == 8:
		return makeVectorFilter(decodeQuaternion), nil
	case l.Filter == "COLOR" && hasFourComponents:
		return makeVectorFilter(decodeColor), nil
	}
	return nil, fmt.Errorf("filter = %.40q is not defined for mode = %s and byteStride = %d", l.Filter, l.Mode, l.ByteStride)
}

func applyExponentialFilter(elements []byte, _ int) {
	for value := range slices.Chunk(elements, 4) {
		encoded := int32(binary.LittleEndian.Uint32(value))
		putInteger(value, math.Float32bits(float32(math.Ldexp(float64(encoded<<8>>8), int(encoded>>24)))))
	}
}

// makeVectorFilter returns a filter of elements with four 8-bit or 16-bit components. The function decode
// gets them sign-extended, with the maximum unsigned value of a component, and its results are rounded.
func makeVectorFilter(decode func(input [4]int, maxUnsigned int) [4]float64) filter {
	return func(elements []byte, stride int) {
		size := stride / 4
		for element := range slices.Chunk(elements, stride) {
			var input [4]int
			for i := range input {
				if size == 1 {
					input[i] = int(int8(element[i]))
				} else {
					input[i] = int(int16(binary.LittleEndian.Uint16(element[2*i:])))
				}
			}
			for i, value := range decode(input, 1<<(8*size)-1) {
				putInteger(element[i*size:][:size], uint32(int32(math.Round(value))))
			}
		}
	}
}

func decodeOctahedral(input [4]int, maxUnsigned int) [4]float64 {
	x, y := float64(input[0])/float64(input[2]), float64(input[1])/float64(input[2])
	z := 1 - math.Abs(x) - math.Abs(y)
	x -= math.Copysign(min(z, 0), x)
	y -= math.Copysign(min(z, 0), y)
	scale := float64(maxUnsigned/2) / math.Sqrt(x*x+y*y+z*z)
	return [4]float64{x * scale, y * scale, z * scale, float64(input[3])}
}

func decodeQuaternion(input [4]int, _ int) (output [4]float64) {
	omittedIndex, remainder := input[3]&3, 1.0
	for i, stored := range input[:3] {
		component := float64(stored) / float64(input[3]|3) / math.Sqrt2
		remainder -= component * component
		output[(omittedIndex+1+i)%4] = component * math.MaxInt16
	}
	output[omittedIndex] = math.Sqrt(max(remainder, 0)) * math.MaxInt16
	return output
}

// decodeColor converts YCoCg to RGB. The highest set bit of the fourth component gives the precision.
func decodeColor(input [4]int, maxUnsigned int) [4]float64 {
	luma, orange, green, alpha := input[0]&maxUnsigned, input[1], input[2], input[3]&maxUnsigned
	maxEncoded := 1<<bits.Len(uint(alpha)) - 1
	alpha &= maxEncoded >> 1
	scale := float64(maxUnsigned) / float64(maxEncoded)
	return [4]float64{
		float64(luma+orange-green) * scale, float64(luma+green) * scale, float64(luma-orange-green) * scale, float64(alpha<<1|alpha&1) * scale,
	}
}
