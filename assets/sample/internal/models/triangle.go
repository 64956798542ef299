package models

import "math"

// point is a vector as a struct, which stays in registers where an array does not.
type point struct{ x, y, z float32 }

func pointOf(v vec) point { return point{v[0], v[1], v[2]} }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y, p.z + q.z} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y, p.z - q.z} }
func (p point) times(k float32) point { return point{p.x * k, p.y * k, p.z * k} }
func (p point) dot(q point) float32   { return p.x*q.x + p.y*q.y + p.z*q.z }
func (p point) length() float32       { return float32(math.Sqrt(float64(p.dot(p)))) }

func (p point) cross(q point) point {
	return point{p.y*q.z - p.z*q.y, p.z*q.x - p.x*q.z, p.x*q.y - p.y*q.x}
}

// triangle is a face with its unit normal and a sphere that holds it.
type triangle struct {
	corners        [3]point
	normal, middle point
	radius         float32
}

func newTriangle(a, b, c point) triangle {
	normal, middle := b.minus(a).cross(c.minus(a)), a.plus(b).plus(c).times(1.0/3)
	radius := max(a.minus(middle).length(), b.minus(middle).length(), c.minus(middle).length())
	return triangle{[3]point{a, b, c}, normal.times(1 / normal.length()), middle, radius}
}

func (t *triangle) at(u, v float32) point {
	return t.corners[0].times(1 - u - v).plus(t.corners[1].times(u)).plus(t.corners[2].times(v))
}

func (t *triangle) mayBeWithin(p point, distance float32) bool {
	offset := p.minus(t.middle)
	return offset.dot(offset) < (t.radius+distance)*(t.radius+distance)
}

func (t *triangle) distance(p point) float32 {
	nearest, over := float32(math.MaxFloat32), true
	for i, start := range &t.corners {
		edge, offset := t.corners[(i+1)%3].minus(start), p.minus(start)
		if edge.cross(offset).dot(t.normal) < 0 {
			along := min(max(offset.dot(edge)/edge.dot(edge), 0), 1)
			nearest, over = min(nearest, offset.minus(edge.times(along)).length()), false
		}
	}
	if over {
		height := p.minus(t.middle).dot(t.normal)
		return max(height, -height)
	}
	return nearest
}

// blocks reports whether a ray meets the triangle.
func (t *triangle) blocks(from, direction point) bool {
	along := t.middle.minus(from).dot(t.normal) / direction.dot(t.normal)
	hit := from.plus(direction.times(along))
	return along > 0 && t.mayBeWithin(hit, 0) && t.distance(hit) < 1e-3
}
