package adventure

import (
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/game/player"
)

func (a *Adventure) listHints(hints *hud.Hints) {
	if a.Maps.IsOpen() {
		a.listMapHints(hints)
		return
	}
	hints.Add(controls.Move, "move")
	if a.Controls.Gamepad || a.Controls.Grabbed {
		hints.Add(controls.Look, "look")
	} else {
		hints.Add(controls.Click, "to look")
	}
	switch {
	case a.Player.Flying || a.Overlay.Frozen():
		hints.Add(controls.Hurry, "faster")
		hints.Add(controls.Jump, "up")
		hints.Add(controls.Sink, "down")
	case a.Player.Body.Gait == player.Gliding:
		hints.Add(controls.Hurry, "dive")
		hints.Add(controls.Jump, "drop")
	default:
		hints.Add(controls.Hurry, "run")
		hints.Add(controls.Jump, "jump, glide")
	}
	if a.Player.Flying && !a.Overlay.Frozen() {
		hints.Add(controls.Fly, "land")
	} else if !a.Overlay.Frozen() {
		hints.Add(controls.Fly, "fly")
	}
	hints.Add(controls.Map, "map")
	hints.Add(controls.Overlay, "overlay")
	a.Overlay.ListHints(hints)
	if !a.Overlay.Shown {
		hints.Add(controls.Fullscreen, "fullscreen")
		if a.Controls.Grabbed {
			hints.Add(controls.Back, "free the mouse")
		}
	}
	hints.Add(controls.Help, "hide")
}

func (a *Adventure) listMapHints(hints *hud.Hints) {
	choose := controls.Click
	if a.Controls.Gamepad {
		choose = controls.Use
		hints.Add(controls.Move, "pan")
	} else {
		hints.Add(controls.Move, "or drag to pan")
	}
	hints.Add(controls.Zoom, "zoom")
	if len(a.quest.Sites) == 0 {
		hints.Add(choose, "travel there")
	} else {
		hints.Add(controls.NextPin, "next beacon")
		hints.Add(choose, "travel to a lit beacon")
	}
	hints.Add(controls.Map, "close")
}
