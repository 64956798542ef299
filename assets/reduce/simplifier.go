package reduce

import (
	"math"
	"slices"

	"github.com/overland-engine/overland/assets"
)

const (
	none = -1
	// weldSteps is how finely a radius of the model is divided to decide that positions coincide.
	weldSteps = 1 << 19
	// borderWeight is how much more than a face an open edge resists being moved.
	borderWeight = 2
)

// simplifier is a model being reduced, scaled to fit the unit sphere. Its faces meet at points,
// whatever their normals and materials, so no seam can open.
type simplifier struct {
	model  *assets.Model
	centre vector
	radius float64
	bounds box

	points []point
	faces  []face
	live   int
	// full and shapes hold each face as it was and as it is; each has a tree.
	full, shapes      []triangle
	fullTree, current tree
	probes            []probe
	patches           []patch

	tolerance float64
	// round counts passes and attempt counts collapses tried, to stamp what each has touched.
	round, attempt int32
	edges          []edge
	order          []uint64
	moved, removed []int32
	before         []triangle
	rehomed        []rehoming
}

type point struct {
	at      vector
	quadric quadric
	// faces may still list some that are gone.
	faces []int32
	// wake is the least cost at which one of its edges might collapse.
	wake           float64
	changed, found int32
}

type face struct {
	points  [3]int32
	corners [3]corner
	part    int32
	patch   int32
	// probes heads the list of those that the face covers.
	probes int32
	gone   bool
	// patterned says that its texture has detail, so that it matters where on the face that lies.
	patterned bool
}

// corner is a vertex without its position.
type corner struct {
	paint
	normal [3]float32
}

type paint struct {
	uv     [2]float32
	colour [4]uint8
}

func newSimplifier(m *assets.Model) *simplifier {
	bounds := m.Bounds()
	centre, half := bounds.Centre(), bounds.Max.Sub(bounds.Min).Mul(0.5)
	s := &simplifier{model: m, centre: vector{centre[0], centre[1], centre[2]}, radius: bounds.Radius()}
	if s.radius == 0 {
		return s
	}
	s.bounds.high = vector{half[0], half[1], half[2]}.scale(1 / s.radius)
	s.bounds.low = s.bounds.high.scale(-1)
	s.weld()
	s.live = len(s.faces)
	s.linkFaces()
	s.addQuadrics()
	s.findPatches()
	s.scatterProbes()
	s.shapes = slices.Clone(s.full)
	s.fullTree.faces = mortonOrder(s.full)
	s.fullTree.fit(s.full)
	s.current = tree{slices.Clone(s.fullTree.boxes), slices.Clone(s.fullTree.faces)}
	return s
}

// weld makes the points and faces, leaving out triangles that are not drawn or have no area.
func (s *simplifier) weld() {
	level := &s.model.Levels[0]
	s.faces, s.full = make([]face, 0, level.Triangles()), make([]triangle, 0, level.Triangles())
	welded := make(map[uint64]int32, level.Triangles())
	positions := make([]vector, 0, level.Triangles())
	for p := range level.Parts {
		part := &level.Parts[p]
		if part.Material.Role == assets.Collider {
			continue
		}
		pointOf := make([]int32, len(part.Vertices))
		for i := range part.Vertices {
			at := toVector(part.Vertices[i].Position).sub(s.centre).scale(1 / s.radius)
			step := func(c float64) uint64 { return uint64(math.Floor((lesser(greater(c, -1.5), 1.5)+2)*weldSteps + 0.5)) }
			key := step(at.x)<<42 | step(at.y)<<21 | step(at.z)
			index, known := welded[key]
			if !known {
				index = int32(len(positions))
				welded[key] = index
				positions = append(positions, at)
			}
			pointOf[i] = index
		}
		for indices := range slices.Chunk(part.Indices, 3) {
			f := face{part: int32(p), probes: none}
			for c, index := range indices {
				vertex := &part.Vertices[index]
				f.points[c], f.corners[c] = pointOf[index], corner{paint{vertex.UV, vertex.Color}, vertex.Normal}
			}
			shape := triangle{positions[f.points[0]], positions[f.points[1]], positions[f.points[2]]}
			if shape.normal().squared() > 0 {
				s.faces, s.full = append(s.faces, f), append(s.full, shape)
			}
		}
	}
	s.points = make([]point, len(positions))
	for i, at := range positions {
		s.points[i].at = at
	}
}

// linkFaces lists each point's faces, all in one block.
func (s *simplifier) linkFaces() {
	counts, block := make([]int32, len(s.points)), make([]int32, 3*len(s.faces))
	for f := range s.faces {
		for _, p := range s.faces[f].points {
			counts[p]++
		}
	}
	for p, count := range counts {
		s.points[p].faces, block = block[:0:count], block[count:]
	}
	for f := range s.faces {
		for _, p := range s.faces[f].points {
			s.points[p].faces = append(s.points[p].faces, int32(f))
		}
	}
}

// addQuadrics gives each point the planes of its faces, and upright ones along open edges.
func (s *simplifier) addQuadrics() {
	for f := range s.faces {
		normal := s.full[f].normal()
		plane := planeQuadric(normal.unit(), s.full[f].a, math.Sqrt(normal.length()))
		points := s.faces[f].points
		for c, p := range points {
			from, next := &s.points[p], points[(c+1)%3]
			from.quadric.add(&plane)
			if s.isBorder(p, next) {
				along := s.points[next].at.sub(from.at)
				upright := planeQuadric(along.cross(normal).unit(), from.at, borderWeight*along.length())
				from.quadric.add(&upright)
				s.points[next].quadric.add(&upright)
			}
		}
	}
}

func (s *simplifier) isBorder(a, b int32) bool {
	if len(s.points[a].faces) > len(s.points[b].faces) {
		a, b = b, a
	}
	sides := 0
	for _, f := range s.points[a].faces {
		if s.faces[f].cornerAt(b) != none {
			if sides++; sides > 1 {
				return false
			}
		}
	}
	return true
}

func (f *face) cornerAt(p int32) int {
	switch p {
	case f.points[0]:
		return 0
	case f.points[1]:
		return 1
	case f.points[2]:
		return 2
	}
	return none
}

func (s *simplifier) material(f *face) *assets.Material {
	return &s.model.Levels[0].Parts[f.part].Material
}

// liveFaces returns the faces that meet at a point, forgetting those that are gone.
func (s *simplifier) liveFaces(p int32) []int32 {
	kept := s.points[p].faces[:0]
	for _, f := range s.points[p].faces {
		if !s.faces[f].gone {
			kept = append(kept, f)
		}
	}
	s.points[p].faces = kept
	return kept
}
