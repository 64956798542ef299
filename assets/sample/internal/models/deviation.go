package models

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// triangles returns those of a level that are out of doors.
func (b *builder) triangles() []triangle {
	var all []triangle
	for s, part := range b.parts {
		for i, indoors := range b.indoors[s] {
			at := func(corner int) point { return pointOf(part.Vertices[part.Indices[3*i+corner]].Position) }
			if !indoors {
				all = append(all, newTriangle(at(0), at(1), at(2)))
			}
		}
	}
	return all
}

// deviation estimates the Hausdorff distance between what can be seen of two surfaces.
func deviation(a, b []triangle, yield func()) float32 {
	return farthest(b, a, farthest(a, b, 0, yield), yield)
}

// farthest raises worst to the greatest distance from a visible point of one surface to another.
// It tries the corners, the edges and the middle of each triangle.
func farthest(from, to []triangle, worst float32, yield func()) float32 {
	samples := [...][2]float32{{0, 0}, {1, 0}, {0, 1}, {0.5, 0}, {0, 0.5}, {0.5, 0.5}, {1.0 / 3, 1.0 / 3}}
	closest := 0 // neighbouring points are mostly close to the same triangle
	for i := range from {
		if i%64 == 0 {
			yield()
		}
		for _, uv := range samples {
			p := from[i].at(uv[0], uv[1])
			if p.y < 0 {
				continue
			}
			nearest := to[closest].distance(p)
			for j := 0; j < len(to) && nearest > worst; j++ {
				if to[j].mayBeWithin(p, nearest) {
					if distance := to[j].distance(p); distance < nearest {
						nearest, closest = distance, j
					}
				}
			}
			if nearest > worst && visible(p, from[i].normal, from) {
				worst = nearest
			}
		}
	}
	return worst
}

// visible reports whether a point on a face can be seen from the horizon or from the air.
func visible(p, normal point, surface []triangle) bool {
	const views = 12
	p = p.plus(normal.times(0.01))
	for view := range views {
		x, z := circle((float32(view) + 0.3) / views)
		sin, cos := math.Sincos(float64(mgl32.DegToRad(30) * float32(view%3)))
		towards := point{x * float32(cos), float32(sin), z * float32(cos)}
		if towards.dot(normal) > 0 && !slices.ContainsFunc(surface, func(t triangle) bool { return t.blocks(p, towards) }) {
			return true
		}
	}
	return false
}
