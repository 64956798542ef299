package mesh

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/overland-engine/overland/assets"
)

// Colour is sRGB with straight alpha.
type Colour = [4]uint8

// Ring is one circle of a lathe's profile.
type Ring struct {
	Radius, Y float32
	// Colour is that of the ring and of those above it that have none.
	Colour Colour
}

// Lathe turns a profile, listed from the bottom up, about the y axis of a frame. It is shaded as if round.
func Lathe(part *assets.Part, frame mgl32.Mat4, sides int, profile ...Ring) {
	var colour Colour
	normals := frame.Mat3().Inv().Transpose()
	for i, ring := range profile {
		if ring.Colour != (Colour{}) {
			colour = ring.Colour
		}
		below, above := profile[max(i-1, 0)], profile[min(i+1, len(profile)-1)]
		first := uint32(len(part.Vertices))
		for side := range uint32(sides) {
			sin, cos := math.Sincos(2 * math.Pi * (float64(side) + 0.5) / float64(sides))
			out := mgl32.Vec3{float32(sin), 0, float32(cos)}
			normal := out.Mul(above.Y - below.Y).Add(mgl32.Vec3{0, below.Radius - above.Radius, 0})
			part.Vertices = append(part.Vertices, assets.Vertex{
				Position: mgl32.TransformCoordinate(out.Mul(ring.Radius).Add(mgl32.Vec3{0, ring.Y, 0}), frame),
				Normal:   normals.Mul3x1(normal).Normalize(),
				Color:    colour,
			})
			here, next, down := first+side, first+(side+1)%uint32(sides), uint32(sides)
			if i > 0 && below.Radius > 0 {
				part.Indices = append(part.Indices, here-down, next-down, next)
			}
			if i > 0 && ring.Radius > 0 {
				part.Indices = append(part.Indices, here-down, next, here)
			}
		}
	}
}

// Ball adds an ellipsoid with a middle and three radii.
func Ball(part *assets.Part, colour Colour, middle, radii mgl32.Vec3) {
	frame := mgl32.Translate3D(middle.Elem()).Mul4(mgl32.Scale3D(radii.Elem()))
	Lathe(part, frame, 8, Ring{0, -1, colour}, Ring{Radius: 0.65, Y: -0.76}, Ring{Radius: 1, Y: -0.2}, Ring{Radius: 0.95, Y: 0.35}, Ring{Radius: 0.58, Y: 0.82}, Ring{Y: 1})
}

// Rod adds a thin bar between two points.
func Rod(part *assets.Part, colour Colour, from, to mgl32.Vec3, radius float32) {
	run := to.Sub(from)
	frame := mgl32.Translate3D(from.Elem()).Mul4(mgl32.QuatBetweenVectors(mgl32.Vec3{0, 1, 0}, run).Mat4())
	Lathe(part, frame, 4, Ring{radius, 0, colour}, Ring{Radius: radius, Y: run.Len()})
}

// Sheet adds a flat convex polygon that is seen from both sides. Both are lit as the side from which
// its corners run anticlockwise, as thin cloth is.
func Sheet(part *assets.Part, colour Colour, corners ...mgl32.Vec3) {
	first, normal := uint32(len(part.Vertices)), corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Normalize()
	for i, corner := range corners {
		part.Vertices = append(part.Vertices, assets.Vertex{Position: corner, Normal: normal, Color: colour})
		if last := first + uint32(i); i >= 2 {
			part.Indices = append(part.Indices, first, last-1, last, first, last, last-1)
		}
	}
}

// Model returns a model of one part, which shares its vertices.
func Model(part assets.Part) *assets.Model {
	return &assets.Model{Levels: []assets.Level{{Parts: []assets.Part{part}}}}
}

// Box returns a part that is a box, to which more may be added.
func Box(colour Colour, box assets.Box) assets.Part {
	part := assets.BoxPart(box)
	for i := range part.Vertices {
		part.Vertices[i].Color = colour
	}
	return part
}
