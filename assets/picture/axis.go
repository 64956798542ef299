package picture

import (
	"math"

	"github.com/overland-engine/overland/assets"
)

// slip is how far, in pixels, rounding may have moved a position that is meant to be whole.
const slip = 1e-6

// allowedShrink spares an image of 1025 pixels, over 1024 cells, a level four times the size.
const allowedShrink = 0.99

// axis maps the columns, or the rows, of one level to those of the raster.
type axis struct {
	// start and length are where the raster lies, in the level's pixels.
	start, length float64
	// pixels is the raster's own count.
	pixels int
	// startsLate and endsEarly say that the world's data goes on beyond that end of the raster.
	startsLate, endsEarly bool
}

// footprint is the run of the raster's pixels that make one of a level's, and their shares.
type footprint struct {
	first   int
	weights []float32
}

// keepsDetail reports whether the level is fine enough for the raster. One whose pixels are the
// raster's size but out of step with them is not: every pixel would be a blend of two.
func (a axis) keepsDetail() bool {
	const inStep = 0.1 // pixels
	outOfStep := math.Abs(a.length-float64(a.pixels)) < inStep && math.Abs(a.start-math.Round(a.start)) > inStep
	return a.length >= allowedShrink*float64(a.pixels) && !outOfStep
}

// doubles reports the level below one that is half a pixel out of step, as an image on the terrain's
// own grid is. Each of the raster's pixels is then copied to two, so that none changes its colour.
func (a axis) doubles() bool {
	const nearly = 1e-3
	return math.Abs(a.length-2*float64(a.pixels)) < nearly && math.Abs(math.Remainder(a.start-1, 2)) < nearly
}

// covers reports whether any of count pixels from first lies on the raster.
func (a axis) covers(first, count int) bool {
	return float64(first) < a.start+a.length-slip && float64(first+count) > a.start+slip
}

// footprints returns those of count pixels from first. Pixels beyond the raster repeat its edge.
//
// Each averages the raster over a box of its own size, or of one of the raster's pixels if that is
// larger. So shrinking takes the mean, enlarging is bilinear, and equal sizes copy.
func (a axis) footprints(first, count int) []footprint {
	scale := float64(a.pixels) / a.length
	half := max(scale, 1) / 2
	if a.doubles() {
		half = scale / 2
	}
	least, most := math.Floor(a.start+slip), math.Ceil(a.start+a.length-slip)-1
	all := make([]footprint, count)
	for i := range all {
		centre := (max(least, min(float64(first+i), most)) + 0.5 - a.start) * scale
		from := min(max(centre-half, 0), float64(a.pixels)-0.5)
		to := max(min(centre+half, float64(a.pixels)), 0.5)
		all[i] = average(from, to)
	}
	return all
}

// coverOf returns the share of each pixel along a tile that shows the raster.
func (a axis) coverOf(tile int) (shares [assets.ImageSide]float32) {
	for i := range shares {
		from := float64(tile*assets.TileCells + i - 1)
		to := from + 1
		if a.startsLate {
			from = max(from, a.start)
		}
		if a.endsEarly {
			to = min(to, a.start+a.length)
		}
		shares[i] = float32(max(to-from, 0))
	}
	return shares
}

func average(from, to float64) footprint {
	f := footprint{first: int(from + slip)}
	end := int(math.Ceil(to - slip))
	if end <= f.first+1 {
		f.weights = []float32{1}
		return f
	}
	f.weights = make([]float32, end-f.first)
	for i := range f.weights {
		pixel := float64(f.first + i)
		f.weights[i] = float32((min(pixel+1, to) - max(pixel, from)) / (to - from))
	}
	return f
}

func (f footprint) end() int { return f.first + len(f.weights) }
