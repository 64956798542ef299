package heightmap

import (
	"cmp"
	"image"
	"math"
	"slices"
)

// maxEdgeSamples is the number of positions at which each edge of a tile is compared.
const maxEdgeSamples = 128

// edgeSample is a sample on a tile's border and its neighbor inside the tile.
type edgeSample struct{ outer, inner float32 }

type edge []edgeSample

// tileEdges has the first and the last edge of a tile along each axis: x, then y.
type tileEdges [2]struct{ first, last edge }

// readTileEdges ignores the last inset columns and rows of tile.
func readTileEdges(tile Raster, inset int) (edges tileEdges, err error) {
	size := getSize(tile).Sub(image.Pt(inset, inset))
	if min(size.X, size.Y) < 2 {
		return edges, nil
	}
	outerRow, innerRow := make([]float32, size.X), make([]float32, size.X)
	readHorizontalEdge := func(outer, inner int) (samples edge) {
		if err == nil {
			err = cmp.Or(tile.ReadRow(outerRow, 0, outer), tile.ReadRow(innerRow, 0, inner))
		}
		for column := 0; column < size.X; column += size.X/maxEdgeSamples + 1 {
			samples = append(samples, edgeSample{outerRow[column], innerRow[column]})
		}
		return samples
	}
	edges[1].first = readHorizontalEdge(0, 1)
	for row := 0; row < size.Y && err == nil; row += size.Y/maxEdgeSamples + 1 {
		var west, east [2]float32
		err = cmp.Or(tile.ReadRow(west[:], 0, row), tile.ReadRow(east[:], size.X-2, row))
		edges[0].first = append(edges[0].first, edgeSample{west[0], west[1]})
		edges[0].last = append(edges[0].last, edgeSample{east[1], east[0]})
	}
	edges[1].last = readHorizontalEdge(size.Y-1, size.Y-2)
	return edges, err
}

// seamStatistics sums absolute differences across the seams between tiles. On a uniform slope, gap is 0
// for tiles that share their edge and a third of span for tiles that abut.
type seamStatistics struct {
	// gap is between the two outer samples, span between the two inner ones, and step between an outer
	// sample and its inner neighbor.
	gap, span, step float64
	// slopeCount is the number of positions that add to span.
	slopeCount int
}

func (s *seamStatistics) addSeam(before, after edge) {
	getDistance := func(a, b float32) float64 { return math.Abs(float64(a) - float64(b)) }
	for i := range min(len(before), len(after)) {
		gap, span := getDistance(before[i].outer, after[i].outer), getDistance(before[i].inner, after[i].inner)
		if math.IsNaN(gap + span) {
			continue
		}
		s.gap += gap
		s.span += span
		s.step += (getDistance(before[i].outer, before[i].inner) + getDistance(after[i].outer, after[i].inner)) / 2
		if span > 0 {
			s.slopeCount++
		}
	}
}

// isContinuous reports whether the terrain is about as smooth across the seams as beside them.
func (s seamStatistics) isContinuous() bool { return s.gap <= 4*s.step }

// isClearlyBetter reports whether s is continuous, with under half of the gap of other.
func (s seamStatistics) isClearlyBetter(other seamStatistics) bool {
	return s.isContinuous() && s.gap < other.gap/2
}

// findRepeatedColumns returns the number of columns, from 2 to half of a tile's width, that the right
// tile of every pair repeats from the left one. It returns 0 if there is no such number.
func findRepeatedColumns(pairs [][2]Raster) (int, error) {
	var isRuledOut []bool
	for _, pair := range pairs {
		size := getSize(pair[0])
		left, right := make([]float32, size.X), make([]float32, min(getSize(pair[1]).X, size.X))
		if isRuledOut == nil {
			isRuledOut = make([]bool, size.X/2+1)
		}
		for row := 0; row < size.Y; row += size.Y/8 + 1 {
			if err := cmp.Or(pair[0].ReadRow(left, 0, row), pair[1].ReadRow(right, 0, row)); err != nil {
				return 0, err
			}
			for count := range isRuledOut {
				isRuledOut[count] = isRuledOut[count] || count < 2 || count > len(right) || !slices.Equal(left[size.X-count:], right[:count])
			}
		}
	}
	return max(slices.Index(isRuledOut, false), 0), nil
}
