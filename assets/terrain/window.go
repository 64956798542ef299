package terrain

import (
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// window is the square that a node covers in an ancestor's grid, in that grid's cells.
type window struct {
	column, row, cells float64
}

func windowOf(key, ancestor caches.TileKey, ancestorCells int) window {
	column, row, share := key.Within(ancestor)
	cells := float64(ancestorCells)
	return window{column * cells, row * cells, share * cells}
}

// resample copies the window into a grid of 2 to [Cells] cells. The first samples beyond limit take
// the heights on it, so that the mesh reaches the edge of the data at every level.
func (w window) resample(source assets.Grid, limit assets.Rect) assets.Grid {
	grid := newGrid(int(max(2, min(w.cells, Cells))))
	step := w.cells / float64(grid.Cells)
	var columns, rows [Cells + 1]float64
	for i := range grid.Stride {
		columns[i] = pullInside(w.column+float64(i)*step, step, limit.MinX, limit.MaxX)
		rows[i] = pullInside(w.row+float64(i)*step, step, limit.MinZ, limit.MaxZ)
	}
	for j, row := range rows[:grid.Stride] {
		out := grid.Samples[j*grid.Stride:]
		for i, column := range columns[:grid.Stride] {
			switch {
			case math.IsNaN(column + row):
				out[i] = float32(math.NaN())
			case step >= 1:
				out[i] = source.At(int(column), int(row))
			default:
				height, _, _ := source.Surface(column, row)
				out[i] = float32(height)
			}
		}
	}
	return grid
}

// pullInside moves a position onto the nearest sample from low to high, or returns NaN if it is a
// whole step or more outside.
func pullInside(position, step, low, high float64) float64 {
	const rounding = 1e-6
	if position <= low-step+rounding || position >= high+step-rounding {
		return math.NaN()
	}
	first, last := math.Ceil(low-rounding), math.Floor(high+rounding)
	if first > last {
		return position
	}
	return max(first, min(position, last))
}

// excess returns how far the samples that coarse skipped lie beyond the corners of their cells.
func (w window) excess(fine, coarse assets.Grid) float32 {
	step := int(w.cells) / coarse.Cells
	var most float32
	for row := range coarse.Cells {
		for column := range coarse.Cells {
			corners := rangeOf(coarse, column, row, 1)
			if corners.empty() {
				continue
			}
			all := rangeOf(fine, int(w.column)+column*step, int(w.row)+row*step, step)
			most = max(most, corners.low-all.low, all.high-corners.high)
		}
	}
	return most
}
