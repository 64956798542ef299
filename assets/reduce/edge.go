package reduce

import (
	"math"
	"slices"
)

const (
	// meanShare is the most of the tolerance that a collapse's mean distance may be. Above it the
	// probes would nearly always refuse, and they cost far more to ask.
	meanShare = 0.4
	// mostFacesMoved keeps the hub of a huge fan still, so that no collapse is slow.
	mostFacesMoved = 64
)

// edge is a collapse that might be made: from is merged into to, and both go to the meeting place.
type edge struct {
	from, to int32
	meeting  vector
}

// collapseEdges makes one pass, cheapest first, in which each point changes at most once. It stops
// short of leaving fewer faces than fewest.
func (s *simplifier) collapseEdges(fewest int) {
	s.round++
	s.gatherEdges()
	s.gatherJoins()
	slices.Sort(s.order)
	for _, key := range s.order {
		if s.live <= fewest+1 {
			break
		}
		e := &s.edges[uint32(key)]
		if s.points[e.from].changed != s.round && s.points[e.to].changed != s.round {
			s.tryCollapse(e)
		}
	}
	// Boxes that are out of date only miss a face now and then, so they are not fitted every pass.
	if s.live < len(s.current.faces)*3/4 {
		s.current.faces = slices.DeleteFunc(s.current.faces, func(f int32) bool { return s.faces[f].gone })
		s.current.fit(s.shapes)
	}
}

// gatherEdges lists the edges that are cheap enough for the tolerance.
func (s *simplifier) gatherEdges() {
	s.edges, s.order = s.edges[:0], s.order[:0]
	limit := s.costLimit()
	for i := range s.points {
		p, from := &s.points[i], int32(i)
		if p.wake > limit {
			continue
		}
		p.wake = math.Inf(1)
		s.attempt++
		for _, f := range s.liveFaces(from) {
			for _, to := range s.faces[f].points {
				if to <= from || s.points[to].found == s.attempt {
					continue
				}
				s.points[to].found = s.attempt
				p.wake = lesser(p.wake, s.propose(from, to))
			}
		}
	}
}

func (s *simplifier) costLimit() float64 { return s.tolerance * s.tolerance * meanShare * meanShare }

// propose lists a collapse if it is cheap enough, and returns its cost.
func (s *simplifier) propose(from, to int32) float64 {
	e, cost := s.plan(from, to)
	if cost <= s.costLimit() {
		s.order = append(s.order, uint64(math.Float32bits(float32(greater(cost, 0))))<<32|uint64(len(s.edges)))
		s.edges = append(s.edges, e)
	}
	return cost
}

// plan chooses where an edge's ends should meet. It prefers one of them, which keeps walls upright
// and disturbs fewer faces.
func (s *simplifier) plan(from, to int32) (edge, float64) {
	a, b := &s.points[from], &s.points[to]
	both := a.quadric
	both.add(&b.quadric)
	cost, reverse := both.cost(b.at), both.cost(a.at)
	if len(a.faces) > mostFacesMoved || reverse < cost && len(b.faces) <= mostFacesMoved {
		from, to, a, b, cost = to, from, b, a, reverse
	}
	if len(b.faces) <= mostFacesMoved {
		best := s.bounds.clamp(both.best(a.at.towards(b.at, 0.5)))
		if bestCost := both.cost(best); bestCost < 0.8*cost-1e-12 {
			return edge{from, to, best}, bestCost
		}
	}
	// On a flat every edge is free. Taking the short ones first keeps the triangles even.
	return edge{from, to, b.at}, cost + 1e-9*a.at.sub(b.at).squared()
}

func (b *box) clamp(p vector) vector {
	return vector{
		lesser(greater(p.x, b.low.x), b.high.x),
		lesser(greater(p.y, b.low.y), b.high.y),
		lesser(greater(p.z, b.low.z), b.high.z),
	}
}
