package reduce

import "github.com/overland-engine/overland/assets"

// keptNormal is the cosine of the most by which a corner's normal may lean from a face that has
// changed. Keeping those that are near keeps the lighting steady and the vertices shared.
const keptNormal = 0.85

// level copies the faces that remain, which lie in the order of their parts.
func (s *simplifier) level() assets.Level {
	type listed struct {
		index uint32
		next  int32
	}
	var (
		level  assets.Level
		part   *assets.Part
		source int32 = none
		// Each point heads a list of the vertices made there; those before first are another part's.
		made   = make([]listed, 1, 3*s.live+1)
		latest = make([]int32, len(s.points))
		first  int32
	)
	for f := range s.faces {
		face := &s.faces[f]
		if face.gone {
			continue
		}
		if face.part != source {
			source, first = face.part, int32(len(made))
			level.Parts = append(level.Parts, assets.Part{Material: s.model.Levels[0].Parts[source].Material})
			part = &level.Parts[len(level.Parts)-1]
		}
		for c, vertex := range s.vertices(f) {
			p := face.points[c]
			match := latest[p]
			for tries := 0; match >= first && part.Vertices[made[match].index] != vertex; tries++ {
				if match = made[match].next; tries == mostFacesMoved {
					match = 0
				}
			}
			if match < first {
				match = int32(len(made))
				made = append(made, listed{uint32(len(part.Vertices)), latest[p]})
				latest[p] = match
				part.Vertices = append(part.Vertices, vertex)
			}
			part.Indices = append(part.Indices, made[match].index)
		}
	}
	return level
}

func (s *simplifier) vertices(f int) (vertices [3]assets.Vertex) {
	face, facing := &s.faces[f], s.shapes[f].normal().unit()
	for c, corner := range face.corners {
		if s.shapes[f] != s.full[f] && toVector(corner.normal).dot(facing) < keptNormal {
			corner.normal = facing.array()
		}
		position := s.points[face.points[c]].at.scale(s.radius).add(s.centre)
		vertices[c] = assets.Vertex{Position: position.array(), Normal: corner.normal, UV: corner.uv, Color: corner.colour}
	}
	return vertices
}
