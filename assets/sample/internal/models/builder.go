package models

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/overland-engine/overland/assets"
)

type vec = mgl32.Vec3

// detail counts the levels of a model.
type detail int

const (
	full detail = iota
	reduced
	outline
	distant
)

// footing is how far walls reach below the ground, which is drawn less exactly from afar.
const footing = -3

// builder gathers the triangles of one level.
type builder struct {
	detail detail
	parts  [surfaceCount]assets.Part
	// indoors marks the triangles of each part that cannot be seen from afar.
	indoors [surfaceCount][]bool
	inside  bool
	frame   mgl32.Mat4
	// shape, if set, adjusts each corner that a lathe makes.
	shape func(*corner)
}

// within builds in a frame of reference set inside the present one.
func (b *builder) within(frame mgl32.Mat4, build func()) {
	outer := b.frame
	b.frame = outer.Mul4(frame)
	build()
	b.frame = outer
}

// at builds about another origin, turned anticlockwise by yaw degrees.
func (b *builder) at(origin vec, yaw float32, build func()) {
	b.within(mgl32.Translate3D(origin.Elem()).Mul4(mgl32.HomogRotate3DY(mgl32.DegToRad(yaw))), build)
}

// eachSide builds on each wall of a rectangle, the front first, then anticlockwise. The wall faces
// +z, and the middle of its foot is the origin.
func (b *builder) eachSide(width, depth float32, build func(side int, length float32)) {
	for side := range 4 {
		b.at(vec{}, 90*float32(side), func() {
			b.at(vec{0, 0, depth / 2}, 0, func() { build(side, width) })
		})
		width, depth = depth, width
	}
}

// eachCorner builds about each corner of a square.
func (b *builder) eachCorner(side float32, build func()) {
	b.eachSide(side, side, func(int, float32) { b.at(vec{side / 2, 0, 0}, 0, build) })
}

// interior builds what only the full model has, because walls hide it.
func (b *builder) interior(build func()) {
	if b.detail == full {
		b.inside = true
		build()
		b.inside = false
	}
}

// byDetail picks the value for the level being built; the last serves for all that follow it.
func byDetail[T any](b *builder, values ...T) T { return values[min(int(b.detail), len(values)-1)] }

type corner struct {
	position, normal vec
	uv               [2]float32
	shade            float32
}

// fan adds a convex polygon whose corners run anticlockwise.
func (b *builder) fan(f finish, corners ...corner) {
	part := &b.parts[f.surface]
	first := uint32(len(part.Vertices))
	for i, c := range corners {
		part.Vertices = append(part.Vertices, assets.Vertex{
			Position: b.frame.Mul4x1(c.position.Vec4(1)).Vec3(),
			Normal:   b.frame.Mul4x1(c.normal.Vec4(0)).Vec3().Normalize(),
			UV:       c.uv,
			Color:    f.shaded(c.shade),
		})
		if last := first + uint32(i); i >= 2 {
			part.Indices = append(part.Indices, first, last-1, last)
			b.indoors[f.surface] = append(b.indoors[f.surface], b.inside)
		}
	}
}

// face adds a flat convex polygon, with its texture upright and at its natural size.
func (b *builder) face(f finish, points ...vec) {
	normal := points[1].Sub(points[0]).Cross(points[2].Sub(points[0])).Normalize()
	right := vec{1, 0, 0}
	if math.Abs(float64(normal[1])) < 0.999 {
		right = vec{0, 1, 0}.Cross(normal).Normalize()
	}
	down, perMetre := right.Cross(normal), 1/surfaces[f.surface].metres
	corners := make([]corner, 0, 8)
	for _, p := range points {
		corners = append(corners, corner{p, normal, [2]float32{p.Dot(right) * perMetre, p.Dot(down) * perMetre}, 1})
	}
	b.fan(f, corners...)
}

// sheet adds a polygon that is seen from both sides.
func (b *builder) sheet(f finish, points ...vec) {
	b.face(f, points...)
	back := make([]vec, len(points))
	for i, p := range points {
		back[len(back)-1-i] = p
	}
	b.face(f, back...)
}
