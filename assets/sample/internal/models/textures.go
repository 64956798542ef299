package models

import (
	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

// surface names one of the few tiling textures that every model shares. Each costs a draw call.
type surface int

const (
	timbered surface = iota
	masonry
	tiled
	planked
	foliage
	surfaceCount
)

var surfaces = [surfaceCount]struct {
	pixels int
	metres float32
	colour func(x, y int) vec
}{
	timbered: {128, storey, timberedColour},
	masonry:  {64, 2.4, masonryColour},
	tiled:    {64, 2.2, tiledColour},
	planked:  {64, 2, plankedColour},
	foliage:  {64, 4.5, foliageColour},
}

// blank returns the surface's texture without its pixels.
func (s surface) blank() assets.Texture {
	return assets.Texture{Width: surfaces[s].pixels, Height: surfaces[s].pixels}
}

func (s surface) paint() []uint8 {
	side := surfaces[s].pixels
	pixels := make([]uint8, 0, 4*side*side)
	for i := range side * side {
		for _, part := range surfaces[s].colour(i%side, i/side) {
			pixels = append(pixels, uint8(255*noise.Clamp(part)))
		}
		pixels = append(pixels, 255)
	}
	return pixels
}

func grey(v float32) vec { return vec{v, v, v} }

// timberedColour is one bay of one storey: plaster in a frame, with a shuttered window.
func timberedColour(x, y int) vec {
	grain := 1 + 0.07*noise.White(1, x, y/6)
	beam := vec{0.36, 0.26, 0.19}.Mul(grain)
	out := max(x-64, 63-x) // from the middle, since the bay is symmetrical
	window := y >= 28 && y < 80
	switch {
	case out >= 60 || y < 5 || y >= 123 || y >= 80 && y < 86:
		return beam
	case window && out < 19 && (out >= 16 || out < 1 || y < 31 || y >= 77 || y/2 == 26):
		return grey(0.95)
	case window && out < 19:
		return vec{0.17, 0.24, 0.34}.Mul(1.5 - float32(y+x-64)/110)
	case window && out < 34 && y%6 == 3:
		return vec{0.2, 0.3, 0.27}
	case window && out < 34:
		return vec{0.29, 0.44, 0.38}.Mul(grain)
	case y >= 86 && max(out-(146-y), 146-y-out) < 4:
		return beam
	}
	return grey(0.96 + 0.02*noise.White(2, x, y) + 0.015*noise.White(3, x/5, y/4) - 0.14*noise.Clamp(float32(18-y)/14))
}

func masonryColour(x, y int) vec {
	course := y / 8
	x = (x + course*7 + int(noise.Hash(4, course, 0)%4)) % 64
	if y%8 == 7 || x%16 == 15 {
		return grey(0.68 + 0.04*noise.White(5, x, y))
	}
	warmth := 0.02 * noise.White(6, x/16, course)
	return vec{1 + warmth, 1, 1 - warmth}.Mul(0.92 + 0.07*noise.White(7, x/16, course) + 0.035*noise.White(8, x, y) - 0.008*float32(y%8))
}

func tiledColour(x, y int) vec {
	course := y / 8
	x = (x + course%2*4) % 64
	shade := 0.88 + 0.09*noise.White(9, x/8, course) + 0.02*noise.White(10, x, y)
	if x%8 == 0 {
		shade -= 0.14
	}
	return grey(shade * (0.68 + 0.36*noise.Clamp(float32(y%8)/4)))
}

func plankedColour(x, y int) vec {
	if x%8 == 0 {
		return grey(0.66)
	}
	return grey(0.89 + 0.06*noise.White(11, x/8, 0) + 0.05*noise.White(12, x, (y+x*5)%64/16))
}

// foliageColour is overlapping clumps of leaves, each lit at its top.
func foliageColour(x, y int) vec {
	const clump, clumps = 8, 8
	nearest, shade := float32(clump*clump), float32(0)
	for n := range 9 {
		i, j := x/clump+n%3-1, y/clump+n/3-1
		bits := noise.Hash(13, i&(clumps-1), j&(clumps-1))
		dx, dy := float32(x-i*clump-int(bits%clump)), float32(y-j*clump-int(bits>>8%clump))
		if distance := noise.Length(dx, dy); distance < nearest {
			nearest, shade = distance, 0.84+float32(bits>>16%16)/110-0.022*dy-0.02*distance
		}
	}
	shade += 0.06 * noise.White(14, x, y)
	return vec{shade * (0.6 + 0.45*shade), shade, shade * 0.95}
}
