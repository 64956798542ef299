package hud

import (
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
)

// HUD runs a game's panels, in the order in which they were added.
type HUD struct {
	game   *game.Game
	canvas Canvas

	notice      string
	noticeUntil uint64
}

// Install returns a HUD with no panels.
func Install(g *game.Game) *HUD {
	h := &HUD{game: g}
	h.canvas.fit(1280, 720, 1)
	return h
}

// Add makes a panel a system of the Overlay phase.
func (h *HUD) Add(name string, draw func(c *Canvas)) {
	h.game.Schedule.Add(ecs.Overlay, name, func(*ecs.World) {
		h.canvas.begin(h.game)
		draw(&h.canvas)
		h.canvas.Flush()
	})
}

// Size returns the size of the last frame in points, and the screen's pixels for each point.
func (h *HUD) Size() (size Point, unit float64) { return h.canvas.Size, h.canvas.Unit }

// PointAt returns the point of the canvas at a pixel of the screen, such as the cursor's.
func (h *HUD) PointAt(pixel Point) Point { return pixel.Sub(h.canvas.origin).Mul(1 / h.canvas.Unit) }

// Close frees the HUD's images.
func (h *HUD) Close() { h.canvas.glyphs.free() }
