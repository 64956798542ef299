package reduce

import "math"

// extraProbes is about how many are spread over faces too large for one at the centre to speak for.
const extraProbes = 1024

// probe is a spot on the full model. It is listed by one face, which is within the tolerance of it.
type probe struct {
	at          vector
	patch, next int32
}

// rehoming is a probe's new face, should the collapse in hand go ahead.
type rehoming struct{ probe, face int32 }

// scatterProbes puts one at each point, and at least one inside each face.
func (s *simplifier) scatterProbes() {
	s.probes = make([]probe, 0, len(s.points)+len(s.faces)+extraProbes)
	add := func(at vector, f int32) {
		s.probes = append(s.probes, probe{at, s.faces[f].patch, s.faces[f].probes})
		s.faces[f].probes = int32(len(s.probes) - 1)
	}
	var whole float64
	for _, p := range s.patches {
		whole += p.area
	}
	for f := range s.full {
		shape := &s.full[f]
		add(shape.centre(), int32(f))
		for n := range int(extraProbes * shape.normal().length() / 2 / whole) {
			// Roberts' sequence spreads any number of spots evenly over a square, here folded in half.
			_, u := math.Modf(0.5 + 0.7548776662*float64(n))
			_, v := math.Modf(0.5 + 0.5698402910*float64(n))
			if u+v > 1 {
				u, v = 1-u, 1-v
			}
			add(shape.at(u, v), int32(f))
		}
	}
	for p := range s.points {
		if faces := s.points[p].faces; len(faces) > 0 {
			add(s.points[p].at, faces[0])
		}
	}
}

// coversProbes finds a face for every probe that the collapse in hand disturbs.
func (s *simplifier) coversProbes() bool {
	s.rehomed = s.rehomed[:0]
	for _, faces := range [2][]int32{s.removed, s.moved} {
		for _, f := range faces {
			likely := f
			for p := s.faces[f].probes; p != none; p = s.probes[p].next {
				if likely = s.faceCovering(&s.probes[p], likely); likely == none {
					return false
				}
				s.rehomed = append(s.rehomed, rehoming{p, likely})
			}
		}
	}
	return true
}

// faceCovering looks beyond the faces that moved, so that a detail may sink into the wall behind it.
func (s *simplifier) faceCovering(p *probe, likely int32) int32 {
	covers := func(f int32) bool {
		return !s.faces[f].gone && s.shapes[f].within(p.at, s.tolerance*s.tolerance) && s.canStandFor(s.faces[f].patch, p.patch)
	}
	if covers(likely) {
		return likely
	}
	for _, f := range s.moved {
		if f != likely && covers(f) {
			return f
		}
	}
	return s.current.find(p.at, s.tolerance, covers)
}

func (s *simplifier) rehomeProbes() {
	for _, f := range s.moved {
		s.faces[f].probes = none
	}
	for _, r := range s.rehomed {
		s.probes[r.probe].next, s.faces[r.face].probes = s.faces[r.face].probes, r.probe
	}
}

func (s *simplifier) handOverProbes(from, to *face) {
	for from.probes != none {
		p := &s.probes[from.probes]
		from.probes, p.next, to.probes = p.next, to.probes, from.probes
	}
}

// reachOfFullModel returns a distance, no less than the tolerance, within which the faces that
// remain lie of the full model. It is greater where one bridges an arch or a courtyard.
func (s *simplifier) reachOfFullModel() float64 {
	reach := s.tolerance
	for f := range s.faces {
		if s.faces[f].gone || s.shapes[f] == s.full[f] {
			continue
		}
		shape, near := &s.shapes[f], int32(f)
		for _, spot := range [...]vector{shape.centre(), shape.at(0.5, 0), shape.at(0, 0.5), shape.at(0.5, 0.5), shape.a, shape.b, shape.c} {
			isNear := func(full int32) bool { return s.full[full].within(spot, reach*reach) }
			for !isNear(near) {
				if found := s.fullTree.find(spot, reach, isNear); found != none {
					near = found
				} else {
					reach *= 1.05
				}
			}
		}
	}
	return reach
}
