package player

import (
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
)

// hoverHeight is how far above the ground a free camera waits, in metres.
const hoverHeight = 25

// InstallFreeCamera adds the systems "controls" and "free-camera", which [Fly] the game's camera with
// no body. A nil source means the real devices. Until it is first moved, the camera hovers over the
// ground, whose height is not known at the start.
func InstallFreeCamera(g *game.Game, source controls.Source) *controls.Controls {
	in := controls.Install(g.Schedule, source)
	_, eye := g.CameraComponents()
	waitingAt, waiting := eye.Position, true
	g.Schedule.Add(ecs.Simulate, "free-camera", func(*ecs.World) {
		_, eye := g.CameraComponents()
		waiting = waiting && eye.Position == waitingAt && in.Move.Len() == 0 && !in.Holds(controls.Jump|controls.Sink)
		if floor, found := lowestEye(g.Engine, eye.Position); waiting && found {
			eye.Position[1] = floor + hoverHeight
		}
		Fly(g.Engine, eye, &in.Input)
		waitingAt = eye.Position
	})
	return in
}
