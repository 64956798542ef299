package reduce

import "github.com/overland-engine/overland/assets"

const (
	// A level with no more than fewTriangles is the last, and collapsing stops at fewestTriangles.
	fewTriangles, fewestTriangles = 32, 14
	// Tolerances are in radii of the model.
	firstTolerance, lastTolerance = 1.0 / 4096, 2
	toleranceGrowth               = 1.25
	// probeMargin allows for the surface between probes, which may stray farther than they do.
	probeMargin = 1.2
)

// AddLevels appends reduced levels to a valid model that has only its full one, and leaves any
// other model alone. Each level has about a third to a half of the triangles of the one before, down
// to 32 or fewer, and a greater Error: how far its surface may be from the full model's, either way,
// as measured at probes. Levels stay inside the model's bounds, and leave out the parts that only
// collide, since collisions use the full level. The same model always gives the same levels, in
// time that is nearly linear in its size.
func AddLevels(m *assets.Model) {
	if len(m.Levels) != 1 || m.Levels[0].Triangles() <= fewTriangles || m.Validate() != nil {
		return
	}
	s := newSimplifier(m)
	last := &m.Levels[0]
	for s.tolerance = firstTolerance; s.tolerance < lastTolerance && s.live > 0; {
		before, previous := s.live, last.Triangles()
		s.collapseEdges(max((previous+2)/3, fewestTriangles))
		progressing := s.live < before-before/10
		if s.live <= previous/2 && (!progressing || s.live <= previous*2/5) {
			level := s.level()
			level.Error = max(float32(s.reachOfFullModel()*probeMargin*s.radius), last.Error*1.01)
			m.Levels = append(m.Levels, level)
			if last = &m.Levels[len(m.Levels)-1]; s.live <= fewTriangles {
				return
			}
		} else if !progressing {
			s.tolerance *= toleranceGrowth
		}
	}
}
