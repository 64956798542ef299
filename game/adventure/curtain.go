package adventure

import "github.com/overland-engine/overland/game/hud"

const curtainTicks = 15

// loading reports whether there is nothing to show yet, and the share of it that has loaded.
func (a *Adventure) loading() (loaded float64, waiting bool) {
	if progress := a.game.Engine.Progress(a.game.Camera); !progress.Complete {
		return float64(progress.Done) / float64(max(progress.Wanted, 1)), true
	}
	return a.Player.Journey()
}

func (a *Adventure) moveCurtain() {
	if _, waiting := a.loading(); waiting {
		a.curtain = min(a.curtain+1.0/curtainTicks, 1)
	} else {
		a.curtain = max(a.curtain-0.5/curtainTicks, 0)
	}
}

// drawCurtain hides the start and each journey.
func (a *Adventure) drawCurtain(c *hud.Canvas) {
	const width = 200
	if a.curtain == 0 {
		return
	}
	loaded, _ := a.loading()
	middle := c.Size.Mul(0.5)
	c.Rect(hud.Point{}, c.Size, hud.Ink.Faded(a.curtain))
	c.Write(a.game.Engine.Info().Name).Draw(middle.Sub(hud.Point{0, 40}), hud.Style{Align: hud.Centre, Size: 2, Colour: hud.Paper.Faded(a.curtain)})
	c.Rect(middle.Sub(hud.Point{width / 2, 0}), hud.Point{width, 3}, hud.Muted.Faded(0.3*a.curtain))
	c.Rect(middle.Sub(hud.Point{width / 2, 0}), hud.Point{width * loaded, 3}, hud.Amber.Faded(a.curtain))
}
