package overlay

import (
	"time"

	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/traverse"
)

// record keeps the streaming camera's path between two presses of a key, for traverse to replay.
func (o *Overlay) record(*ecs.World) {
	recording, pressed := o.route != nil, o.controls.Began(controls.Record) && o.options.Save != nil
	if recording && (pressed || len(o.route) == traverse.MaxTicks) {
		o.saveRoute()
	} else if recording || pressed {
		_, eye := o.game.CameraComponents()
		o.route = append(o.route, *eye)
	}
}

func (o *Overlay) saveRoute() {
	if o.route == nil {
		return
	}
	name := time.Now().Format("route-20060102-150405.json")
	if err := o.options.Save(name, traverse.Through(o.route).Write); err != nil {
		o.tell("cannot save the route: " + err.Error())
	} else {
		o.tell("wrote " + name + ", for traverse --route")
	}
	o.route = nil
}
