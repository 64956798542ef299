package tiles

import (
	"image"
	"math"
	"slices"

	"github.com/overland-engine/overland/caches"
)

// lattice is where a node's samples fall among the pixels of one level.
type lattice struct {
	level         int
	columns, rows []tap
}

// snap rounds a position in pixels. Neighbouring nodes then agree exactly on the samples that they
// share, and a sample that is meant to be on a pixel is.
func snap(position float64) float64 { return math.Round(position*256) / 256 }

func pixelsAcross(level int) int { return blockSide << level }

func tapsAt(places []float64, level int) []tap {
	taps, across := make([]tap, len(places)), float64(pixelsAcross(level))
	for i, place := range places {
		position := clamp(snap(place*across-0.5), 0, across-1)
		taps[i] = tap{int(position), int(math.Ceil(position)), float32(position - math.Floor(position))}
	}
	return taps
}

// runs splits the taps from first up to end wherever they start to read other blocks.
func runs(taps []tap, first, end int) (starts []int) {
	blocks := func(i int) [2]int { return [2]int{taps[i].first / blockSide, taps[i].second / blockSide} }
	for i := first; i < end; i++ {
		if i == first || blocks(i) != blocks(i-1) {
			starts = append(starts, i)
		}
	}
	return append(starts, end)
}

// patches splits a rectangle of samples into those that each read the same blocks throughout.
func (t *lattice) patches(samples image.Rectangle) (patches []image.Rectangle) {
	columns, rows := runs(t.columns, samples.Min.X, samples.Max.X), runs(t.rows, samples.Min.Y, samples.Max.Y)
	for j := range len(rows) - 1 {
		for i := range len(columns) - 1 {
			patches = append(patches, image.Rect(columns[i], rows[j], columns[i+1], rows[j+1]))
		}
	}
	return patches
}

// pixels returns what a rectangle of samples reads.
func (t *lattice) pixels(samples image.Rectangle) image.Rectangle {
	return image.Rect(t.columns[samples.Min.X].first, t.rows[samples.Min.Y].first,
		t.columns[samples.Max.X-1].second+1, t.rows[samples.Max.Y-1].second+1)
}

// blocks returns those that some rectangles of samples read.
func (t *lattice) blocks(samples ...image.Rectangle) (keys []caches.TileKey) {
	for _, each := range samples {
		area := t.pixels(each)
		west, north := area.Min.X/blockSide, area.Min.Y/blockSide
		keys = append(keys, tileRange{t.level, west, north, (area.Max.X - 1) / blockSide, (area.Max.Y - 1) / blockSide}.keys(math.MaxInt)...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
