package land

// overshoot bounds how much repeated subdivision can magnify a grid's largest value.
const overshoot = 1.6

// parent returns the window, one zoom up, from which w is subdivided.
func (w Window) parent() Window {
	x, z := w.X>>1-1, w.Z>>1-1
	return Window{w.Zoom - 1, x, z, (w.X+w.Width-1)>>1 + 3 - x, (w.Z+w.Depth-1)>>1 + 3 - z}
}

// subdivide fills a window from its parent by the four-point scheme (Dyn, Levin and Gregory, 1987),
// which keeps the parent's samples and puts a cubic through them.
func (s *Scratch) subdivide(parent Grid, w Window) Grid {
	fine := s.Grid(w)
	wide := s.Grid(Window{X: 2 * (parent.X + 1), Z: parent.Z, Width: 2 * (parent.Width - 3), Depth: parent.Depth})
	for z := parent.Z; z < parent.Z+parent.Depth; z++ {
		in, out := parent.Row(parent.X, z), wide.Row(wide.X, z)
		a, b, c := in[0], in[1], in[2]
		for i, d := range in[3:] {
			out[2*i+1], out[2*i] = midpoint(a, b, c, d), b
			a, b, c = b, c, d
		}
	}
	for z := w.Z; z < w.Z+w.Depth; z++ {
		out := fine.Row(w.X, z)
		b := wide.Row(w.X, z>>1)[:len(out)]
		if z&1 == 0 {
			copy(out, b)
			continue
		}
		a, c, d := wide.Row(w.X, z>>1-1)[:len(out)], wide.Row(w.X, z>>1+1)[:len(out)], wide.Row(w.X, z>>1+2)[:len(out)]
		for i := range out {
			out[i] = midpoint(a[i], b[i], c[i], d[i])
		}
	}
	s.used -= len(wide.Values)
	return fine
}

func midpoint(a, b, c, d float32) float32 { return (b+c)*(9.0/16) - (a+d)*(1.0/16) }
