package render

const (
	clipPlanes = 5
	// Each plane adds one corner to a convex polygon; rounding can make it slightly concave.
	mostCorners = 3 + 2*clipPlanes
)

// clip cuts a triangle to the near plane and the guard band, as Sutherland and Hodgman do, and adds
// what is left as a fan.
func (p *projector) clip(i, j, k uint32) {
	var buffers [2][mostCorners]corner
	polygon := append(buffers[0][:0], p.corners[i], p.corners[j], p.corners[k])
	for plane := range clipPlanes {
		if polygon = p.clipTo(plane, polygon, buffers[(plane+1)%2][:0]); len(polygon) < 3 {
			return
		}
	}

	var screen [mostCorners]onScreen
	var area float32
	for n := range polygon {
		p.divide(&screen[n], &polygon[n])
		if n >= 2 {
			a, b, c := &screen[0], &screen[n-1], &screen[n]
			area += (b.x-a.x)*(c.y-a.y) - (b.y-a.y)*(c.x-a.x)
		}
	}
	if !p.twoSided && area >= 0 {
		return
	}
	for n := range polygon {
		p.emit(&screen[n], &polygon[n])
		if n >= 2 {
			p.out.indices = append(p.out.indices, screen[0].number-1, screen[n-1].number-1, screen[n].number-1)
		}
	}
}

func (p *projector) clipTo(plane int, polygon, kept []corner) []corner {
	from := &polygon[len(polygon)-1]
	fromInside := p.inside(plane, from)
	for n := 0; n < len(polygon) && len(kept) <= mostCorners-2; n++ {
		to := &polygon[n]
		toInside := p.inside(plane, to)
		// Always measuring from the inner end gives both triangles on an edge the same point.
		if fromInside >= 0 && toInside < 0 {
			kept = append(kept, p.between(from, to, fromInside/(fromInside-toInside)))
		} else if fromInside < 0 && toInside >= 0 {
			kept = append(kept, p.between(to, from, toInside/(toInside-fromInside)))
		}
		if toInside >= 0 {
			kept = append(kept, *to)
		}
		from, fromInside = to, toInside
	}
	return kept
}

// inside is positive on the side of a plane that is kept.
func (p *projector) inside(plane int, c *corner) float64 {
	across, down := float64(guardBand*p.halfWidth*p.w(c)), float64(guardBand*p.halfHeight*p.w(c))
	switch plane {
	case 0:
		return float64(c.z) - float64(p.near)
	case 1:
		return across + float64(c.x)
	case 2:
		return across - float64(c.x)
	case 3:
		return down + float64(c.y)
	default:
		return down - float64(c.y)
	}
}

// between works in float64, because an edge may be a million times longer than the near distance.
func (p *projector) between(from, to *corner, share float64) corner {
	mix := func(a, b float32) float32 { return float32(float64(a) + (float64(b)-float64(a))*share) }
	return corner{
		x: mix(from.x, to.x), y: mix(from.y, to.y), z: max(mix(from.z, to.z), p.near),
		u: mix(from.u, to.u), v: mix(from.v, to.v),
		r: mix(from.r, to.r), g: mix(from.g, to.g), b: mix(from.b, to.b), a: mix(from.a, to.a),
	}
}
