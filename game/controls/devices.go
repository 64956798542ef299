package controls

import (
	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

const (
	// turnRate is the degrees that an arrow key or a stick turns in a tick.
	turnRate = 2.2
	// zoomRate is the notches that a key or a button zooms in a tick.
	zoomRate = 0.2
)

// devices is the real source.
type devices struct {
	mouse    mouse
	gamepads []ebiten.GamepadID
}

func (d *devices) read(c *Controls) {
	readKeyboard(&c.Input)
	d.mouse.read(c)
	if c.Held != 0 || c.Move.Len()+c.Look.Len() > 0 {
		c.Gamepad = false
	}
	before := c.Input
	d.gamepads = ebiten.AppendGamepadIDs(d.gamepads[:0])
	for _, id := range d.gamepads {
		readGamepad(id, &c.Input)
	}
	c.Gamepad = c.Gamepad || c.Input != before
	c.Move = c.Move.Mul(1 / max(1, c.Move.Len()))
	if c.Began(Fullscreen) {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
}

func readKeyboard(in *Input) {
	// A tap that is shorter than a slow frame still counts.
	down := func(key ebiten.Key) bool { return ebiten.IsKeyPressed(key) || inpututil.IsKeyJustPressed(key) }
	axis := func(more, less ebiten.Key) float64 { return difference(down(more), down(less)) }
	in.Move = mgl64.Vec2{axis(ebiten.KeyD, ebiten.KeyA), axis(ebiten.KeyW, ebiten.KeyS)}
	in.Look = mgl64.Vec2{axis(ebiten.KeyArrowLeft, ebiten.KeyArrowRight), axis(ebiten.KeyArrowUp, ebiten.KeyArrowDown)}.Mul(turnRate)
	in.Zoom = axis(ebiten.KeyEqual, ebiten.KeyMinus) * zoomRate
	for i := range bindings {
		for _, key := range bindings[i].keys {
			in.add(bindings[i].action, ebiten.IsKeyPressed(key), inpututil.IsKeyJustPressed(key))
		}
	}
}

func (in *Input) add(action Action, held, pressed bool) {
	if held || pressed {
		in.Held |= action
	}
	if pressed {
		in.Pressed |= action
	}
}

func difference(more, less bool) (value float64) {
	if more {
		value++
	}
	if less {
		value--
	}
	return value
}
