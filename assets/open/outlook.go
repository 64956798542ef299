package open

import (
	"math"

	"github.com/overland-engine/overland/assets"
)

// bearings is the number of directions that are looked in, and spread how many to each side are in view.
const bearings, spread = 24, 2

// scenery judges views on a world's root tile. Places are its columns and rows.
type scenery struct {
	root *assets.HeightTile
	// spacing is the metres between samples, and sea the water's level, or -Inf.
	spacing, sea float64
}

// outlook is a place to stand, the best way to face there, and how good the view is.
type outlook struct {
	column, row int
	yaw, merit  float64
}

// best keeps a place unless another, within some columns and rows of it, has a clearly better view.
func (s scenery) best(column, row, columns, rows int) outlook {
	const steps, clearly, worthSeeing = 8, 1.25, 0.05
	best := s.judge(column, row)
	if best.merit < worthSeeing {
		best.yaw = 0
	}
	best.merit = max(clearly*best.merit, worthSeeing)
	for j := -steps; j <= steps; j++ {
		for i := -steps; i <= steps; i++ {
			if other := s.judge(column+i*columns/steps, row+j*rows/steps); other.merit > best.merit {
				best = other
			}
		}
	}
	return best
}

// judge prefers level ground with much distant land in view.
func (s scenery) judge(column, row int) outlook {
	found, height := outlook{column: column, row: row}, s.height(column, row)
	steepest := 0.0
	for _, step := range [...][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		steepest = max(steepest, math.Abs(s.height(column+step[0], row+step[1])-height)/s.spacing)
	}
	if math.IsNaN(steepest) || height <= s.sea {
		return found
	}
	var seen [bearings]float64
	for bearing := range seen {
		seen[bearing] = s.look(column, row, 2*math.Pi*float64(bearing)/bearings)
	}
	for bearing := range seen {
		merit := 0.0
		for side := -spread; side <= spread; side++ {
			merit += seen[(bearing+side+bearings)%bearings] / (1 + 2*steepest*steepest)
		}
		if merit > found.merit {
			found.merit, found.yaw = merit, 360*float64(bearing)/bearings
		}
	}
	return found
}

// look adds up the angles that the land takes along one line of sight, each weighed by its distance.
func (s scenery) look(column, row int, yaw float64) (seen float64) {
	const lowest, highest, growth = -0.35, 0.35, 1.1
	sin, cos := math.Sincos(yaw)
	eye, horizon := s.height(column, row), lowest
	for distance := 1.0; distance < assets.TileCells; distance = max(distance+1, distance*growth) {
		height := s.height(column-int(math.Round(distance*sin)), row-int(math.Round(distance*cos)))
		if rise := min((max(height, s.sea)-eye)/(distance*s.spacing), highest); rise > horizon {
			seen, horizon = seen+(rise-horizon)*(distance-1)/assets.TileCells, rise
		}
	}
	return seen
}

func (s scenery) height(column, row int) float64 {
	if min(column, row) < 0 || max(column, row) > assets.TileCells {
		return math.NaN()
	}
	return float64(s.root.At(column, row))
}
