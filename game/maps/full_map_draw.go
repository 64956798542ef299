package maps

import (
	"math"

	"github.com/overland-engine/overland/game/hud"
)

func (m *Maps) drawFullMap(c *hud.Canvas) {
	f := &m.full
	if f.picture == nil {
		c.Rect(hud.Point{}, c.Size, hud.Ink)
	}
	f.draw(c, f.shown, []hud.Point{{}, {c.Size[0], 0}, c.Size, {0, c.Size[1]}})
	chosen := m.pinUnderCursor()
	for i := range m.options.Pins {
		pin := &m.options.Pins[i]
		at, style := f.shown.ToScreen(pin.At), hud.Style{Align: hud.Centre, Backdrop: hud.Shade.Faded(0.8)}
		if pin.Lit {
			style.Colour = hud.Amber
		}
		if pin == chosen {
			c.Ring(at, 12, 2, hud.Paper)
		}
		c.Pin(pin, at)
		c.Write(pin.Name).Draw(at.Add(hud.Point{0, 15}), style)
	}
	m.drawPlayer(c, f.shown.ToScreen(m.here()))
	if cursor := f.cursor(); cursor == f.shown.Size.Mul(0.5) {
		for turn := range 4 {
			way := hud.Direction(90 * float64(turn))
			c.Line(cursor.Add(way.Mul(4)), cursor.Add(way.Mul(11)), 2, hud.Paper)
		}
	}
	m.drawLegend(c)
}

// drawLegend shows what is under the cursor, and a scale.
func (m *Maps) drawLegend(c *hud.Canvas) {
	const width, longestBar = 204, 110
	corner := hud.Point{c.Size[0] - hud.Margin - width, hud.Margin}
	c.Rect(corner, hud.Point{width, 3*hud.LineHeight + 16}, hud.Shade)
	line := func(n float64) hud.Point { return corner.Add(hud.Point{8, 6 + n*(hud.LineHeight+2)}) }
	c.Write(m.game.Engine.Info().Name).Fit(width-16).Draw(line(0), hud.Style{Colour: hud.Amber})

	at, metres := m.Cursor()
	place := c.Write("x ").Number(at[0], 0).Add("  z ").Number(at[1], 0)
	if ground := m.game.Engine.Ground(at[0], at[1]); ground.Found {
		place.Add("  y ").Number(ground.Height, 0)
	}
	place.Fit(width-16).Draw(line(1), hud.Style{})

	length := roundLength(longestBar * metres)
	bar := math.Round(length / metres)
	c.Rect(line(2).Add(hud.Point{0, 9}), hud.Point{bar, 2}, hud.Paper)
	c.Rect(line(2).Add(hud.Point{0, 4}), hud.Point{1, 6}, hud.Paper)
	c.Rect(line(2).Add(hud.Point{bar - 1, 4}), hud.Point{1, 6}, hud.Paper)
	c.Write("").Distance(length).Draw(line(2).Add(hud.Point{bar + 6, 0}), hud.Style{})
}

// roundLength returns the greatest of 1, 2, 5, 10, 20 and so on that is within a limit.
func roundLength(limit float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(limit)))
	for _, step := range [...]float64{5, 2} {
		if step*power <= limit {
			return step * power
		}
	}
	return power
}
