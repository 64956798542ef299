package land

import (
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

// Spacing returns the metres between samples at a zoom.
func Spacing(zoom int) float32 { return Size / assets.TileCells / float32(int(1)<<zoom) }

// Window is a rectangle of the samples of one zoom. Sample 0,0 is the world's north-west corner.
type Window struct {
	Zoom, X, Z, Width, Depth int
}

// Covering returns the least window whose samples surround a rectangle.
func Covering(zoom int, r assets.Rect) Window {
	index := func(metres float64) int { return int(math.Floor(metres / float64(Spacing(zoom)))) }
	x, z := index(r.MinX), index(r.MinZ)
	return Window{zoom, x, z, index(r.MaxX) - x + 2, index(r.MaxZ) - z + 2}
}

// Sample returns the column and row of the window's ith sample.
func (w Window) Sample(i int) (x, z int) { return w.X + i%w.Width, w.Z + i/w.Width }

// Rect returns the rectangle that the window's samples span.
func (w Window) Rect() assets.Rect {
	s := float64(Spacing(w.Zoom))
	return assets.Rect{
		MinX: float64(w.X) * s, MaxX: float64(w.X+w.Width-1) * s,
		MinZ: float64(w.Z) * s, MaxZ: float64(w.Z+w.Depth-1) * s,
	}
}

// Near returns the part of the window that surrounds a rectangle. It may be empty.
func (w Window) Near(r assets.Rect) Window {
	c := Covering(w.Zoom, r)
	x, z := max(w.X, c.X), max(w.Z, c.Z)
	width, depth := min(w.X+w.Width, c.X+c.Width)-x, min(w.Z+w.Depth, c.Z+c.Depth)-z
	if width <= 0 || depth <= 0 {
		return Window{Zoom: w.Zoom}
	}
	return Window{w.Zoom, x, z, width, depth}
}

// Padded returns the window with more samples on every side.
func (w Window) Padded(samples int) Window {
	return Window{w.Zoom, w.X - samples, w.Z - samples, w.Width + 2*samples, w.Depth + 2*samples}
}

// Grid holds a value for each sample of a window, row by row.
type Grid struct {
	Window
	Values []float32
}

func newGrid(w Window) Grid { return Grid{w, make([]float32, w.Width*w.Depth)} }

// Row returns the values of row z from column x on.
func (g *Grid) Row(x, z int) []float32 {
	start := (z - g.Z) * g.Width
	return g.Values[start+x-g.X : start+g.Width]
}

// At returns the value of one sample.
func (g *Grid) At(x, z int) float32 { return g.Values[(z-g.Z)*g.Width+x-g.X] }

// Gradient returns the rise for each metre east and south at a sample that is not on the edge.
func (g *Grid) Gradient(x, z int) (east, south float32) {
	perMetre := 0.5 / Spacing(g.Zoom)
	return (g.At(x+1, z) - g.At(x-1, z)) * perMetre, (g.At(x, z+1) - g.At(x, z-1)) * perMetre
}

// Interpolate returns the value at a point in metres, which must lie within the window.
func (g *Grid) Interpolate(x, z float64) float64 {
	perMetre := 1 / Spacing(g.Zoom)
	i, u := noise.Split(float32(x) * perMetre)
	j, v := noise.Split(float32(z) * perMetre)
	north, south := g.Row(i, j), g.Row(i, j+1)
	return float64(noise.Mix(noise.Mix(north[0], north[1], u), noise.Mix(south[0], south[1], u), v))
}

// Scratch lends the memory for grids. Its zero value is ready for one goroutine to use.
type Scratch struct {
	values []float32
	// used counts the values lent since the last Reset, which may be more than there are.
	used int
	// Yielder, if set, is called between the parts of the work that uses the scratch.
	Yielder func()
}

// Reset takes back every grid that was lent, and forgets the Yielder.
func (s *Scratch) Reset() {
	if s.used > len(s.values) {
		s.values = make([]float32, s.used)
	}
	s.used, s.Yielder = 0, nil
}

// Yield marks a place where long work may pause. Lending a grid is one.
func (s *Scratch) Yield() {
	if s.Yielder != nil {
		s.Yielder()
	}
}

// YieldAt yields at one row in 32.
func (s *Scratch) YieldAt(row int) {
	if row%32 == 0 {
		s.Yield()
	}
}

// Grid lends a grid whose values are arbitrary.
func (s *Scratch) Grid(w Window) Grid {
	s.Yield()
	count := w.Width * w.Depth
	if s.used += count; s.used > len(s.values) {
		return Grid{w, make([]float32, count)}
	}
	return Grid{w, s.values[s.used-count : s.used]}
}

func (s *Scratch) crop(from *Grid, w Window) Grid {
	g := s.Grid(w)
	for z := w.Z; z < w.Z+w.Depth; z++ {
		copy(g.Row(w.X, z), from.Row(w.X, z))
	}
	return g
}
