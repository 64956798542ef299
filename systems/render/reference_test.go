package render_test

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/internal/testing/testworld"
)

// reference answers what each pixel should show by casting rays. It shares no code with the
// renderer or the engine: it has its own camera, transforms and intersections.
type reference struct {
	// ground is nil where only models matter.
	ground    *testworld.Source
	triangles []solidTriangle
}

type solidTriangle struct {
	corners  [3]mgl64.Vec3
	colour   colour
	twoSided bool
}

func (r *reference) add(at assets.Transform, parts []assets.Part) {
	turn := func(a, b, degrees float64) (float64, float64) {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		return a*cos - b*sin, a*sin + b*cos
	}
	for _, part := range parts {
		for first := 0; first < len(part.Indices); first += 3 {
			triangle := solidTriangle{colour: part.Vertices[part.Indices[first]].Color, twoSided: part.Material.TwoSided}
			for i := range triangle.corners {
				p := part.Vertices[part.Indices[first+i]].Point().Mul(at.Factor())
				p[0], p[1] = turn(p[0], p[1], at.Roll)
				p[1], p[2] = turn(p[1], p[2], at.Pitch)
				p[2], p[0] = turn(p[2], p[0], at.Yaw)
				triangle.corners[i] = p.Add(at.Position)
			}
			r.triangles = append(r.triangles, triangle)
		}
	}
}

// rayThrough is a pinhole camera with a vertical angle of 60°.
func rayThrough(eye, target mgl64.Vec3, x, y float64) mgl64.Vec3 {
	forward := target.Sub(eye).Normalize()
	right := forward.Cross(mgl64.Vec3{0, 1, 0}).Normalize()
	perPixel := math.Tan(math.Pi/6) / (height / 2)
	return forward.Add(right.Mul((x - width/2) * perPixel)).Add(right.Cross(forward).Mul((height/2 - y) * perPixel))
}

// colourAlong takes a direction whose length along the view is 1, so that distances are depths.
func (r *reference) colourAlong(eye, direction mgl64.Vec3) colour {
	const nearPlane = 0.1
	seen, depth := magenta, math.Inf(1)
	for _, t := range r.triangles {
		normal := t.corners[1].Sub(t.corners[0]).Cross(t.corners[2].Sub(t.corners[0]))
		d := t.corners[0].Sub(eye).Dot(normal) / direction.Dot(normal)
		if !(d >= nearPlane && d < depth) || direction.Dot(normal) > 0 && !t.twoSided {
			continue
		}
		p, inside := eye.Add(direction.Mul(d)), true
		for i, from := range t.corners {
			inside = inside && t.corners[(i+1)%3].Sub(from).Cross(p.Sub(from)).Dot(normal) >= 0
		}
		if inside {
			seen, depth = t.colour, d
		}
	}
	for d := nearPlane; r.ground != nil && d < depth; d += 0.02 + d/300 {
		p := eye.Add(direction.Mul(d))
		if inside := r.ground.Extent().Contains(p[0], p[2]); inside && p[1] <= r.ground.Height(p[0], p[2]) {
			return r.ground.Colour(0, p[0], p[2])
		} else if d > 3*r.ground.Size || direction[1] >= 0 && p[1] > r.ground.MaxHeight {
			break
		}
	}
	return seen
}

// check requires every pixel to have the colour of its ray, or of one within slack pixels of it. It
// returns how many pixels of each colour were checked with no edge near.
func (r *reference) check(s *stage, eye, target mgl64.Vec3, slack int) map[colour]int {
	s.t.Helper()
	picture := s.shoot(eye, target)
	want := image.NewRGBA(picture.Rect.Inset(-slack))
	for y := want.Rect.Min.Y; y < want.Rect.Max.Y; y++ {
		for x := want.Rect.Min.X; x < want.Rect.Max.X; x++ {
			c := r.colourAlong(eye, rayThrough(eye, target, float64(x)+0.5, float64(y)+0.5))
			copy(want.Pix[want.PixOffset(x, y):], c[:])
		}
	}
	certain := map[colour]int{}
	for y := range height {
		for x := range width {
			matched, uniform := false, true
			for i := range (2*slack + 1) * (2*slack + 1) {
				nearby := pixelAt(want, x+i%(2*slack+1)-slack, y+i/(2*slack+1)-slack)
				matched, uniform = matched || near(nearby, pixelAt(picture, x, y), 2), uniform && nearby == pixelAt(want, x, y)
			}
			if !matched {
				s.fail(picture, "from %v, pixel %d,%d is %v, and its ray meets %v", eye, x, y, pixelAt(picture, x, y), pixelAt(want, x, y))
			}
			if uniform {
				certain[pixelAt(want, x, y)]++
			}
		}
	}
	return certain
}
