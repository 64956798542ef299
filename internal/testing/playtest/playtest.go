// Package playtest plays a game in a test, with injected input and on a fake clock.
package playtest

import (
	"testing"
	"time"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/systems/executor"
)

// Rig is a game, its clock and its player's hands.
type Rig struct {
	*game.Game
	Clock executor.Stepped
	// AfterTick, if set, checks what must always hold.
	AfterTick func()
	// Tolerant lets the engine report problems without failing the test.
	Tolerant bool

	t     testing.TB
	input controls.Input
}

// New returns a rig that is closed with the test. Give [Rig.Read] to the game as its source of input.
func New(t testing.TB, world *assets.World, options game.Options) *Rig {
	t.Helper()
	r := &Rig{t: t}
	options.Streaming.Executor = &r.Clock
	options.Streaming.Report = func(problem error) {
		if !r.Tolerant {
			t.Error(problem)
		}
	}
	var err error
	if r.Game, err = game.New(world, options); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

// Read is a [controls.Source].
func (r *Rig) Read(c *controls.Controls) { c.Input = r.input }

// Hold plays some ticks with one input. What it presses is pressed in the first of them only.
func (r *Rig) Hold(input controls.Input, ticks int) {
	for r.input = input; ticks > 0; ticks-- {
		r.Clock.Advance(time.Second / 60)
		r.Schedule.Tick()
		r.input.Pressed = 0
		if r.AfterTick != nil {
			r.AfterTick()
		}
	}
}

// Press plays one tick with a key or a button going down.
func (r *Rig) Press(action controls.Action) { r.Hold(controls.Input{Pressed: action, Held: action}, 1) }

// Until holds an input until something is so. The test fails if that takes two minutes of play.
func (r *Rig) Until(what string, input controls.Input, done func() bool) {
	r.t.Helper()
	for range 2 * 60 * 60 {
		if r.Hold(input, 1); done() {
			return
		}
	}
	_, eye := r.CameraComponents()
	r.t.Fatalf("it never came about that %s; the camera is at %.1f", what, eye.Position)
}

// Settle waits until nothing is loading.
func (r *Rig) Settle() {
	r.t.Helper()
	quiet := 0
	r.Until("the world settled", controls.Input{}, func() bool {
		if quiet++; r.Engine.Stats().Loading > 0 || !r.Engine.Progress(r.Camera).Settled {
			quiet = 0
		}
		return quiet > 5
	})
}

// Face turns the camera towards a point of the map, as seen from another.
func (r *Rig) Face(from, to [3]float64) {
	way := assets.Transform{Position: from}
	way.LookAt(to)
	_, eye := r.CameraComponents()
	r.Hold(controls.Input{Look: [2]float64{way.Yaw - eye.Yaw, 0}}, 1)
}

// Viewers counts the viewers that are streaming.
func (r *Rig) Viewers() int {
	query := generic.NewFilter1[components.Viewer]().Query(r.Schedule.World())
	defer query.Close()
	return query.Count()
}
