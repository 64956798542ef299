package controls

import "github.com/overland-engine/overland/ecs"

// Controls holds this tick's input.
type Controls struct {
	Input
	// Pointing frees the cursor, for a map. Otherwise a click grabs it, to look around with.
	Pointing bool
	// Grabbed says that the mouse turns the view, and Gamepad that a gamepad was used last.
	Grabbed, Gamepad bool
}

// Source fills in the input of one tick, which starts out empty.
type Source func(c *Controls)

// Install adds the system "controls". A nil source means the real devices.
func Install(schedule *ecs.Schedule, source Source) *Controls {
	if source == nil {
		source = new(devices).read
	}
	c := new(Controls)
	schedule.Add(ecs.Input, "controls", func(*ecs.World) {
		c.Input = Input{}
		source(c)
	})
	return c
}

// Label names the key or button of an action, on the device that was used last.
func (c *Controls) Label(action Action) string {
	for i := range bindings {
		if b := &bindings[i]; b.action == action && c.Gamepad && b.buttonLabel != "" {
			return b.buttonLabel
		} else if b.action == action {
			return b.keyLabel
		}
	}
	return ""
}
