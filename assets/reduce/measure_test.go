package reduce_test

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
)

// facet is a triangle, for measurements that share no code with the package.
type facet struct {
	at       [3]mgl64.Vec3
	normal   mgl64.Vec3
	colour   [4]uint8
	twoSided bool
}

func facets(level assets.Level) (all []facet) {
	for _, part := range level.Parts {
		for indices := range slices.Chunk(part.Indices, 3) {
			f := facet{colour: part.Vertices[indices[0]].Color, twoSided: part.Material.TwoSided}
			for c, index := range indices {
				f.at[c] = widen(part.Vertices[index].Position)
			}
			if f.normal = f.at[1].Sub(f.at[0]).Cross(f.at[2].Sub(f.at[0])); f.normal.Len() > 1e-12 {
				f.normal = f.normal.Normalize()
				all = append(all, f)
			}
		}
	}
	return all
}

func (f *facet) under(p mgl64.Vec3) bool {
	for c, from := range f.at {
		if f.at[(c+1)%3].Sub(from).Cross(p.Sub(from)).Dot(f.normal) < -1e-12 {
			return false
		}
	}
	return true
}

func (f *facet) distance(p mgl64.Vec3) float64 {
	if f.under(p) {
		return math.Abs(p.Sub(f.at[0]).Dot(f.normal))
	}
	least := math.Inf(1)
	for c, from := range f.at {
		edge, offset := f.at[(c+1)%3].Sub(from), p.Sub(from)
		least = min(least, offset.Sub(edge.Mul(mgl64.Clamp(offset.Dot(edge)/edge.LenSqr(), 0, 1))).Len())
	}
	return least
}

// strayingSpot returns a spot on one surface that is farther than limit from the other, if any is.
func strayingSpot(from, to []facet, limit float64) (mgl64.Vec3, bool) {
	const steps = 4
	last := 0
	for _, f := range from {
		for u := range steps + 1 {
			for v := range steps + 1 - u {
				spot := f.at[0].Mul(float64(steps - u - v)).Add(f.at[1].Mul(float64(u))).Add(f.at[2].Mul(float64(v))).Mul(1.0 / steps)
				// Searching outwards from the last match keeps this quick.
				for tried := 1; to[last].distance(spot) > limit; tried++ {
					if tried > len(to) {
						return spot, true
					}
					last = (last + len(to) + tried*(2*(tried%2)-1)) % len(to)
				}
			}
		}
	}
	return mgl64.Vec3{}, false
}

// firstSeen returns the nearest facet that a ray meets from its front, or nil.
func firstSeen(all []facet, origin, direction mgl64.Vec3) (seen *facet) {
	nearest := math.Inf(1)
	for i := range all {
		f := &all[i]
		slope := direction.Dot(f.normal)
		along := f.at[0].Sub(origin).Dot(f.normal) / slope
		if (slope < 0 || f.twoSided) && along > 0 && along < nearest && f.under(origin.Add(direction.Mul(along))) {
			seen, nearest = f, along
		}
	}
	return seen
}
