package sweep

import "image"

// Sum adds up colours weighed by their alpha, so that what is transparent tints nothing. It is whole
// numbers, so the order of adding makes no difference.
type Sum struct{ red, green, blue, alpha uint64 }

// Add takes pixels of 4 bytes each.
func (s *Sum) Add(pixels []uint8) {
	total := *s
	for ; len(pixels) >= 4; pixels = pixels[4:] {
		alpha := uint64(pixels[3])
		total = total.plus(Sum{alpha * uint64(pixels[0]), alpha * uint64(pixels[1]), alpha * uint64(pixels[2]), alpha})
	}
	*s = total
}

func (s Sum) plus(other Sum) Sum {
	return Sum{s.red + other.red, s.green + other.green, s.blue + other.blue, s.alpha + other.alpha}
}

// Mean counts those pixels of an area that were never added as transparent.
func (s Sum) Mean(area image.Point) [4]uint8 {
	if s.alpha == 0 {
		return [4]uint8{}
	}
	share := func(total, of uint64) uint8 { return uint8((total + of/2) / of) }
	return [4]uint8{share(s.red, s.alpha), share(s.green, s.alpha), share(s.blue, s.alpha), share(s.alpha, uint64(area.X)*uint64(area.Y))}
}
