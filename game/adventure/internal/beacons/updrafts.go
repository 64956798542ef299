package beacons

import "github.com/overland-engine/overland/ecs"

// Metres and seconds. The air over a lit beacon rises in a cone, faster as it goes.
const (
	// UpdraftTop is how far above the world's highest ground it ends.
	UpdraftTop               = 1500
	leastRadius, radiusGain  = 15, 0.06
	leastLift, liftGain      = 14, 0.3
	mostLift, slowingSeconds = 280, 1.2
)

// raiseUpdrafts tells the player's body how fast the air around it rises.
func (q *Quest) raiseUpdrafts(*ecs.World) {
	body := &q.player.Body
	body.Lift = 0
	height := max(body.Altitude, 0)
	for i := range q.Sites {
		if site := &q.Sites[i]; q.lit[site.ID] && q.distance(site) < leastRadius+radiusGain*height {
			left := q.game.Engine.Info().MaxHeight + UpdraftTop - body.Position[1]
			body.Lift = max(min(leastLift+liftGain*height, mostLift, left/slowingSeconds), 0)
		}
	}
}
