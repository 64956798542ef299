package traverse

import "github.com/overland-engine/overland/components"

const (
	// TickRate is the ticks in a second of a paced run.
	TickRate = 60
	// ViewDistance is how far the viewer of a traversal sees, in metres, so that runs compare.
	ViewDistance = 30e3
	// MaxTicks bounds a route, at about four and a half hours.
	MaxTicks = 1_000_000
)

// Route is where the viewer is in each tick.
type Route struct {
	ticks int
	at    func(tick int) components.Transform
}

// Through returns the route that has one of the poses in each tick. It keeps the slice.
func Through(poses []components.Transform) Route {
	return Route{len(poses), func(tick int) components.Transform { return poses[tick] }}
}

// Len returns the number of ticks.
func (r Route) Len() int { return r.ticks }

// At returns the pose in a tick, from 0 to below [Route.Len].
func (r Route) At(tick int) components.Transform { return r.at(tick) }

// Looped returns the route cut short, or repeated, to last so many ticks.
func (r Route) Looped(ticks int) Route {
	return Route{ticks, func(tick int) components.Transform { return r.at(tick % r.ticks) }}
}
