package land

import "github.com/overland-engine/overland/assets/sample/internal/noise"

const (
	seaFloor   = -60
	floodPlain = 4
)

// landform describes a point given in kilometres: its height in metres if it is far from a valley,
// its height if it is on a valley's floor, and a value that passes through zero along each valley.
func landform(x, z float32) (upland, floor, valley float32) {
	const middle = Size / 2000.0
	dx, dz := (x-middle)/middle, (z-middle)/middle
	fromMiddle := noise.Mix(noise.Length(dx, dz), max(noise.Abs(dx), noise.Abs(dz)), 0.55)

	x, z = x+1.5*noise.Smooth(1, x/8, z/8), z+1.5*noise.Smooth(2, x/8, z/8)
	bendX, bendZ := noise.Smooth(3, x/1.9, z/1.9), noise.Smooth(4, x/1.9, z/1.9)
	x, z = x+0.33*bendX, z+0.33*bendZ
	valley = noise.Smooth(5, x/15, z/15)

	basins := noise.Smooth(6, x/5.5, z/5.5)
	inland := middle*(0.88-fromMiddle) + 5*noise.Smooth(7, x/15, z/15) + 2*basins + 0.7*bendX
	inland = min(inland, middle*(0.98-fromMiddle)*2)
	if inland < -3 {
		return seaFloor, seaFloor, valley
	}

	ranges := noise.Smooth(8, x/19, z/19) + 0.53 - 0.55*fromMiddle
	alpine := noise.Ramp(-0.12, 0.55, ranges) * noise.Ramp(-1, 7, inland)
	hills := 0.5 + 0.38*noise.Smooth(9, x/2.6, z/2.6) + 0.15*noise.Smooth(10, x/1.1, z/1.1)
	upland = 8 + hills*hills*(150+190*noise.Ramp(-0.5, 0.1, ranges))
	if alpine > 0 {
		upland += alpine * (300 + 3300*ridges(x, z))
	}

	lake, ashore := noise.Ramp(-0.2, -0.62, basins+0.14*bendZ)*noise.Ramp(0.5, 0.05, alpine), noise.Ramp(-3, 2.2, inland)
	flood := func(height float32) float32 { return noise.Mix(seaFloor, noise.Mix(height, -22, lake), ashore) }
	return flood(upland), flood(floodPlain + 260*noise.Ramp(0.6, 1.2, alpine)), valley
}

// ridges is ridged multifractal noise from 0 to 1 (Musgrave): lesser crests grow only on the greater.
func ridges(x, z float32) float32 {
	total, size, weight, frequency := float32(0), float32(0.56), float32(1), float32(1/6.0)
	for octave := range uint32(3) {
		crest := 1 - noise.Abs(noise.Smooth(20+octave, x*frequency, z*frequency))
		crest *= crest * weight
		total += size * crest
		size, weight, frequency = size*0.5, noise.Clamp(0.15+1.4*crest), frequency*2.1
	}
	return total
}

// shapeMap returns the heights of a window of zoom 0, and the valley values of [landform]. That is
// smooth enough to be found at every other sample.
func shapeMap(w Window) (heights, valleys Grid) {
	sparse, kilometres := w.parent(), 2*Spacing(0)/1000
	uplands, floors, valleys := newGrid(sparse), newGrid(sparse), newGrid(sparse)
	for i := range valleys.Values {
		x, z := sparse.Sample(i)
		uplands.Values[i], floors.Values[i], valleys.Values[i] = landform(float32(x)*kilometres, float32(z)*kilometres)
	}
	var s Scratch
	uplands, floors, valleys, heights = s.subdivide(uplands, w), s.subdivide(floors, w), s.subdivide(valleys, w), newGrid(w)
	for i, valley := range valleys.Values {
		heights.Values[i] = noise.Mix(floors.Values[i], uplands.Values[i], noise.Ramp(0.025, 0.22, noise.Abs(valley)))
	}
	slump(&heights)
	return heights, valleys
}
