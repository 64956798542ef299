package hud

import "github.com/go-gl/mathgl/mgl64"

// Project returns where the picture shows a point of the world. It reports false for one behind the camera.
func (c *Canvas) Project(at mgl64.Vec3) (Point, bool) {
	if !c.hasSight {
		return Point{}, false
	}
	x, y, inFront := c.sight.Project(at)
	fromMiddle := Point{x - float64(c.sight.Width)/2, y - float64(c.sight.Height)/2}
	return c.Size.Mul(0.5).Add(fromMiddle.Mul(c.Size[1] / float64(c.sight.Height))), inFront
}

// LineInWorld draws a line between two points of the world, in front of everything.
func (c *Canvas) LineInWorld(from, to mgl64.Vec3, colour Colour) {
	camera := &c.sight
	// It is cut well in front of the eye, where its end is still a reasonable number of pixels away.
	cut := max(2*camera.Near, to.Sub(from).Len()/200)
	near, far := from.Sub(camera.Eye).Dot(camera.Forward), to.Sub(camera.Eye).Dot(camera.Forward)
	if near > far {
		from, to, near, far = to, from, far, near
	}
	if far <= cut {
		return
	}
	if near < cut {
		from = from.Add(to.Sub(from).Mul((cut - near) / (far - near)))
	}
	start, _ := c.Project(from)
	end, _ := c.Project(to)
	c.Line(start, end, 1.5, colour)
}
