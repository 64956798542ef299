package assets

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Ray is a half-line. Distances along it are in lengths of Direction.
type Ray struct {
	Origin, Direction mgl64.Vec3
}

// At returns the point at a distance along the ray.
func (r *Ray) At(distance float64) mgl64.Vec3 { return r.Origin.Add(r.Direction.Mul(distance)) }

// MeetsBox reports whether the ray touches the box within limit.
func (r *Ray) MeetsBox(box *Box, limit float64) bool {
	enter := 0.0
	for axis := range 3 {
		low, high := box.Min[axis]-r.Origin[axis], box.Max[axis]-r.Origin[axis]
		switch d := r.Direction[axis]; {
		case !(low <= high):
			return false
		case d == 0:
			if low > 0 || high < 0 {
				return false
			}
		case d > 0:
			enter, limit = max(enter, low/d), min(limit, high/d)
		default:
			enter, limit = max(enter, high/d), min(limit, low/d)
		}
	}
	return enter <= limit+1e-9
}

// MeetTriangle returns the distance at which the ray meets either side of a triangle, or infinity.
// The method is Möller and Trumbore's.
func (r *Ray) MeetTriangle(a, b, c mgl64.Vec3) float64 {
	const edge = 1e-9 // so that no ray slips between two triangles
	ab, ac, from := b.Sub(a), c.Sub(a), r.Origin.Sub(a)
	p, q := r.Direction.Cross(ac), from.Cross(ab)
	scale := 1 / ab.Dot(p)
	u, v, distance := from.Dot(p)*scale, r.Direction.Dot(q)*scale, ac.Dot(q)*scale
	if u >= -edge && v >= -edge && u+v <= 1+edge && distance >= 0 {
		return distance
	}
	return math.Inf(1)
}
