package topdown

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets"
)

// Point is x and z in the world, or x and y on the screen.
type Point = mgl64.Vec2

// View ties the world to a screen. None of its methods allocates.
type View struct {
	// Centre is the point of the world in the middle of the screen.
	Centre Point
	// Zoom is the screen's pixels for each pixel of the imagery. It must be positive.
	Zoom float64
	// Yaw turns the camera, in degrees anticlockwise. At 0, north is up.
	Yaw float64
	// Snap moves the picture by whole pixels of the screen, so that at a whole-number zoom it has
	// exactly the imagery's pixels, and at any other it does not shimmer. Centre itself is not rounded.
	Snap bool

	// Origin and Size are the screen's top left pixel, which is not 0, 0 in a sub-image, and its size.
	Origin, Size Point
	// PixelSize is the metres that a pixel of the imagery spans. Zero means 1.
	PixelSize float64
	// Corner is a point of the world at which the imagery's pixels meet.
	Corner Point
}

// Scale returns the screen's pixels for each metre.
func (v *View) Scale() float64 { return v.Zoom / cmp.Or(v.PixelSize, 1) }

// ToScreen returns where a point of the world is drawn.
func (v *View) ToScreen(world Point) Point {
	return v.cornerOnScreen().Add(v.screenStep(world.Sub(v.Corner)))
}

// ToWorld returns what is drawn at a point of the screen. The middle of the first pixel is 0.5, 0.5.
func (v *View) ToWorld(screen Point) Point {
	return v.Corner.Add(v.worldStep(screen.Sub(v.cornerOnScreen())))
}

// GeoM takes the world's metres to the screen.
func (v *View) GeoM() ebiten.GeoM { return v.geoM(v.Scale(), v.ToScreen(Point{})) }

// GeoMAt takes a sprite's pixels, which are the size of the imagery's, to the screen, with its origin
// at a point of the world. With Snap the origin is on a whole pixel, and a sprite at Centre stays still.
func (v *View) GeoMAt(world Point) ebiten.GeoM {
	return v.geoM(v.Zoom, v.cornerOnScreen().Add(v.snapped(v.screenStep(world.Sub(v.Corner)))))
}

// Visible returns the least rectangle of the world that holds all of the screen.
func (v *View) Visible() assets.Rect {
	falling, rising := v.worldStep(v.Size.Mul(0.5)), v.worldStep(Point{v.Size[0] / 2, -v.Size[1] / 2})
	across, down := max(math.Abs(falling[0]), math.Abs(rising[0])), max(math.Abs(falling[1]), math.Abs(rising[1]))
	middle := v.ToWorld(v.middle())
	return assets.Rect{MinX: middle[0] - across, MinZ: middle[1] - down, MaxX: middle[0] + across, MaxZ: middle[1] + down}
}

// Direction turns a push to the right and up the screen, such as an input's Move, into x and z.
func (v *View) Direction(push Point) Point { return turned(Point{push[0], -push[1]}, -v.Yaw) }

// Pan moves the camera by some pixels, to the right and down the screen.
func (v *View) Pan(pixels Point) { v.Centre = v.Centre.Add(v.worldStep(pixels)) }

// ZoomAbout sets Zoom, and keeps what is at a point of the screen there.
func (v *View) ZoomAbout(screen Point, zoom float64) {
	fromMiddle := screen.Sub(v.middle())
	v.Pan(fromMiddle)
	v.Zoom = zoom
	v.Pan(fromMiddle.Mul(-1))
}

// Fit shows all of a rectangle as large as it can be, north up.
func (v *View) Fit(r assets.Rect) {
	v.Centre, v.Yaw = Point{r.MinX + r.Width()/2, r.MinZ + r.Depth()/2}, 0
	v.Zoom = min(v.Size[0]/r.Width(), v.Size[1]/r.Depth()) * cmp.Or(v.PixelSize, 1)
}

func (v *View) middle() Point { return v.Origin.Add(v.Size.Mul(0.5)) }

// cornerOnScreen rounds the middle and the distance from it apart. Were their sum rounded, a sprite
// that the camera follows would jitter on a screen of odd size.
func (v *View) cornerOnScreen() Point {
	return v.snapped(v.middle()).Sub(v.snapped(v.screenStep(v.Centre.Sub(v.Corner))))
}

func (v *View) snapped(pixels Point) Point {
	if !v.Snap {
		return pixels
	}
	return Point{math.Floor(pixels[0] + 0.5), math.Floor(pixels[1] + 0.5)}
}

func (v *View) screenStep(metres Point) Point { return turned(metres, v.Yaw).Mul(v.Scale()) }
func (v *View) worldStep(pixels Point) Point  { return turned(pixels, -v.Yaw).Mul(1 / v.Scale()) }

func turned(p Point, degrees float64) Point {
	return mgl64.Rotate2D(mgl64.DegToRad(degrees)).Mul2x1(p)
}

func (v *View) geoM(scale float64, origin Point) (m ebiten.GeoM) {
	m.Scale(scale, scale)
	m.Rotate(mgl64.DegToRad(v.Yaw))
	m.Translate(origin[0], origin[1])
	return m
}
