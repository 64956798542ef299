package wow

import (
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/adt"
)

// newGrid returns a grid with no ground.
func newGrid(cells int) assets.Grid {
	grid := assets.Grid{Samples: make([]float32, (cells+1)*(cells+1)), Stride: cells + 1, Cells: cells}
	removeGround(grid.Samples)
	return grid
}

func removeGround(samples []float32) {
	for i := range samples {
		samples[i] = float32(math.NaN())
	}
}

// fineGrid returns a tile's ground at twice its cells. With the middle of each side on the line
// between its corners, the grid's alternating diagonals make exactly the four triangles of a cell.
// A sample has ground if any cell that touches it has, and the cell to its south-east has the last word.
func fineGrid(tile *adt.Tile, withHoles bool) assets.Grid {
	grid := newGrid(2 * adt.TileCells)
	for at, chunk := range tile.All() {
		for row := range adt.ChunkCells {
			for column := range adt.ChunkCells {
				if withHoles && chunk.Hole(column, row) {
					continue
				}
				nw, ne := chunk.Corner(column, row), chunk.Corner(column+1, row)
				sw, se := chunk.Corner(column, row+1), chunk.Corner(column+1, row+1)
				cell := grid.Samples[2*((at.Y*adt.ChunkCells+row)*grid.Stride+at.X*adt.ChunkCells+column):]
				*(*[3]float32)(cell) = [3]float32{nw, (nw + ne) / 2, ne}
				*(*[3]float32)(cell[grid.Stride:]) = [3]float32{(nw + sw) / 2, chunk.Centre(column, row), (ne + se) / 2}
				*(*[3]float32)(cell[2*grid.Stride:]) = [3]float32{sw, (sw + se) / 2, se}
			}
		}
	}
	return grid
}

// resample returns the grid with another power of two of cells.
func resample(grid assets.Grid, cells int) assets.Grid {
	if cells == grid.Cells {
		return grid
	}
	other, step := newGrid(cells), float64(grid.Cells)/float64(cells)
	for row := range other.Stride {
		for column := range other.Stride {
			height, _, _ := grid.Surface(float64(column)*step, float64(row)*step)
			other.Samples[row*other.Stride+column] = float32(height)
		}
	}
	return other
}

// deviation returns how far a grid strays from a coarser one. The fine triangles nest in the coarse
// ones, so the most is at a sample.
func deviation(fine, coarse assets.Grid) (most float32) {
	for i, height := range resample(coarse, fine.Cells).Samples {
		if gap := float32(math.Abs(float64(height - fine.Samples[i]))); gap > most {
			most = gap
		}
	}
	return most
}

// span is a range of heights.
type span struct{ Low, High float32 }

func emptySpan() span { return span{math.MaxFloat32, -math.MaxFloat32} }

// including skips NaN, for which comparisons are false.
func (s span) including(heights ...float32) span {
	for _, height := range heights {
		if height < s.Low {
			s.Low = height
		}
		if height > s.High {
			s.High = height
		}
	}
	return s
}
