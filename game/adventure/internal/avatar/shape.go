package avatar

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/game/mesh"
)

type vec = mgl32.Vec3

// bone is a rigid piece of the figure. Each comes after its parent, and the right after the left.
type bone int

const (
	hips bone = iota
	chest
	head
	scarf
	scarfEnd
	upperArm
	_
	forearm
	_
	thigh
	_
	shin
	_
	glider
	boneCount
)

// joint is where a bone turns, in a figure that stands on the origin and faces -z.
type joint struct {
	parent bone
	at     vec
}

// shape is the figure at rest.
type shape struct {
	part   assets.Part
	joints [boneCount]joint
	// bones has the bone of each vertex.
	bones []bone
}

var (
	skin    = mesh.Colour{240, 190, 150, 255}
	hair    = mesh.Colour{110, 62, 34, 255}
	tunic   = mesh.Colour{38, 116, 176, 255}
	linen   = mesh.Colour{244, 234, 208, 255}
	leather = mesh.Colour{104, 68, 42, 255}
	hide    = mesh.Colour{172, 124, 72, 255}
	scarlet = mesh.Colour{226, 64, 46, 255}
	straw   = mesh.Colour{232, 196, 112, 255}
	ink     = mesh.Colour{36, 30, 34, 255}
)

func newShape() *shape {
	s := new(shape)
	s.addTrunk()
	s.addHead()
	s.addLimbs(0, -1)
	s.addLimbs(1, 1)
	s.addGlider()
	return s
}

// bind gives a bone all that has been built since the last one.
func (s *shape) bind(b, parent bone, at vec) {
	s.joints[b] = joint{parent, at}
	for len(s.bones) < len(s.part.Vertices) {
		s.bones = append(s.bones, b)
	}
}

// turn adds a piece that is round about an upright axis through x, and as deep as a share of its width.
func (s *shape) turn(x, depth float32, sides int, profile ...mesh.Ring) {
	mesh.Lathe(&s.part, mgl32.Translate3D(x, 0, 0).Mul4(mgl32.Scale3D(1, 1, depth)), sides, profile...)
}

func ring(radius, y float32, colour mesh.Colour) mesh.Ring {
	return mesh.Ring{Radius: radius, Y: y, Colour: colour}
}

func (s *shape) addTrunk() {
	s.turn(0, 0.75, 10, ring(0, 0.8, tunic), ring(0.25, 0.72, tunic), ring(0.18, 0.98, tunic))
	s.turn(0, 0.75, 10, ring(0.19, 0.95, leather), ring(0.185, 1.03, leather))
	s.bind(hips, hips, vec{0, 0.9, 0})

	s.turn(0, 0.72, 10, ring(0.165, 0.98, tunic), ring(0.215, 1.26, tunic), ring(0.19, 1.38, tunic), ring(0, 1.44, tunic))
	s.turn(0, 1, 8, ring(0.1, 1.37, scarlet), ring(0.135, 1.42, scarlet), ring(0.07, 1.49, scarlet))
	mesh.Ball(&s.part, hide, vec{0, 1.17, 0.19}, vec{0.16, 0.18, 0.11})
	mesh.Ball(&s.part, linen, vec{0, 0.99, 0.21}, vec{0.21, 0.065, 0.065})
	s.bind(chest, hips, vec{0, 1, 0})

	mesh.Sheet(&s.part, scarlet, vec{0.04, 1.44, 0.08}, vec{0.03, 1.44, 0.36}, vec{0.15, 1.44, 0.36}, vec{0.13, 1.44, 0.08})
	s.bind(scarf, chest, vec{0.08, 1.44, 0.1})
	mesh.Sheet(&s.part, scarlet, vec{0.03, 1.44, 0.36}, vec{0.05, 1.44, 0.68}, vec{0.15, 1.44, 0.6}, vec{0.15, 1.44, 0.36})
	s.bind(scarfEnd, scarf, vec{0.08, 1.44, 0.36})
}

