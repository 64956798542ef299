package game

import (
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// Viewer is a viewer beside the camera that comes and goes: a map's, or one at the far end of a
// journey. It streams from the first call of Set until Remove.
type Viewer struct {
	game   *Game
	entity ecs.Entity
}

// NewViewer returns a viewer that is not streaming yet.
func (g *Game) NewViewer() Viewer { return Viewer{game: g} }

// Set says what the viewer sees, and from where. It must not be called while a query is open.
func (v *Viewer) Set(lens components.Viewer, at components.Transform) {
	if v.entity.IsZero() {
		v.entity = v.game.Engine.AddViewer(lens, at)
	}
	viewer, transform := v.game.viewers.Get(v.entity)
	*viewer, *transform = lens, at
}

// Remove stops the viewer, if it was streaming. It must not be called while a query is open.
func (v *Viewer) Remove() {
	if !v.entity.IsZero() {
		v.game.Schedule.World().RemoveEntity(v.entity)
		v.entity = ecs.Entity{}
	}
}

// Entity returns the viewer's entity, which is zero while it is not streaming.
func (v *Viewer) Entity() ecs.Entity { return v.entity }
