package beacons

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/game/mesh"
)

const (
	tongues = 7
	// Embers spiral this many metres up, to show the updraft.
	embers, emberRise = 70, 110
	emberCorners      = 4
)

// fire is a mesh of tongues of flame and rising embers, whose vertices are moved each tick.
type fire struct {
	part   assets.Part
	hearth float32
	// rest has the tongues' vertices as they were built. Those of the embers follow them in the part.
	rest []assets.Vertex
}

func newFire(hearth float32) *fire {
	f := &fire{hearth: hearth}
	white, yellow, orange, red := mesh.Colour{255, 250, 200, 255}, mesh.Colour{255, 214, 70, 255}, mesh.Colour{255, 138, 26, 255}, mesh.Colour{232, 56, 20, 255}
	for i := range tongues {
		frame := mgl32.Translate3D(0, hearth, 0).Mul4(mgl32.Scale3D(1.15, 5.6, 1.15))
		if i > 0 {
			frame = mgl32.HomogRotate3DY(2 * math.Pi * float32(i) / (tongues - 1)).Mul4(mgl32.Translate3D(0.95, hearth, 0)).Mul4(mgl32.Scale3D(0.7, 2.4+0.7*float32(i%3), 0.7))
		}
		mesh.Lathe(&f.part, frame, 5, mesh.Ring{Radius: 0.7, Colour: white}, mesh.Ring{Radius: 1, Y: 0.2, Colour: yellow},
			mesh.Ring{Radius: 0.65, Y: 0.48, Colour: orange}, mesh.Ring{Radius: 0.28, Y: 0.74}, mesh.Ring{Y: 1, Colour: red})
	}
	f.rest = slices.Clone(f.part.Vertices)
	for i := range embers {
		mesh.Sheet(&f.part, [...]mesh.Colour{yellow, orange, white}[i%3], mgl32.Vec3{1}, mgl32.Vec3{0, 1}, mgl32.Vec3{-1}, mgl32.Vec3{0, -1})
	}
	f.flicker(0)
	return f
}

func (f *fire) flicker(seconds float64) {
	wave := func(angle float64) float32 { return float32(math.Sin(angle)) }
	for i := range f.rest {
		at := mgl32.Vec3(f.rest[i].Position)
		up, tongue := at[1]-f.hearth, float64(i*tongues/len(f.rest))
		phase := 7*seconds + 2.3*tongue - 1.2*float64(up)
		f.part.Vertices[i].Position = at.Add(mgl32.Vec3{0.1 * wave(phase), 0.13*wave(9*seconds+4*tongue) + 0.06*wave(23*seconds+tongue), 0.1 * wave(1.3*phase+1)}.Mul(up))
	}
	for i := range embers {
		_, age := math.Modf(seconds/9 + float64(i)/embers)
		angle := 2.4*float64(i) + 9*age
		out := mgl32.Vec3{wave(angle), 0, wave(angle + math.Pi/2)}
		middle := out.Mul(float32(0.8 + 11*age)).Add(mgl32.Vec3{0, f.hearth + 1 + emberRise*float32(age*(0.2+0.8*age)), 0})
		size := float32((0.08 + 0.6*age) * min(5*(1-age), 1))
		for corner, offset := range [emberCorners]mgl32.Vec3{out, {0, 2, 0}, out.Mul(-1), {0, -2, 0}} {
			f.part.Vertices[len(f.rest)+emberCorners*i+corner].Position = middle.Add(offset.Mul(size))
		}
	}
}
