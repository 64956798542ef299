package render

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/systems"
)

// From above there are no skirts, so patches overlap by this many pixels instead.
const overlap = 1.0 / 32

// projectPatch adds a patch's triangles and skirts, and returns the top of what it may cover. The box
// holds them both.
func (r *Renderer) projectPatch(view *systems.View, patch *systems.Patch, box *assets.Box, drops [4]float32) (top float32) {
	p, t, at := &r.projector, &r.terrain, view.Camera.Eye
	rect := r.engine.Info().TileRect(patch.Key)
	if !p.perspective {
		rect = rect.Padded(overlap / p.focal)
	}
	size := rect.Width()
	t.basis = p.basisOf(mgl64.Vec3{at[0], 0, at[2]}, mgl64.Diag3(mgl64.Vec3{size, 1, size}))
	eye := terrain.Eye{
		X: (at[0] - rect.MinX) / size, Z: (at[2] - rect.MinZ) / size, Morph: patch.Morph,
		Above:     float32(max(at[1]-box.Max[1], box.Min[1]-at[1], 0) / size),
		Tolerance: float32(view.ErrorPixels * size / view.Camera.Focal),
		Limits:    p.limitsOn(&t.basis, float32(box.Min[1]), float32(box.Max[1])),
	}
	if !p.perspective { // a pixel is the same size all over, as if from far away
		const far = 1e3
		eye.Above, eye.Tolerance = far, float32(view.ErrorPixels/view.Camera.Focal/far)
	}
	t.mesher.Mesh(patch.Chunk, &eye)

	p.fixed, p.twoSided, p.out = r.entryFor(patch), false, &t.batch
	first := len(t.vertices)
	t.projectVertices(p)
	t.addTriangles(p)
	facing := [4]bool{terrain.West: eye.X < 0, terrain.East: eye.X > 1, terrain.North: eye.Z < 0, terrain.South: eye.Z > 1}
	for side, drop := range drops {
		if drop > 0 && facing[side] {
			t.hangSkirt(p, t.mesher.Edge(patch.Chunk, terrain.Side(side)), drop, &eye)
		}
	}
	top = math.MaxFloat32
	for i := range t.vertices[first:] {
		if y := t.vertices[first+i].DstY; y < top {
			top = y
		}
	}
	return top
}

// limitsOn returns the sides of the picture as lines on the map, for ground between two heights.
func (p *projector) limitsOn(b *basis, low, high float32) (limits [4][3]float32) {
	for i := range limits {
		axis, sign, half := i/2, float32(2*(i&1)-1), [2]float32{p.halfWidth, p.halfHeight}[i/2]+1
		perDepth, fixed := half, float32(0)
		if !p.perspective {
			perDepth, fixed = 0, half
		}
		inside := func(v *[3]float32) float32 { return sign*v[axis] + perDepth*v[2] }
		limits[i] = [3]float32{inside(&b.x), inside(&b.z), inside(&b.origin) + fixed + max(low*inside(&b.y), high*inside(&b.y))}
	}
	return limits
}

// projectVertices is the projector's own work for vertices that have nothing but a position. Most
// of a frame's are such, and this takes half the time.
func (t *terrainPass) projectVertices(p *projector) {
	vertices := t.mesher.Vertices
	t.screen = slices.Grow(t.screen[:0], len(vertices))[:len(vertices)]
	var c corner
	for i := range t.screen {
		v := &vertices[i]
		t.basis.place(&c, v.X, v.Y, v.Z)
		p.divide(&t.screen[i], &c)
	}
}

// addTriangles keeps the triangles' order, which is all that hides one behind another.
func (t *terrainPass) addTriangles(p *projector) {
	screen, triangles, kept := t.screen, t.mesher.Triangles, 0
	for _, triangle := range triangles {
		a, b, c := &screen[triangle[0]], &screen[triangle[1]], &screen[triangle[2]]
		if mustClip(a, b, c) {
			t.emit(p, triangles[:kept])
			kept = 0
			corners := p.begin(p.out, 3)
			for i, number := range triangle {
				corners[i] = corner{}
				v := &t.mesher.Vertices[number]
				t.basis.place(&corners[i], v.X, v.Y, v.Z)
			}
			p.clip(0, 1, 2)
			continue
		}
		// About half are kept, in no pattern, so a jump would often be mispredicted.
		triangles[kept] = triangle
		kept += coversCentre(a, b, c) & facesEye(a, b, c)
	}
	t.emit(p, triangles[:kept])
}

func (t *terrainPass) emit(p *projector, triangles [][3]uint16) {
	first, screen := len(t.indices), t.screen
	t.indices = slices.Grow(t.indices, 3*len(triangles))[:first+3*len(triangles)]
	vertices, count := slices.Grow(t.vertices, len(screen)+1), uint32(len(t.vertices))
	vertices = vertices[:cap(vertices)]
	indices := t.indices[first:]
	for i := range triangles {
		for j, number := range &triangles[i] {
			s := &screen[number]
			if s.number == 0 {
				v := &vertices[count]
				v.DstX, v.DstY, v.SrcX, v.SrcY, v.Custom2, v.Custom3 = s.x, s.y, p.fixed[0], p.fixed[1], s.perW, s.depth
				count++
				s.number = count
			}
			indices[3*i+j] = s.number - 1
		}
	}
	t.vertices = vertices[:count]
}
