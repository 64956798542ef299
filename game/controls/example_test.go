package controls_test

import (
	"fmt"

	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/controls"
)

func ExampleSource() {
	schedule := ecs.NewSchedule()
	in := controls.Install(schedule, func(c *controls.Controls) { c.Held = controls.Jump })
	schedule.Tick()
	fmt.Println(in.Label(controls.Jump), in.Holds(controls.Jump))
	// Output: Space true
}
