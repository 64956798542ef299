package player

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/systems"
)

// Fly moves a free camera by one tick. It passes through walls but not the ground, and is faster the
// higher it is, so that the ground goes by at a steady rate.
func Fly(engine *systems.Engine, eye *components.Transform, in *controls.Input) {
	look(eye, in)
	floor, found := lowestEye(engine, eye.Position)
	if !found {
		floor = engine.Info().MinHeight
	}
	speed := 15 + min(math.Abs(eye.Position[1]-floor), 5000)/2
	if in.Holds(controls.Hurry) {
		speed *= 4
	}
	direction := heading(*eye, in.Move)
	if in.Holds(controls.Jump) {
		direction[1]++
	}
	if in.Holds(controls.Sink) {
		direction[1]--
	}
	eye.Position = eye.Position.Add(direction.Mul(speed * tick))
	if floor, found := lowestEye(engine, eye.Position); found {
		eye.Position[1] = max(eye.Position[1], floor)
	}
}

func look(eye *components.Transform, in *controls.Input) {
	eye.Yaw, eye.Pitch = math.Mod(eye.Yaw+in.Look[0], 360), mgl64.Clamp(eye.Pitch+in.Look[1], -89, 89)
}

// Stand puts an eye where it would be for someone who stood or swam below it, if the ground is known.
func Stand(engine *systems.Engine, eye *components.Transform) {
	if feet, found := restingHeight(engine, eye.Position); found {
		eye.Position[1] = feet + Height - 0.1
	}
}
