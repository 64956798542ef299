package reduce

import "math"

// leastAlignment is the cosine of the most that a collapse may turn a face.
const leastAlignment = 0.2

// tryCollapse moves the shapes as the collapse would, and puts them back unless every check passes.
func (s *simplifier) tryCollapse(e *edge) {
	if len(s.liveFaces(e.from)) > mostFacesMoved {
		return
	}
	s.moved, s.removed, s.before = s.moved[:0], s.removed[:0], s.before[:0]
	upright := s.moveFaces(e.from, e) && (e.meeting == s.points[e.to].at || s.moveFaces(e.to, e))
	if upright && s.keepsPatterns(e) && s.coversProbes() {
		s.commit(e)
		return
	}
	for i, f := range s.moved {
		s.shapes[f] = s.before[i]
	}
	for _, f := range s.removed {
		s.faces[f].gone = false
	}
}

// moveFaces takes one end of the edge to the meeting place, and reports false if a face turns over.
func (s *simplifier) moveFaces(end int32, e *edge) bool {
	for _, f := range s.points[end].faces {
		face, shape := &s.faces[f], &s.shapes[f]
		if face.gone {
			continue
		}
		if face.cornerAt(e.from+e.to-end) != none {
			face.gone = true
			s.removed = append(s.removed, f)
			continue
		}
		s.moved, s.before = append(s.moved, f), append(s.before, *shape)
		was := shape.normal()
		*[...]*vector{&shape.a, &shape.b, &shape.c}[face.cornerAt(end)] = e.meeting
		if now := shape.normal(); was.dot(now) <= leastAlignment*math.Sqrt(was.squared()*now.squared()) || now.squared() < 1e-8*was.squared() {
			return false
		}
	}
	return true
}

// movedCorner returns which corner of a moved face is on the edge, and what it will hold. Where the
// face continues one that the edge borders, its attributes slide along the edge. Elsewhere they stay,
// so a face never picks up the texture or the colour from across a seam.
func (s *simplifier) movedCorner(f *face, e *edge) (int, corner) {
	end, other := e.from, e.to
	if f.cornerAt(end) == none {
		end, other = other, end
	}
	index := f.cornerAt(end)
	own := f.corners[index]
	for _, r := range s.removed {
		beside := &s.faces[r]
		near, far := &beside.corners[beside.cornerAt(end)], &beside.corners[beside.cornerAt(other)]
		if beside.part != f.part || near.paint != own.paint {
			continue
		}
		along := s.points[other].at.sub(s.points[end].at)
		share := lesser(greater(e.meeting.sub(s.points[end].at).dot(along)/along.squared(), 0), 1)
		own.paint = near.towards(far.paint, share)
		if own.normal == near.normal && near.normal != far.normal {
			own.normal = toVector(near.normal).towards(toVector(far.normal), share).unit().array()
		}
		break
	}
	return index, own
}

func (p paint) towards(o paint, share float64) paint {
	uv := p.place().towards(o.place(), share).array()
	p.uv = [2]float32(uv[:])
	for c := range p.colour {
		p.colour[c] = uint8(float64(p.colour[c])*(1-share) + float64(o.colour[c])*share + 0.5)
	}
	return p
}

// keepsPatterns reports false if a texture's detail would slide by much more than the tolerance.
func (s *simplifier) keepsPatterns(e *edge) bool {
	for i, f := range s.moved {
		if face := &s.faces[f]; face.patterned {
			_, moved := s.movedCorner(face, e)
			uvs := face.uvs()
			whole, offset := uvs.normal().z, moved.place().sub(uvs.a)
			was := s.before[i].at(offset.cross(uvs.c.sub(uvs.a)).z/whole, uvs.b.sub(uvs.a).cross(offset).z/whole)
			if whole != 0 && was.sub(e.meeting).length() > 2*s.tolerance {
				return false
			}
		}
	}
	return true
}

func (s *simplifier) commit(e *edge) {
	from, to := &s.points[e.from], &s.points[e.to]
	for _, f := range s.moved {
		face := &s.faces[f]
		index, moved := s.movedCorner(face, e)
		if face.points[index] == e.from {
			to.faces = append(to.faces, f)
		}
		face.points[index], face.corners[index] = e.to, moved
		for _, p := range face.points {
			s.points[p].wake = 0
		}
	}
	s.rehomeProbes()
	s.live -= len(s.removed)
	to.quadric.add(&from.quadric)
	to.at, to.changed, to.wake = e.meeting, s.round, 0
	from.faces, from.changed = nil, s.round
	if s.live <= joinFaces {
		s.dropDoubles(e.to)
	}
}
