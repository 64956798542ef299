package beacons

import (
	"math"

	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/controls"
)

// A beacon can be lit from this near, in metres.
const kindlingReach = 9

// InReach returns the dark beacon that the player could light now, or nil.
func (q *Quest) InReach() *Site {
	if q.player.Flying || q.player.Paused || math.Abs(q.player.Body.Altitude) > kindlingReach {
		return nil
	}
	for i := range q.Sites {
		if site := &q.Sites[i]; !q.lit[site.ID] && q.distance(site) < kindlingReach {
			return site
		}
	}
	return nil
}

// kindle lights a beacon when the player asks, and points the way to the next.
func (q *Quest) kindle(*ecs.World) {
	if site := q.InReach(); site != nil && q.input.Began(controls.Use) {
		q.lit[site.ID] = true
		if entity, exists := q.game.Engine.Placement(site.ID); exists {
			q.addFlame(entity)
		}
		ecs.EventsOf[Kindled](q.game.Schedule).Send(Kindled{*site, len(q.Sites) - len(q.lit)})
	}
	goal, nearest := -1, math.Inf(1)
	for i := range q.Sites {
		if distance := q.distance(&q.Sites[i]); !q.lit[q.Sites[i].ID] && distance < nearest {
			goal, nearest = i, distance
		}
	}
	for i := range q.Pins {
		q.Pins[i].Lit, q.Pins[i].Goal = q.lit[q.Sites[i].ID], i == goal
	}
}
