package reduce

const (
	// Shells are joined once there are no more than joinFaces. Until then the gaps are too small to see.
	joinFaces = 400
	// joinReach is how many tolerances apart two points may be joined.
	joinReach = 1.0
)

// gatherJoins lists collapses between points that are near each other but share no edge. A roof
// that is joined to its walls follows them as they shrink, and no sky opens between the two.
func (s *simplifier) gatherJoins() {
	if s.live > joinFaces {
		return
	}
	var inUse []int32
	s.attempt++
	for _, f := range s.current.faces {
		for _, p := range s.faces[f].points {
			if !s.faces[f].gone && s.points[p].found != s.attempt {
				s.points[p].found = s.attempt
				inUse = append(inUse, p)
			}
		}
	}
	reach := joinReach * s.tolerance
	for i, from := range inUse {
		s.attempt++
		for _, f := range s.liveFaces(from) {
			for _, neighbour := range s.faces[f].points {
				s.points[neighbour].found = s.attempt
			}
		}
		for _, to := range inUse[:i] {
			if other := &s.points[to]; other.found != s.attempt && other.at.sub(s.points[from].at).squared() < reach*reach {
				s.propose(from, to)
			}
		}
	}
}

// dropDoubles removes faces at a point that joining has laid on top of one another, since they would
// flicker. The larger patch gives the colour.
func (s *simplifier) dropDoubles(p int32) {
	faces := s.liveFaces(p)
	for i, f := range faces {
		for _, other := range faces[:i] {
			kept, dropped := &s.faces[other], &s.faces[f]
			if s.patches[kept.patch].area < s.patches[dropped.patch].area {
				kept, dropped = dropped, kept
			}
			if !kept.gone && !dropped.gone && kept.from(p) == dropped.from(p) && s.hides(kept, dropped) {
				dropped.gone = true
				s.live--
				s.handOverProbes(dropped, kept)
			}
		}
	}
}

// from returns the two points that follow p around the face.
func (f *face) from(p int32) [2]int32 {
	c := f.cornerAt(p)
	return [2]int32{f.points[(c+1)%3], f.points[(c+2)%3]}
}

func (s *simplifier) hides(front, behind *face) bool {
	a, b := s.material(front), s.material(behind)
	return a == b || a.AlphaCutoff == 0 && (a.TwoSided || !b.TwoSided)
}
