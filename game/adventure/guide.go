package adventure

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/game/player"
)

// drawGuide shows the goal, the way to it, and what can be done here.
func (a *Adventure) drawGuide(c *hud.Canvas) {
	a.drawTally(c)
	if a.Player.Paused {
		return
	}
	at, _ := a.Player.Whereabouts()
	_, eye := a.game.CameraComponents()
	c.Compass(at, eye.Yaw, a.quest.Pins)
	a.drawGoalMarker(c)
	a.drawBanner(c)
	a.drawPrompt(c)
}

func (a *Adventure) drawTally(c *hud.Canvas) {
	const spacing = 15
	pins := a.quest.Pins
	if len(pins) == 0 {
		return
	}
	corner := hud.Point{hud.Margin, hud.Margin}
	c.Rect(corner, hud.Point{max(spacing*float64(len(pins)), 96) + 12, 42}, hud.Shade.Faded(0.8))
	c.Write("Beacons ").Int(a.quest.LitCount()).Add(" of ").Int(len(pins)).Draw(corner.Add(hud.Point{7, 4}), hud.Style{})
	for i := range pins {
		c.Pin(&hud.Pin{Lit: i < a.quest.LitCount()}, corner.Add(hud.Point{13.5 + spacing*float64(i), 29}))
	}
}

// drawGoalMarker hangs the goal's pin over it, long before the beacon itself has streamed in.
func (a *Adventure) drawGoalMarker(c *hud.Canvas) {
	const above, tooNear = 13, 25
	view := a.game.Engine.View(a.game.Camera)
	for i := range a.quest.Pins {
		pin := &a.quest.Pins[i]
		if !pin.Goal || view == nil {
			continue
		}
		over := mgl64.Vec3{pin.At[0], a.game.Engine.Ground(pin.At[0], pin.At[1]).Height + above, pin.At[1]}
		if at, seen := c.Project(over); seen && over.Sub(view.Camera.Eye).Len() > tooNear {
			c.Pin(pin, at.Sub(hud.Point{0, 8}))
		}
	}
}

// promptFoot is where the prompt ends, clear of two rows of hints.
func promptFoot(c *hud.Canvas) float64 { return c.Size[1] - 2*hud.HintHeight - hud.Margin }

func (a *Adventure) drawPrompt(c *hud.Canvas) {
	body, foot := &a.Player.Body, promptFoot(c)
	note := hud.Style{Align: hud.Centre, Backdrop: hud.Shade.Faded(0.8)}
	at := hud.Point{c.Size[0] / 2, foot - hud.HintHeight + 4}
	switch {
	case a.Player.Flying:
	case a.quest.InReach() != nil:
		c.Hints(a.Controls, foot, hud.Hint{Action: controls.Use, Does: "light the beacon"})
	case body.Waiting:
		c.Write("Waiting for the way ahead to load").Draw(at, note)
	case body.Gait == player.Gliding && body.Altitude > 10:
		phrase := c.Write("").Distance(body.Altitude).Add(" up   ").Number(body.Speed()*3.6, 0).Add(" km/h")
		if body.Lift > 0 {
			phrase.Add("   rising: steer to leave")
		}
		phrase.Draw(at, note)
	case body.Lift > 0 && body.Gait != player.Gliding:
		c.Hints(a.Controls, foot, hud.Hint{Action: controls.Jump, Does: "twice, to ride the hot air"})
	case body.Gait == player.Falling && body.Altitude > 15:
		c.Hints(a.Controls, foot, hud.Hint{Action: controls.Jump, Does: "open the glider"})
	}
}
