package hud

import (
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/controls"
)

// Hints is a list that is being put together.
type Hints []Hint

// Add appends a hint.
func (h *Hints) Add(action controls.Action, does string) { *h = append(*h, Hint{action, does}) }

// AddFooter adds the systems "hint-keys" and "hints". In each frame they ask list for the controls that
// apply, and show them along the bottom, under the world's credit. [controls.Help] hides the hints.
func (h *HUD) AddFooter(in *controls.Controls, list func(hints *Hints)) {
	hidden, hints := false, Hints(nil)
	h.game.Schedule.Add(ecs.Input, "hint-keys", func(*ecs.World) { hidden = hidden != in.Began(controls.Help) })
	h.Add("hints", func(c *Canvas) {
		if hints = hints[:0]; hidden {
			hints.Add(controls.Help, "controls")
		} else {
			list(&hints)
		}
		top := c.Hints(in, c.Size[1]-Margin/2, hints...)
		if credit := h.game.Engine.Info().Attribution; credit != "" {
			c.Write(credit).Draw(Point{c.Size[0] - Margin, top - LineHeight - 4}, Style{Align: Right, Backdrop: Shade.Faded(0.6)})
		}
	})
}
