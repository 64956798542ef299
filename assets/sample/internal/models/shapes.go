package models

import "math"

// panel adds an upright rectangle that faces +z.
func (b *builder) panel(f finish, left, right, bottom, top, z float32) {
	b.face(f, vec{left, bottom, z}, vec{right, bottom, z}, vec{right, top, z}, vec{left, top, z})
}

// deck adds a level rectangle about the origin that faces up.
func (b *builder) deck(f finish, width, depth, y float32) {
	x, z := width/2, depth/2
	b.face(f, vec{-x, y, z}, vec{x, y, z}, vec{x, y, -z}, vec{-x, y, -z})
}

// ceiling adds a level rectangle about the origin that faces down.
func (b *builder) ceiling(f finish, width, depth, y float32) { b.deck(f, -width, depth, y) }

// walls adds the four sides of a box about the origin.
func (b *builder) walls(f finish, width, depth, bottom, top float32) {
	b.eachSide(width, depth, func(_ int, length float32) { b.panel(f, -length/2, length/2, bottom, top, 0) })
}

// block adds a box with no bottom, given the middle of its foot and its size.
func (b *builder) block(f finish, foot, size vec) {
	b.at(foot, 0, func() {
		b.walls(f, size[0], size[2], 0, size[1])
		b.deck(f, size[0], size[2], size[1])
	})
}

// ring is one circle of a lathe's profile.
type ring struct{ radius, y, shade float32 }

// lathe turns a profile, listed from the bottom up, about the y axis. It is shaded as if round.
func (b *builder) lathe(f finish, sides int, profile ...ring) {
	perMetre := 1 / surfaces[f.surface].metres
	for i, upper := range profile[1:] {
		lower := profile[i]
		rise, inward := upper.y-lower.y, lower.radius-upper.radius
		slant := float32(math.Hypot(float64(rise), float64(inward)))
		repeats := max(1, float32(math.Round(float64(2*math.Pi*max(lower.radius, upper.radius)*perMetre))))
		at := func(r ring, side, v float32) corner {
			turn := side / float32(sides)
			x, z := circle(turn)
			radius := polygonRadius(r.radius, sides)
			c := corner{vec{x * radius, r.y, z * radius}, vec{x * rise, inward, z * rise}, [2]float32{turn * repeats, v}, r.shade}
			if b.shape != nil {
				b.shape(&c)
			}
			return c
		}
		foot := -lower.y * perMetre
		head := foot - slant*perMetre
		for side := range sides {
			switch s := float32(side); {
			case upper.radius == 0:
				b.fan(f, at(lower, s, foot), at(lower, s+1, foot), at(upper, s+0.5, head))
			case lower.radius == 0:
				b.fan(f, at(lower, s+0.5, foot), at(upper, s+1, head), at(upper, s, head))
			default:
				b.fan(f, at(lower, s, foot), at(lower, s+1, foot), at(upper, s+1, head), at(upper, s, head))
			}
		}
	}
}

// polygonRadius is that of a polygon with about a circle's area. One through the circle would lie
// wholly inside it.
func polygonRadius(radius float32, sides int) float32 {
	return radius * (1 + 2.4/float32(sides*sides))
}

// cone adds a pointed cap, closed beneath at full detail.
func (b *builder) cone(f finish, sides int, radius, bottom, top float32) {
	profile := []ring{{0, bottom, 0.55}, {radius, bottom, 0.8}, {0, top, 1}}
	b.lathe(f, sides, byDetail(b, profile, profile[1:])...)
}

// circle returns the point a fraction of a turn anticlockwise from +z.
func circle(turn float32) (x, z float32) {
	sin, cos := math.Sincos(2 * math.Pi * float64(turn))
	return float32(sin), float32(cos)
}
