package browse

import (
	"slices"

	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/game/overlay"
	"github.com/overland-engine/overland/game/topdown"
)

// Options tune a browser. The zero value reads the real keyboard, mouse and gamepads.
type Options struct {
	// Input stands in for the devices, in a test.
	Input controls.Source
	// Overlay says how routes and profiles are saved.
	Overlay overlay.Options
}

// Browser is the camera and its interface.
type Browser struct {
	Camera   *topdown.Camera
	Controls *controls.Controls
	HUD      *hud.HUD
	Overlay  *overlay.Overlay

	game     *game.Game
	steering *topdown.Steering
}

// Install adds all of it. Close the result before the game itself.
func Install(g *game.Game, options Options) *Browser {
	b := &Browser{game: g, Camera: topdown.Install(g), Controls: controls.Install(g.Schedule, options.Input), HUD: hud.Install(g)}
	b.steering = b.Camera.Steer(b.Controls)
	g.Schedule.Add(ecs.Input, "browse-keys", b.readKeys)
	b.HUD.Add("place", b.drawPlace)
	b.Overlay = overlay.Install(g, b.HUD, b.Controls, options.Overlay)
	b.HUD.AddFooter(b.Controls, b.listHints)
	b.HUD.Add("notice", b.HUD.DrawNotice)
	return b
}

// Close saves a route or a profile that is under way, and frees the interface's images.
func (b *Browser) Close() {
	b.Overlay.Close()
	b.HUD.Close()
}

func (b *Browser) readKeys(*ecs.World) {
	in := b.Controls
	in.Pressed &^= controls.Freeze // it flies a second camera, which needs perspective
	switch {
	case in.Began(controls.Map):
		b.Camera.Fit(b.game.Engine.Info().Extent())
	case in.Began(controls.Use):
		b.Camera.Yaw = 0
		b.Camera.ZoomAbout(b.steering.Cursor(&b.Camera.View), 1)
	}
}

// drawPlace shows what is under the cursor, and the zoom.
func (b *Browser) drawPlace(c *hud.Canvas) {
	at, zoom := b.Camera.ToWorld(b.steering.Cursor(&b.Camera.View)), b.Camera.Zoom
	place := c.Write("x ").Number(at[0], 1).Add("  z ").Number(at[1], 1)
	if zoom < 1 {
		place.Add("  zoom 1:").Number(1/zoom, 1)
	} else {
		place.Add("  zoom ").Number(zoom, 1)
	}
	place.Draw(hud.Point{c.Size[0] - hud.Margin, hud.Margin}, hud.Style{Align: hud.Right, Backdrop: hud.Shade})
}

func (b *Browser) listHints(hints *hud.Hints) {
	if b.Controls.Gamepad {
		hints.Add(controls.Move, "pan")
		hints.Add(controls.Look, "turn")
	} else {
		hints.Add(controls.Move, "or drag to pan, ← → to turn")
	}
	hints.Add(controls.Zoom, "zoom")
	hints.Add(controls.Use, "actual size")
	hints.Add(controls.Map, "whole map")
	hints.Add(controls.Overlay, "overlay")
	b.Overlay.ListHints(hints)
	*hints = slices.DeleteFunc(*hints, func(hint hud.Hint) bool { return hint.Action == controls.Freeze })
	hints.Add(controls.Help, "hide")
}
