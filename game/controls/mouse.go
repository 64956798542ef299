package controls

import (
	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

const (
	degreesPerPixel = 0.15
	// The cursor jumps when it is grabbed, which must not turn the view.
	settlingTicks = 8
	// A browser reports a notch of the wheel as a hundred or so.
	mostNotchesInATick = 2
)

type mouse struct {
	last         mgl64.Vec2
	grabbedTicks int
	// lent means that the cursor was freed for pointing, and is to be grabbed again afterwards.
	lent bool
}

func (m *mouse) read(c *Controls) {
	c.add(Click, ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft), inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft))
	_, wheel := ebiten.Wheel()
	c.Zoom += mgl64.Clamp(wheel, -mostNotchesInATick, mostNotchesInATick)
	c.Pointer[0], c.Pointer[1] = ebiten.CursorPositionF()

	grabbed := ebiten.CursorMode() == ebiten.CursorModeCaptured
	switch {
	case grabbed && (c.Pointing || c.Began(Back)):
		ebiten.SetCursorMode(ebiten.CursorModeVisible)
		m.lent, grabbed = c.Pointing, false
	case !grabbed && !c.Pointing && (m.lent || c.Began(Click)):
		ebiten.SetCursorMode(ebiten.CursorModeCaptured)
		m.lent = false
	}
	if m.grabbedTicks++; !grabbed {
		m.grabbedTicks = 0
	} else if m.grabbedTicks > settlingTicks && c.Pointer != m.last {
		c.Look = c.Look.Add(m.last.Sub(c.Pointer).Mul(degreesPerPixel / ebiten.Monitor().DeviceScaleFactor()))
	}
	m.last, c.Grabbed = c.Pointer, grabbed
}
