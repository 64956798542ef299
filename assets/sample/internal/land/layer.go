package land

import "github.com/overland-engine/overland/assets/sample/internal/noise"

// Layer is a quantity that varies over the island: a coarse map, with noise added at each zoom.
type Layer struct {
	Map  Grid
	seed uint32
	// octaves is the size of the noise that each zoom adds.
	octaves [ImageryZoom + 1]float32
}

// Grid returns the layer's values over a window.
func (l *Layer) Grid(s *Scratch, w Window) Grid {
	if w.Zoom == 0 {
		return s.crop(&l.Map, w)
	}
	g := s.subdivide(l.Grid(s, w.parent()), w)
	if size := l.octaves[w.Zoom]; size != 0 {
		seed := l.seed + uint32(w.Zoom)
		for z := w.Z; z < w.Z+w.Depth; z++ {
			row := g.Row(w.X, z)
			for i := range row {
				row[i] += size * noise.White(seed, w.X+i, z)
			}
		}
	}
	return g
}
