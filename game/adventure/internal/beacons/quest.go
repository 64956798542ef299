package beacons

import (
	"math"

	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/game/player"
)

// Site is one beacon.
type Site = sample.Beacon

// Quest is the state of the goal. None of it is in an entity, so none of it is ever evicted.
type Quest struct {
	Sites []Site
	// Pins has one for each site, and is kept up to date. The goal is the nearest that is dark.
	Pins []hud.Pin

	lit    map[uint64]bool
	game   *game.Game
	player *player.Player
	input  *controls.Input
	flames flames
}

// Kindled is the event that is sent when the player lights a beacon.
type Kindled struct {
	Site Site
	// Left counts those that are still dark.
	Left int
}

// Install adds the systems "kindle", "updrafts", "flicker" and "flames".
func Install(g *game.Game, p *player.Player, input *controls.Input, sites []Site) (*Quest, error) {
	q := &Quest{Sites: sites, lit: map[uint64]bool{}, game: g, player: p, input: input}
	for _, site := range sites {
		q.Pins = append(q.Pins, hud.Pin{Name: site.Name, At: hud.Point{site.X, site.Z}})
	}
	if err := q.flames.prepare(g, sample.BeaconHearth); err != nil {
		return nil, err
	}
	g.Schedule.Add(ecs.Simulate, "kindle", q.kindle)
	g.Schedule.Add(ecs.Simulate, "updrafts", q.raiseUpdrafts)
	g.Schedule.Add(ecs.Simulate, "flicker", func(*ecs.World) { q.flames.fire.flicker(float64(g.Schedule.Ticks()) / 60) })
	g.Schedule.Add(ecs.React, "flames", q.restoreFlames)
	return q, nil
}

// LitCount returns how many beacons have been lit.
func (q *Quest) LitCount() int { return len(q.lit) }

// distance returns how far across the map the player is from a site.
func (q *Quest) distance(site *Site) float64 {
	at, _ := q.player.Whereabouts()
	return math.Hypot(at[0]-site.X, at[2]-site.Z)
}
