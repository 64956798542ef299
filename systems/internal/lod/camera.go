package lod

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
)

const (
	// A placement is drawn while its radius spans this many pixels...
	leastPlacementPixels = 2
	// ...but never from farther than this many radii, so that a large screen streams no more cells.
	farthestRadii = 256
)

// Camera is a viewer and its transform with every default filled in. Streaming and drawing use the
// same one.
type Camera struct {
	Lens                    components.Lens
	Eye, Right, Up, Forward mgl64.Vec3
	Width, Height           int
	// Focal is the pixels that a metre spans: at a distance of one metre, if there is perspective.
	Focal float64
	// Near and Far bound what is seen, in metres from the eye.
	Near, Far float64

	// A point is in view if its offset from the eye, dotted with each normal, is at least -margin.
	sides [4]struct {
		normal mgl64.Vec3
		margin float64
	}
}

// NewCamera returns the camera of viewer at a transform, in the world that info describes.
func NewCamera(info *assets.Info, viewer *components.Viewer, at components.Transform) Camera {
	c := Camera{Lens: viewer.Lens, Width: viewer.Width, Height: viewer.Height, Near: 0.1, Far: GetPositiveOrZero(viewer.Distance)}
	if c.Width <= 0 || c.Height <= 0 {
		c.Width, c.Height = 1280, 720
	}
	data := info.Extent()
	switch viewer.Lens {
	case components.NoCamera:
		c.Far = cmp.Or(c.Far, 200)
	case components.TopDown:
		top := max(info.MaxHeight, info.PlacementTop, info.WaterLevel)
		depth := top - info.MinHeight + 1000 // with room for what a game places itself
		at.Position[1], at.Pitch, at.Roll = top+depth, -90, 0
		c.Near, c.Far = 1, 3*depth
		c.Focal = 1 / cmp.Or(GetPositiveOrZero(viewer.MetresPerPixel), max(data.Width()/float64(c.Width), data.Depth()/float64(c.Height)))
	default:
		angle := mgl64.DegToRad(min(cmp.Or(GetPositiveOrZero(viewer.FieldOfView), 60), 170))
		c.Focal = float64(c.Height) / 2 / math.Tan(angle/2)
		world := data.Between(info.MinHeight, info.MaxHeight)
		c.Far = cmp.Or(c.Far, max(30e3, min(2*world.Radius(), 200e3))+3*world.Distance(at.Position))
	}
	return c.MovedTo(at)
}

// MovedTo returns the same camera in another place.
func (c Camera) MovedTo(at components.Transform) Camera {
	rotation := at.Rotation()
	c.Eye, c.Right, c.Up, c.Forward = at.Position, rotation.Col(0), rotation.Col(1), rotation.Col(2).Mul(-1)
	c.findSides()
	return c
}

// GetPositiveOrZero returns value if it is positive and finite, and otherwise 0, which selects a default.
func GetPositiveOrZero(value float64) float64 {
	if value > 0 && !math.IsInf(value, 0) {
		return value
	}
	return 0
}

func (c *Camera) findSides() {
	across := [4]mgl64.Vec3{c.Right, c.Right.Mul(-1), c.Up, c.Up.Mul(-1)}
	for i := range c.sides {
		half := float64([2]int{c.Width, c.Height}[i/2]) / 2 / c.Focal
		if c.Lens == components.TopDown {
			c.sides[i].normal, c.sides[i].margin = across[i], half
		} else {
			c.sides[i].normal = across[i].Add(c.Forward.Mul(half))
		}
	}
}

// widenFrustum extends each side of the frustum, so that it contains the frustum of any camera within
// distance metres of this one that is rotated by at most angle radians.
func (c *Camera) widenFrustum(distance, angle float64) {
	sin, cos := math.Sincos(angle)
	for i := range c.sides {
		side := &c.sides[i]
		if c.Lens == components.TopDown {
			side.margin += distance + angle*math.Hypot(float64(c.Width), float64(c.Height))/2/c.Focal
			continue
		}
		normal := side.normal.Normalize()
		forward := normal.Dot(c.Forward)
		across := normal.Sub(c.Forward.Mul(forward))
		// This unit vector lies in the side's plane and points away from the camera.
		alongSide := c.Forward.Mul(across.Len()).Sub(across.Normalize().Mul(forward))
		side.normal = normal.Mul(cos).Add(alongSide.Mul(sin))
		side.margin = distance
	}
	c.Far += distance
}

// Sees reports whether any of the box may be within the sides of the picture.
func (c *Camera) Sees(box *assets.Box) bool {
	x0, y0, z0 := box.Min[0]-c.Eye[0], box.Min[1]-c.Eye[1], box.Min[2]-c.Eye[2]
	x1, y1, z1 := box.Max[0]-c.Eye[0], box.Max[1]-c.Eye[1], box.Max[2]-c.Eye[2]
	for i := range c.sides {
		side := &c.sides[i]
		x, y, z := x1, y1, z1
		if side.normal[0] < 0 {
			x = x0
		}
		if side.normal[1] < 0 {
			y = y0
		}
		if side.normal[2] < 0 {
			z = z0
		}
		if x*side.normal[0]+y*side.normal[1]+z*side.normal[2] < -side.margin {
			return false
		}
	}
	return true
}

// PixelsPerMetre returns how large things at a distance are in the picture.
func (c *Camera) PixelsPerMetre(distance float64) float64 {
	if c.Lens == components.TopDown {
		return c.Focal
	}
	return c.Focal / max(distance, c.Near)
}

// Reach returns how far away a placement of this radius is streamed and drawn, or a negative number
// if it never is. From above, that is measured across the map.
func (c *Camera) Reach(radius float64) float64 {
	switch {
	case c.Lens == components.NoCamera:
		return c.Far
	case c.Lens != components.TopDown:
		return min(radius*min(c.Focal/leastPlacementPixels, farthestRadii), c.Far)
	case radius*c.Focal >= leastPlacementPixels:
		return math.Hypot(float64(c.Width), float64(c.Height))/2/c.Focal + radius
	}
	return math.Inf(-1)
}

// Ray returns the ray, of unit length, through a point of the picture in pixels from its top left.
func (c *Camera) Ray(x, y float64) assets.Ray {
	offset := c.Right.Mul((x - float64(c.Width)/2) / c.Focal).Add(c.Up.Mul((float64(c.Height)/2 - y) / c.Focal))
	if c.Lens == components.TopDown {
		return assets.Ray{Origin: c.Eye.Add(offset), Direction: c.Forward}
	}
	return assets.Ray{Origin: c.Eye, Direction: c.Forward.Add(offset).Normalize()}
}

// Project returns where a point of the world is in the picture, in pixels from its top left. It
// reports false for one behind the near plane.
func (c *Camera) Project(point mgl64.Vec3) (x, y float64, inFront bool) {
	offset := point.Sub(c.Eye)
	depth := offset.Dot(c.Forward)
	scale := c.PixelsPerMetre(depth)
	return float64(c.Width)/2 + offset.Dot(c.Right)*scale, float64(c.Height)/2 - offset.Dot(c.Up)*scale, depth >= c.Near
}
