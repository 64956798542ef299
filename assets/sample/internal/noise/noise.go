// Package noise gives repeatable random values for places, and the ramps that shape them.
package noise

import "math"

// Hash returns 32 random bits for a lattice point.
func Hash(seed uint32, x, z int) uint32 {
	h := uint32(x)*0x9e3779b1 + uint32(z)*0x85ebca77 + seed*0xc2b2ae3d
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>13) * 0x297a2d39
	return h ^ h>>16
}

// White returns a value from -1 to 1 for a lattice point, unrelated to its neighbours'.
func White(seed uint32, x, z int) float32 {
	return float32(int32(Hash(seed, x, z))) * (1.0 / (1 << 31))
}

// Smooth returns gradient noise of about -1 to 1, whose features are about 1 apart.
func Smooth(seed uint32, x, z float32) float32 {
	// Turning the lattice a different way for each seed keeps its axes from showing.
	if seed&1 == 0 {
		x, z = 0.8*x+0.6*z, 0.8*z-0.6*x
	} else {
		x, z = 0.96*x-0.28*z, 0.96*z+0.28*x
	}
	i, u := Split(x + 0.37*float32(seed&15))
	j, v := Split(z + 0.61*float32(seed&15))
	across := fade(u)
	north := Mix(tilt(Hash(seed, i, j), u, v), tilt(Hash(seed, i+1, j), u-1, v), across)
	south := Mix(tilt(Hash(seed, i, j+1), u, v-1), tilt(Hash(seed, i+1, j+1), u-1, v-1), across)
	return Mix(north, south, fade(v)) * (1.8 / (1 << 15))
}

func tilt(bits uint32, u, v float32) float32 {
	return float32(int16(bits))*u + float32(int16(bits>>16))*v
}

func fade(t float32) float32 { return t * t * t * (t*(6*t-15) + 10) }

// Split returns the whole number at or below v, and what is left.
func Split(v float32) (int, float32) {
	whole := int(v)
	if float32(whole) > v {
		whole--
	}
	return whole, v - float32(whole)
}

// Mix returns a at t = 0 and b at t = 1.
func Mix(a, b, t float32) float32 { return a + (b-a)*t }

// Clamp limits v to the range from 0 to 1. Floats of one sign are ordered as their bits are, and
// comparing those needs neither a branch nor the care that min and max take over NaN.
func Clamp(v float32) float32 {
	const one = 0x3f800000
	return math.Float32frombits(uint32(min(max(int32(math.Float32bits(v)), 0), one)))
}

// Ramp rises smoothly from 0 where v is from to 1 where v is to.
func Ramp(from, to, v float32) float32 {
	t := Clamp((v - from) * (1 / (to - from)))
	return t * t * (3 - 2*t)
}

// Abs returns the magnitude of v.
func Abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// Length returns the length of a vector.
func Length(x, z float32) float32 { return float32(math.Sqrt(float64(x*x + z*z))) }
