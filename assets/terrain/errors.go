package terrain

import (
	"math"

	"github.com/overland-engine/overland/assets"
)

const (
	// An error that floods land or drains water moves a gentle shore many times as far.
	shoreWeight = 40
	// edgeOfGround is an error that no distance hides, so that the edge is followed cell by cell.
	edgeOfGround = 1e30
)

// meshError is the upper half of a float32 of metres. These compare as their numbers do.
type meshError uint16

func (e meshError) metres() float32 { return math.Float32frombits(uint32(e) << 16) }

// measurer finds, at the middle of each hypotenuse, the worst error left by not halving there.
type measurer struct {
	assets.Grid
	water  float32
	errors []meshError
}

// measure works from the smallest triangles up. Each error includes those of the smaller triangles
// on both sides of its hypotenuse, so that neighbours are halved together and leave no crack.
func measure(info *assets.Info, grid assets.Grid) []meshError {
	m := measurer{grid, -math.MaxFloat32, make([]meshError, len(grid.Samples))}
	if info.HasWater {
		m.water = float32(info.WaterLevel)
	}
	n, stride := m.Cells, m.Stride
	for half := 1; half < n; half *= 2 {
		for row := 0; row <= n; row += half {
			first, along := half, half
			if row/half%2 == 1 {
				first, along = 0, half*stride
			}
			for column := first; column <= n; column += 2 * half {
				m.deviate(row*stride+column, along)
				if q := half / 2; q > 0 {
					m.inherit(column, row, [4][2]int{{-q, -q}, {q, -q}, {-q, q}, {q, q}})
				}
			}
		}
		for row := half; row < n; row += 2 * half {
			for column := half; column < n; column += 2 * half {
				diagonal := half*stride + half
				if (column^row)&(2*half) != 0 {
					diagonal = half*stride - half
				}
				m.deviate(row*stride+column, diagonal)
				m.inherit(column, row, [4][2]int{{-half, 0}, {half, 0}, {0, -half}, {0, half}})
			}
		}
	}
	return m.errors
}

// deviate records how far a sample is from the line between those at offset on either side of it.
func (m *measurer) deviate(at, offset int) {
	a, middle, b := m.Samples[at-offset], m.Samples[at], m.Samples[at+offset]
	between := (a + b) / 2
	metres := math.Float32frombits(math.Float32bits(between-middle) &^ (1 << 31))
	switch {
	case isNaN(a) && isNaN(middle) && isNaN(b):
		metres = 0
	case isNaN(metres):
		metres = edgeOfGround
	case between < m.water != (middle < m.water):
		metres *= shoreWeight
	}
	m.errors[at] = meshError((math.Float32bits(metres) + math.MaxUint16) >> 16)
}

func (m *measurer) inherit(column, row int, children [4][2]int) {
	worst := &m.errors[row*m.Stride+column]
	for _, child := range children {
		if i, j := column+child[0], row+child[1]; uint(i) <= uint(m.Cells) && uint(j) <= uint(m.Cells) {
			*worst = max(*worst, m.errors[j*m.Stride+i])
		}
	}
}
