package heightmap

import (
	"math"

	"github.com/overland-engine/overland/assets"
)

// coarseTile is how a tile above the deepest level compares with the samples under it.
type coarseTile struct {
	// stray is the greatest distance of a sample from the tile's surface.
	stray float32
	// own spans the tile's samples. Uncovered spans those that lie where it has no surface.
	own, uncovered interval
}

// overlay is one of the deepest tiles, and the part of an ancestor that lies over it.
type overlay struct {
	fine, ancestor *assets.HeightTile
	// west and north are the ancestor's first cell over the tile, and step is the side of its cells
	// in the tile's. The true place matters, since it decides which way a cell's diagonal runs.
	west, north, step int
}

// compare fills in the ancestor's part, and measures the tile's samples up to a column and row against it.
func (o *overlay) compare(columns, rows int) coarseTile {
	found := coarseTile{own: emptyInterval(), uncovered: emptyInterval()}
	cells := assets.TileCells / o.step
	for j := range cells + 1 {
		for i := range cells + 1 {
			value := o.fine.At(i*o.step, j*o.step)
			o.ancestor.Set(o.west+i, o.north+j, value)
			found.own.add(value)
		}
	}
	for j := range rows/o.step + 1 {
		for i := range columns/o.step + 1 {
			if i < cells && j < cells && o.compareWholeCell(&found, i, j) {
				continue
			}
			for row := j * o.step; row <= min((j+1)*o.step-1, rows); row++ {
				for column := i * o.step; column <= min((i+1)*o.step-1, columns); column++ {
					o.compareSample(&found, column, row)
				}
			}
		}
	}
	return found
}

func (o *overlay) compareSample(found *coarseTile, column, row int) {
	value, step := o.fine.At(column, row), float64(o.step)
	surface := o.ancestor.Interpolate(float64(o.west)+float64(column)/step, float64(o.north)+float64(row)/step)
	if math.IsNaN(surface) {
		found.uncovered.add(value)
	} else if stray := float32(math.Abs(float64(value) - surface)); stray > found.stray {
		found.stray = stray
	}
}

// compareWholeCell does what [overlay.compareSample] would for a cell, without its east and south
// edges, and many times as fast: along a row the surface is two straight lines that meet on the
// diagonal. It reports false, having done nothing, if a corner has no ground.
func (o *overlay) compareWholeCell(found *coarseTile, i, j int) bool {
	step, first := o.step, (j*o.step+1)*assets.HeightSide+i*o.step+1
	samples := o.fine.Samples[first:]
	nw, ne := float64(samples[0]), float64(samples[step])
	sw, se := float64(samples[step*assets.HeightSide]), float64(samples[step*assets.HeightSide+step])
	if math.IsNaN(nw + ne + sw + se) {
		return false
	}
	perSample := 1 / float64(step)
	before, after, diagonal, turn := (ne-nw)*perSample, (se-sw)*perSample, step, -1
	if falling := (o.west+i+o.north+j)&1 == 0; falling {
		before, after, diagonal, turn = after, before, 0, 1
	}
	worst := float64(found.stray)
	for row := range step {
		surface := nw + (sw-nw)*perSample*float64(row)
		for column, value := range samples[row*assets.HeightSide:][:step] {
			if stray := math.Abs(float64(value) - surface); stray > worst {
				worst = stray
			}
			if column < diagonal {
				surface += before
			} else {
				surface += after
			}
		}
		diagonal += turn
	}
	found.stray = float32(worst)
	return true
}