func (s *shape) addHead() {
	mesh.Ball(&s.part, skin, vec{0, 1.59, -0.01}, vec{0.13, 0.14, 0.135})
	mesh.Ball(&s.part, hair, vec{0, 1.6, 0.035}, vec{0.14, 0.135, 0.13})
	mesh.Ball(&s.part, skin, vec{0, 1.56, -0.135}, vec{0.022, 0.025, 0.03})
	for _, x := range []float32{-0.052, 0.052} {
		mesh.Ball(&s.part, ink, vec{x, 1.6, -0.126}, vec{0.015, 0.022, 0.012})
	}
	s.turn(0, 1, 12, ring(0, 1.69, hide), ring(0.28, 1.665, straw), ring(0.14, 1.71, straw))
	s.turn(0, 1, 12, ring(0.142, 1.7, scarlet), ring(0.132, 1.745, scarlet))
	s.turn(0, 1, 12, ring(0.131, 1.745, straw), ring(0.1, 1.81, straw), ring(0, 1.83, straw))
	s.bind(head, chest, vec{0, 1.46, 0})
}

func (s *shape) addLimbs(side bone, sign float32) {
	x := 0.245 * sign
	s.turn(x, 1, 6, ring(0.058, 1.08, tunic), ring(0.075, 1.32, tunic), ring(0, 1.39, tunic))
	s.bind(upperArm+side, chest, vec{x, 1.32, 0})
	s.turn(x, 1, 6, ring(0.04, 0.87, linen), ring(0.054, 1.09, linen), ring(0, 1.14, linen))
	mesh.Ball(&s.part, skin, vec{x, 0.83, 0}, vec{0.05, 0.062, 0.05})
	s.bind(forearm+side, upperArm+side, vec{x, 1.09, 0})

	x = 0.1 * sign
	s.turn(x, 1, 6, ring(0.07, 0.46, linen), ring(0.092, 0.86, linen))
	s.bind(thigh+side, hips, vec{x, 0.86, 0})
	s.turn(x, 1, 6, ring(0.058, 0.06, leather), ring(0.08, 0.37, leather), ring(0.068, 0.38, linen), ring(0.07, 0.48, linen), ring(0, 0.53, linen))
	mesh.Ball(&s.part, leather, vec{x, 0.055, -0.045}, vec{0.072, 0.062, 0.135})
	s.bind(shin+side, thigh+side, vec{x, 0.47, 0})
}

// addGlider builds it open, so that the mesh's bounds hold every pose.
func (s *shape) addGlider() {
	const panels = 9
	rib := func(i int) (front, crest, back vec) {
		across := 2*float32(i)/panels - 1
		sin, cos := math.Sincos(float64(across) * 0.95)
		middle, chord := vec{2.3 * float32(sin), 1.25 + 1.9*float32(cos), 0.35 * across * across}, 1-0.55*across*across
		return middle.Add(vec{0, -0.04, -0.75 * chord}), middle.Add(vec{0, 0.13, -0.2 * chord}), middle.Add(vec{0, -0.2, 0.8 * chord})
	}
	for i := range panels {
		cloth := [...]mesh.Colour{scarlet, linen}[i%2]
		front, crest, back := rib(i)
		nextFront, nextCrest, nextBack := rib(i + 1)
		mesh.Sheet(&s.part, cloth, front, crest, nextCrest, nextFront)
		mesh.Sheet(&s.part, cloth, crest, back, nextBack, nextCrest)
	}
	for _, i := range []int{0, 3, panels - 3, panels} {
		_, crest, _ := rib(i)
		mesh.Rod(&s.part, leather, vec{float32(math.Copysign(0.4, float64(crest[0]))), 1.78, -0.05}, crest, 0.012)
	}
	s.bind(glider, hips, vec{0, 1.2, 0.1})
}
