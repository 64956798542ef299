package topdown

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/controls"
)

const (
	// Pixels: how far the keys pan in a tick, and how far a click may slip.
	panRate, clickSlip = 8, 4
	zoomPerNotch       = 1.3
	closestZoom        = 64
	// Zoomed all the way out, the world spans this share of the screen.
	farthestShare = 0.64
)

// Steering moves a view by the player's input: a drag or Move pans, Zoom zooms about the cursor, and
// Look turns. The zero value is ready to use.
type Steering struct {
	// MinZoom and MaxZoom limit the zoom. Zero means a little less than fits the world, and 64.
	MinZoom, MaxZoom float64
	// WholeZooms zooms in steps, which from 1 up are whole numbers.
	WholeZooms bool
	// NoTurning leaves the yaw alone.
	NoTurning bool

	pointer Point
	// tracking means that pointer is known, and pointing that the player has used it since the keys.
	tracking, pointing bool
	// dragged is how far the pointer has gone since the button went down.
	dragging, clicked bool
	dragged           float64
	notches           float64
}

// Steer adds the system "steering", which moves the camera by the controls. It frees the cursor.
func (c *Camera) Steer(in *controls.Controls) *Steering {
	s := &Steering{WholeZooms: c.game.Engine.Info().PixelArt}
	in.Pointing = true
	c.game.Schedule.Add(ecs.Simulate, "steering", func(*ecs.World) {
		s.Apply(&c.View, in.Input, c.game.Engine.Info().Extent())
	})
	return s
}

// Apply takes one tick's input, and keeps the view's centre within the world.
func (s *Steering) Apply(v *View, in controls.Input, world assets.Rect) {
	s.drag(v, &in)
	if in.Move.LenSqr() > 0 {
		s.pointing = false
		if in.Holds(controls.Hurry) {
			in.Move = in.Move.Mul(4)
		}
		v.Centre = v.Centre.Add(v.Direction(in.Move).Mul(panRate / v.Scale()))
	}
	if !s.NoTurning {
		v.Yaw = math.Remainder(v.Yaw+in.Look[0], 360)
	}
	if in.Zoom != 0 {
		least, most := s.limits(*v, world)
		v.ZoomAbout(s.Cursor(v), mgl64.Clamp(s.zoomed(v.Zoom, in.Zoom), least, most))
	}
	v.Centre = Point{mgl64.Clamp(v.Centre[0], world.MinX, world.MaxX), mgl64.Clamp(v.Centre[1], world.MinZ, world.MaxZ)}
}

// Cursor returns the pointer, or the middle of the screen for someone who steers without one.
func (s *Steering) Cursor(v *View) Point {
	if s.pointing {
		return s.pointer
	}
	return v.middle()
}

// CentreCursor puts the cursor in the middle of the screen until the pointer next moves.
func (s *Steering) CentreCursor() { s.pointing = false }

// Clicked reports whether the button came up in this tick without having dragged.
func (s *Steering) Clicked() bool { return s.clicked }

func (s *Steering) drag(v *View, in *controls.Input) {
	moved := in.Pointer.Sub(s.pointer)
	if in.Began(controls.Click) {
		s.pointing, s.dragging, s.dragged = true, true, 0
	} else if s.tracking && moved.LenSqr() > 0 {
		if s.pointing = true; s.dragging {
			v.Pan(moved.Mul(-1))
			s.dragged += moved.Len()
		}
	}
	s.pointer, s.tracking = in.Pointer, true
	s.clicked = s.dragging && !in.Holds(controls.Click) && s.dragged < clickSlip
	s.dragging = s.dragging && in.Holds(controls.Click)
}

func (s *Steering) limits(whole View, world assets.Rect) (least, most float64) {
	least, most = s.MinZoom, s.MaxZoom
	if most <= 0 {
		most = closestZoom
	}
	if least <= 0 {
		whole.Fit(world)
		least = min(farthestShare*whole.Zoom, 1, most)
	}
	return least, most
}

func (s *Steering) zoomed(zoom, notches float64) float64 {
	if !s.WholeZooms {
		return zoom * math.Pow(zoomPerNotch, notches)
	}
	// A key or a touchpad gives part of a notch in a tick.
	steps, rest := math.Modf(s.notches + notches)
	s.notches = rest
	for range int(math.Abs(steps)) {
		switch {
		case steps > 0 && zoom < 1:
			zoom = min(zoom*zoomPerNotch, 1)
		case steps > 0:
			zoom = math.Ceil(zoom * zoomPerNotch)
		case zoom > 1:
			zoom = max(math.Floor(zoom/zoomPerNotch), 1)
		default:
			zoom /= zoomPerNotch
		}
	}
	return zoom
}
