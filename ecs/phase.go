package ecs

// Phase says when in a tick or a frame a system runs.
type Phase uint8

// The phases, in order. A tick runs Input to React; a frame runs Draw and Overlay.
const (
	// Input reads the keyboard, mouse and gamepads.
	Input Phase = iota
	// Simulate moves things, cameras included.
	Simulate
	// Poll adopts finished loads.
	Poll
	// Stream decides what is wanted and requests it.
	Stream
	// Evict releases what is not wanted.
	Evict
	// React reads the tick's events.
	React
	// Draw draws the world.
	Draw
	// Overlay draws over the world.
	Overlay

	phaseCount
)

func (p Phase) String() string {
	if p >= phaseCount {
		return "unknown phase"
	}
	return [...]string{"input", "simulate", "poll", "stream", "evict", "react", "draw", "overlay"}[p]
}
