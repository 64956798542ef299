package controls

import "github.com/go-gl/mathgl/mgl64"

// Action is a set of the things that a key or a button asks for.
type Action uint32

// The actions. Move, Look and Zoom are axes of an [Input], and are here to be named in hints.
const (
	Move Action = 1 << iota
	Look
	Zoom
	Hurry
	Jump
	Sink
	Use
	Fly
	Map
	NextPin
	Back
	Help
	Fullscreen
	Overlay
	Tint
	Freeze
	Record
	Profile
	// Click is the left mouse button.
	Click
)

// Input is what the player asks for in one tick.
type Input struct {
	// Move is to the right and forwards, and no longer than 1.
	Move mgl64.Vec2
	// Look is degrees to the left and upwards.
	Look mgl64.Vec2
	// Zoom is notches of a wheel, positive for closer.
	Zoom float64
	// Pointer is the cursor, in the screen's pixels.
	Pointer mgl64.Vec2
	// Held is what is down, and Pressed what went down in this tick.
	Held, Pressed Action
}

// Holds reports whether any of the actions is down.
func (in *Input) Holds(actions Action) bool { return in.Held&actions != 0 }

// Began reports whether any of the actions went down in this tick.
func (in *Input) Began(actions Action) bool { return in.Pressed&actions != 0 }
