package reduce

import "math"

// vector is a struct, unlike mathgl's arrays, so that the compiler keeps it in registers.
type vector struct{ x, y, z float64 }

func toVector(v [3]float32) vector { return vector{float64(v[0]), float64(v[1]), float64(v[2])} }

func (a vector) array() [3]float32 { return [3]float32{float32(a.x), float32(a.y), float32(a.z)} }

func (a vector) add(b vector) vector    { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector) sub(b vector) vector    { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vector) scale(k float64) vector { return vector{a.x * k, a.y * k, a.z * k} }
func (a vector) dot(b vector) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vector) squared() float64       { return a.dot(a) }
func (a vector) length() float64        { return math.Sqrt(a.dot(a)) }

func (a vector) cross(b vector) vector {
	return vector{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// unit leaves the zero vector as it is.
func (a vector) unit() vector { return a.scale(1 / (a.length() + 1e-300)) }

func (a vector) towards(b vector, share float64) vector { return a.add(b.sub(a).scale(share)) }

// triangle is three positions, anticlockwise from the front.
type triangle struct{ a, b, c vector }

// normal is twice as long as the triangle's area.
func (t *triangle) normal() vector { return t.b.sub(t.a).cross(t.c.sub(t.a)) }

func (t *triangle) centre() vector { return t.a.add(t.b).add(t.c).scale(1.0 / 3) }

func (t *triangle) at(u, v float64) vector {
	return t.a.add(t.b.sub(t.a).scale(u)).add(t.c.sub(t.a).scale(v))
}

// within reports whether p is no farther from the triangle than the root of reachSquared.
func (t *triangle) within(p vector, reachSquared float64) bool {
	ab, ac, ap := t.b.sub(t.a), t.c.sub(t.a), p.sub(t.a)
	normal := ab.cross(ac)
	height, whole := ap.dot(normal), normal.squared()
	if height*height > reachSquared*whole {
		return false
	}
	across := ap.cross(normal)
	u, v := -across.dot(ac), across.dot(ab)
	if u > 0 && v > 0 && u+v < whole {
		return true
	}
	return v <= 0 && fromSegment(ap, ab) <= reachSquared ||
		u <= 0 && fromSegment(ap, ac) <= reachSquared ||
		u+v >= whole && fromSegment(ap.sub(ab), ac.sub(ab)) <= reachSquared
}

// fromSegment returns the squared distance of p from the segment between the origin and end.
func fromSegment(p, end vector) float64 {
	along, whole := p.dot(end), end.squared()
	switch {
	case along <= 0:
		return p.squared()
	case along >= whole:
		return p.sub(end).squared()
	}
	return p.squared() - along*along/whole
}
