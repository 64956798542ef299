package maps

import (
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/game/player"
)

// Options say what is marked on the maps. The zero value marks only the player.
type Options struct {
	// Pins are read each frame, so the game may change them in place.
	Pins []hud.Pin
	// Choose is told of a click on the full map: where in the world, and on which pin, if any. It
	// returns true to close the map.
	Choose func(at hud.Point, pin *hud.Pin) bool
}

// Maps is the minimap and the full map. One of them is shown at a time.
type Maps struct {
	game     *game.Game
	hud      *hud.HUD
	controls *controls.Controls
	player   *player.Player
	options  Options

	mini minimap
	full fullMap
}

// Install adds the systems "map-input", "minimap" and "map-draw".
func Install(g *game.Game, h *hud.HUD, c *controls.Controls, p *player.Player, options Options) *Maps {
	m := &Maps{game: g, hud: h, controls: c, player: p, options: options}
	m.mini.sheet, m.full.sheet = sheet{game: g, viewer: g.NewViewer()}, sheet{game: g, viewer: g.NewViewer()}
	g.Schedule.Add(ecs.Input, "map-input", m.steerFullMap)
	g.Schedule.Add(ecs.Simulate, "minimap", m.aimMinimap)
	h.Add("map-draw", func(c *hud.Canvas) {
		if m.full.open {
			m.drawFullMap(c)
		} else {
			m.drawMinimap(c)
		}
	})
	return m
}

// IsOpen reports whether the full map is shown. The game should hold the player still while it is.
func (m *Maps) IsOpen() bool { return m.full.open }

// Close frees the maps' images.
func (m *Maps) Close() {
	m.mini.freeImages()
	m.full.freeImages()
}

// here returns where on the map the player is.
func (m *Maps) here() hud.Point {
	at, _ := m.player.Whereabouts()
	return hud.Point{at[0], at[2]}
}

// drawPlayer draws an arrow the way that the player faces, and a wedge the way that the camera does.
func (m *Maps) drawPlayer(c *hud.Canvas, at hud.Point) {
	_, eye := m.game.CameraComponents()
	ray := func(turn float64) hud.Point { return at.Add(hud.Direction(eye.Yaw + turn).Mul(30)) }
	c.Polygon(hud.Paper.Faded(0.3), at, ray(42), ray(21), ray(0), ray(-21), ray(-42))
	_, yaw := m.player.Whereabouts()
	arrow := func(size float64, colour hud.Colour) {
		tip := func(turn, reach float64) hud.Point { return at.Add(hud.Direction(yaw + turn).Mul(size * reach)) }
		c.Polygon(colour, tip(0, 1), tip(-140, 0.85), tip(140, 0.85))
	}
	arrow(9, hud.Ink)
	arrow(6, hud.Paper)
}
