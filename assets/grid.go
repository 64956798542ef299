package assets

// Grid is a square of height samples, one more along each side than it has cells. Each cell is two
// triangles, and their diagonals alternate like a chessboard. NaN means that there is no ground.
type Grid struct {
	Samples []float32
	// Stride is the distance in Samples from one row to the next.
	Stride, Cells int
}

// At returns one sample.
func (g Grid) At(column, row int) float32 { return g.Samples[row*g.Stride+column] }

// Surface returns the height at a fractional column and row, and its rise for each column and row.
func (g Grid) Surface(column, row float64) (height, perColumn, perRow float64) {
	i, j := max(0, min(int(column), g.Cells-1)), max(0, min(int(row), g.Cells-1))
	u, v := column-float64(i), row-float64(j)
	nw, ne := float64(g.At(i, j)), float64(g.At(i+1, j))
	sw, se := float64(g.At(i, j+1)), float64(g.At(i+1, j+1))
	switch falling := (i+j)&1 == 0; {
	case falling && u >= v:
		return weigh(nw, 1-u) + weigh(ne, u-v) + weigh(se, v), ne - nw, se - ne
	case falling:
		return weigh(nw, 1-v) + weigh(sw, v-u) + weigh(se, u), se - sw, sw - nw
	case u+v <= 1:
		return weigh(nw, 1-u-v) + weigh(ne, u) + weigh(sw, v), ne - nw, sw - nw
	default:
		return weigh(se, u+v-1) + weigh(ne, 1-v) + weigh(sw, 1-u), se - sw, se - ne
	}
}

// weigh keeps a corner with no ground from spoiling a point on the opposite edge.
func weigh(height, weight float64) float64 {
	if weight < 1e-9 {
		return 0
	}
	return height * weight
}
