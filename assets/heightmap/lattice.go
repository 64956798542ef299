package heightmap

import (
	"fmt"
	"image"
	"math"
	"slices"
)

// MaxExactSamples is the most that a raster of oblong pixels is refined to for the sake of keeping
// every height.
const MaxExactSamples = 1 << 28

// onNode is how near, in cells, a sample must be to a node to stand on it.
const onNode = 1e-6

// lattice is a raster of oblong pixels on square cells. Along the pixels' shorter side every sample is
// a node. Along the longer, the two nodes around a sample are put on a line through it, so the surface
// passes through the sample though it lies between them. That needs samples two cells apart or more.
type lattice struct {
	Raster
	across, down axis
}

// axis lays a raster's columns, or its rows, along a lattice's.
type axis struct {
	samples int
	// stride is the cells from one sample to the next.
	stride float64
}

func withSquareCells(raster Raster) Raster {
	frame := raster.Facts().Frame
	if frame == nil {
		return raster
	}
	columns, rows := raster.Size()
	width, depth := frame.PixelMetres(rows)
	if width == depth || min(columns, rows) < 2 {
		return raster
	}
	fitted := func(cell float64) *lattice {
		// The bound keeps an absurd shape countable, for Survey to refuse.
		return &lattice{raster, axis{columns, min(width/cell, MaxSide)}, axis{rows, min(depth/cell, MaxSide)}}
	}
	plain, halved := fitted(min(width, depth)), fitted(min(width, depth)/2)
	columns, rows = halved.Size()
	if plain.exact() || max(columns, rows) > MaxSide || int64(columns)*int64(rows) > MaxExactSamples {
		return plain
	}
	return halved
}

// axesOf returns how the file's own samples lie in a raster.
func axesOf(raster Raster) (across, down axis) {
	if fitted, ok := raster.(*lattice); ok {
		return fitted.across, fitted.down
	}
	width, height := raster.Size()
	return axis{width, 1}, axis{height, 1}
}

func (l *lattice) exact() bool { return max(l.across.stride, l.down.stride) >= 2 }

func (l *lattice) Size() (width, height int) { return l.across.nodes(), l.down.nodes() }

func (l *lattice) Facts() Facts {
	facts := l.Raster.Facts()
	if !l.exact() {
		facts.Notes = append(facts.Notes, fmt.Sprintf(
			"the pixels are %.2f times as long as wide and too many to refine, so heights are interpolated along their longer side", max(l.across.stride, l.down.stride)))
	}
	return facts
}

func (l *lattice) ReadRow(values []float32, column, row int) error {
	return l.readBlock(values, 0, image.Rect(column, row, column+len(values), row+1))
}

// readBlock fills rows that are stride apart. It reads each of the raster's once, and not for each use.
func (l *lattice) readBlock(values []float32, stride int, block image.Rectangle) error {
	columns, rows := l.across.locate(block.Min.X, block.Max.X), l.down.locate(block.Min.Y, block.Max.Y)
	window := image.Rect(columns[0].nearest-1, rows[0].nearest-1, columns[len(columns)-1].nearest+2, rows[len(rows)-1].nearest+2)
	width, inside := window.Dx(), window.Intersect(image.Rect(0, 0, l.across.samples, l.down.samples))
	samples, line := slices.Repeat([]float32{noGround()}, width*window.Dy()), make([]float32, width)
	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		if err := l.Raster.ReadRow(samples[(y-window.Min.Y)*width+inside.Min.X-window.Min.X:][:inside.Dx()], inside.Min.X, y); err != nil {
			return err
		}
	}
	for y, row := range rows {
		three := samples[(row.nearest-1-window.Min.Y)*width:]
		for i := range line {
			if line[i] = three[width+i]; row.offset != 0 {
				line[i] = row.value(three[i], line[i], three[2*width+i])
			}
		}
		out := values[y*stride:][:len(columns)]
		for x, column := range columns {
			around := (*[3]float32)(line[column.nearest-1-window.Min.X:])
			if out[x] = around[1]; column.offset != 0 {
				out[x] = column.value(around[0], around[1], around[2])
			}
		}
	}
	return nil
}

// cells returns the distance from the first sample to the last.
func (a axis) cells() float64 { return float64(a.samples-1) * a.stride }

func (a axis) nodes() int { return int(min(math.Ceil(a.cells()-onNode)+1, math.MaxInt32)) }

// node is where a column or row of the lattice lies among the raster's.
type node struct {
	nearest int
	// offset is how far past the nearest sample it is, in samples.
	offset float64
	// flanks says that it is within a cell of that sample, and apart that no other sample is as near.
	flanks, apart bool
}

func (a axis) locate(first, end int) []node {
	nodes := make([]node, end-first)
	for i := range nodes {
		nearest := min(int(float64(first+i)/a.stride+0.5), a.samples-1)
		cells := float64(first+i) - float64(float64(nearest)*a.stride)
		if math.Abs(cells) < onNode {
			cells = 0
		}
		nodes[i] = node{nearest, cells / a.stride, math.Abs(cells) < 1-onNode, a.stride >= 2}
	}
	return nodes
}

// value returns the height of a node that is not on its sample, given the sample's neighbours.
func (n node) value(before, sample, after float32) float32 {
	behind, ahead := sample-before, after-sample
	rise := float64(ahead)
	if n.offset < 0 {
		rise = float64(behind)
	}
	if n.flanks && (n.apart || math.IsNaN(rise)) {
		// The gentler of the two slopes, and none at a peak, a pit or an edge, so that nothing overshoots.
		// It is the middle one of them and 0, which takes no branch that rough ground would mispredict.
		if rise = float64(max(min(behind, ahead), min(max(behind, ahead), 0))); math.IsNaN(rise) {
			rise = 0
		}
	}
	return sample + float32(rise*n.offset)
}
