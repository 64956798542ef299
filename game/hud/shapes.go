package hud

import "math"

// CircleSides is how many sides a circle is drawn with.
const CircleSides = 48

// Rect fills a rectangle.
func (c *Canvas) Rect(at, size Point, colour Colour) { c.quad(at, size, solid(), Point{}, colour) }

// Frame outlines a rectangle, just inside it.
func (c *Canvas) Frame(at, size Point, colour Colour) {
	c.Rect(at, Point{size[0], 1}, colour)
	c.Rect(at.Add(Point{0, size[1] - 1}), Point{size[0], 1}, colour)
	c.Rect(at.Add(Point{0, 1}), Point{1, size[1] - 2}, colour)
	c.Rect(at.Add(Point{size[0] - 1, 1}), Point{1, size[1] - 2}, colour)
}

// Polygon fills a convex outline whose corners run clockwise. Its edge fades over a pixel, which is
// much cheaper than multisampling.
func (c *Canvas) Polygon(colour Colour, outline ...Point) {
	first, count := uint32(len(c.vertices)), len(outline)
	for i, at := range outline {
		before, after := outwards(outline[(i+count-1)%count], at), outwards(at, outline[(i+1)%count])
		mitre := before.Add(after).Mul(0.5 / c.Unit / max(1+before.Dot(after), 0.2))
		inner, outer := c.corner(at.Sub(mitre), solid(), colour), c.corner(at.Add(mitre), solid(), colour.Faded(0))
		next := first + 2*uint32((i+1)%count)
		c.join(inner, outer, next+1, next)
		if i >= 2 {
			c.indices = append(c.indices, first, inner-2, inner)
		}
	}
}

func outwards(from, to Point) Point {
	run := to.Sub(from)
	return Point{run[1], -run[0]}.Mul(1 / max(run.Len(), 1e-9))
}

// Line draws a straight stroke.
func (c *Canvas) Line(from, to Point, width float64, colour Colour) {
	side := outwards(from, to).Mul(width / 2)
	c.Polygon(colour, from.Add(side), to.Add(side), to.Sub(side), from.Sub(side))
}

// Circle returns the outline of a circle.
func Circle(centre Point, radius float64) (outline [CircleSides]Point) {
	for i := range outline {
		outline[i] = centre.Add(Direction(-360 * float64(i) / CircleSides).Mul(radius))
	}
	return outline
}

// Disc fills a circle.
func (c *Canvas) Disc(centre Point, radius float64, colour Colour) {
	outline := Circle(centre, radius)
	c.Polygon(colour, outline[:]...)
}

// Ring outlines a circle.
func (c *Canvas) Ring(centre Point, radius, width float64, colour Colour) {
	outline := Circle(centre, radius)
	for i, from := range outline {
		c.Line(from, outline[(i+1)%CircleSides], width, colour)
	}
}

// Diamond fills a square that stands on a corner.
func (c *Canvas) Diamond(centre Point, radius float64, colour Colour) {
	x, y := centre.Elem()
	c.Polygon(colour, Point{x, y - radius}, Point{x + radius, y}, Point{x, y + radius}, Point{x - radius, y})
}

// Direction returns the way that a yaw faces on a map with north up.
func Direction(yaw float64) Point {
	sin, cos := math.Sincos(yaw * math.Pi / 180)
	return Point{-sin, -cos}
}
