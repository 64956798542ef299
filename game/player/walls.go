package player

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/systems"
)

// outOfWalls pushes a position sideways until the body, from its knees up, touches nothing. That
// slides it along a wall. It reports false where the body would not fit.
func (b *Body) outOfWalls(at mgl64.Vec3) (_ mgl64.Vec3, fits bool) {
	const tries, touching = 4, Radius - 1e-3
	for range tries {
		gap, away := b.nearestWall(at)
		if gap >= touching {
			return at, true
		}
		if gap > 0 {
			at = at.Add(away.Mul(Radius/gap - 1))
		}
	}
	// A body that a building has appeared around may still work its way out.
	now, _ := b.nearestWall(b.Position)
	gap, _ := b.nearestWall(at)
	return at, gap >= min(now, touching)
}

// nearestWall returns how far the body's axis would be from a wall, and the way from that wall to it.
func (b *Body) nearestWall(at mgl64.Vec3) (gap float64, away mgl64.Vec3) {
	least := math.Inf(1)
	for i := range b.obstacles {
		outline, count := slice(&b.obstacles[i], at[1]+stepHeight, at[1]+Height)
		for corner := range count {
			start := outline[corner]
			edge, offset := outline[(corner+1)%count].Sub(start), at.Sub(start)
			edge[1], offset[1] = 0, 0
			if length := edge.LenSqr(); length > 0 {
				offset = offset.Sub(edge.Mul(mgl64.Clamp(offset.Dot(edge)/length, 0, 1)))
			}
			if offset.LenSqr() < least {
				least, away = offset.LenSqr(), offset
			}
		}
	}
	return math.Sqrt(least), away
}

// slice returns the outline of the part of a triangle that is between two heights.
func slice(triangle *systems.Triangle, low, high float64) (outline [6]mgl64.Vec3, count int) {
	for i, from := range triangle {
		to := triangle[(i+1)%3]
		if max(from[1], to[1]) < low || min(from[1], to[1]) > high {
			continue
		}
		outline[count], outline[count+1] = from, to
		if rise := to[1] - from[1]; rise != 0 {
			for end, point := range [...]mgl64.Vec3{from, to} {
				outline[count+end] = from.Add(to.Sub(from).Mul((mgl64.Clamp(point[1], low, high) - from[1]) / rise))
			}
		}
		count += 2
	}
	return outline, count
}
