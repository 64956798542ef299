package beacons

import (
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/mesh"
	"github.com/overland-engine/overland/systems/render"
)

// flames holds the one fire that every lit beacon shows.
type flames struct {
	fire    *fire
	mesh    ecs.Handle[*render.Mesh]
	changes *ecs.Reader[components.ResidencyChanged]
}

func (f *flames) prepare(g *game.Game, hearth float64) (err error) {
	f.fire, f.changes = newFire(float32(hearth)), ecs.EventsOf[components.ResidencyChanged](g.Schedule).Reader()
	f.mesh, err = g.Renderer.AddMesh(mesh.Model(f.fire.part))
	return err
}

// restoreFlames gives a lit beacon its flame each time that it streams in.
func (q *Quest) restoreFlames(*ecs.World) {
	for _, change := range q.flames.changes.Read() {
		if change.Kind == components.KindPlacement && change.To == components.Resident && q.lit[change.ID] {
			q.addFlame(change.Entity)
		}
	}
}

// addFlame makes the flame a component of the placement's own entity. It is drawn at that entity's
// transform and goes when the entity does, so there is nothing to clean up on eviction.
func (q *Quest) addFlame(placement ecs.Entity) {
	ecs.Attach(q.game.Schedule.Commands(), placement, render.Figure{Mesh: q.flames.mesh, Glows: true})
}
