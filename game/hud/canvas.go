package hud

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/systems"
)

// Point is a place or a size on a canvas: rightwards, then downwards.
type Point = mgl64.Vec2

// Margin is the space that panels leave at the edge of the screen, in points.
const Margin = 10

// Canvas draws on the screen in points. A point is a whole number of pixels, so that text is crisp,
// and is chosen so that a screen of 640×360 pixels or more has at least that many points.
type Canvas struct {
	// Size is that of the screen, and Unit the pixels for each point.
	Size Point
	Unit float64

	screen *ebiten.Image
	// origin is the screen's top left pixel, which a sub-image does not have at 0, 0.
	origin Point
	// sight is the camera of the picture underneath, if there is one yet.
	sight    systems.Camera
	hasSight bool
	vertices []ebiten.Vertex
	indices  []uint32
	glyphs   glyphs
	phrase   Phrase
}

func (c *Canvas) begin(g *game.Game) {
	bounds := g.Screen().Bounds()
	c.screen, c.origin = g.Screen(), Point{float64(bounds.Min.X), float64(bounds.Min.Y)}
	c.sight, c.hasSight = g.Sight()
	c.fit(float64(bounds.Dx()), float64(bounds.Dy()), g.Scale())
}

func (c *Canvas) fit(width, height, scale float64) {
	c.Unit = max(1, min(math.Round(max(scale, height/640)), math.Floor(width/640), math.Floor(height/360)))
	c.Size = Point{width, height}.Mul(1 / c.Unit)
}

// Flush draws what has been gathered. Call it before drawing on the screen by other means.
func (c *Canvas) Flush() { c.drawFrom(c.glyphs.sheet(), &ebiten.DrawTrianglesOptions{}) }

func (c *Canvas) drawFrom(source *ebiten.Image, options *ebiten.DrawTrianglesOptions) {
	if len(c.indices) > 0 {
		c.screen.DrawTriangles32(c.vertices, c.indices, source, options)
	}
	c.vertices, c.indices = c.vertices[:0], c.indices[:0]
}

// corner adds a vertex that shows a pixel of the source, and returns its index.
func (c *Canvas) corner(at, source Point, colour Colour) uint32 {
	channel := func(shift int) float32 { return float32(colour>>shift&0xff) / 255 }
	c.vertices = append(c.vertices, ebiten.Vertex{
		DstX: float32(c.origin[0] + at[0]*c.Unit), DstY: float32(c.origin[1] + at[1]*c.Unit), SrcX: float32(source[0]), SrcY: float32(source[1]),
		ColorR: channel(24), ColorG: channel(16), ColorB: channel(8), ColorA: channel(0),
	})
	return uint32(len(c.vertices) - 1)
}

func (c *Canvas) join(a, b, d, e uint32) { c.indices = append(c.indices, a, b, d, a, d, e) }

// quad maps a rectangle of the source onto one of the canvas.
func (c *Canvas) quad(at, size, source, sourceSize Point, colour Colour) {
	part := func(x, y float64) uint32 {
		return c.corner(at.Add(Point{x * size[0], y * size[1]}), source.Add(Point{x * sourceSize[0], y * sourceSize[1]}), colour)
	}
	c.join(part(0, 0), part(1, 0), part(1, 1), part(0, 1))
}

// Picture fills a convex outline with part of an image. Source says which pixel of the image goes
// at each point; beyond its edges nothing is drawn.
func (c *Canvas) Picture(picture *ebiten.Image, outline []Point, source func(Point) Point) {
	c.Flush()
	for i, at := range outline {
		if last := c.corner(at, source(at), 0xffffffff); i >= 2 {
			c.indices = append(c.indices, 0, last-1, last)
		}
	}
	c.drawFrom(picture, &ebiten.DrawTrianglesOptions{Filter: ebiten.FilterLinear, Address: ebiten.AddressClampToZero, DisableMipmaps: true})
}
