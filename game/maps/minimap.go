package maps

import (
	"image"
	"math"

	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/game/topdown"
)

const (
	// The picture is this much wider than what is shown of it, so that it can scroll for a while
	// before it must be drawn again.
	overscan = 1.4
	// On the ground the minimap spans this many metres, and from the air more.
	leastSpan, spanPerAltitude = 300, 5
	minimapPriority            = 0.5
)

type minimap struct {
	sheet
	centre hud.Point
	// The span is leastSpan doubled level times. shownLevel follows it smoothly.
	level, shownLevel float64
}

// minimapRadius is in points.
func minimapRadius(screen hud.Point) float64 { return math.Round(min(max(screen[1]/8.5, 46), 88)) }

// aimMinimap moves the viewer in jumps, since each move costs a new picture.
func (m *Maps) aimMinimap(*ecs.World) {
	mini, info := &m.mini, m.game.Engine.Info()
	at, _ := m.player.Whereabouts()
	altitude := max(at[1]-m.game.Engine.Ground(at[0], at[2]).Height, 0)
	if !m.game.Engine.Progress(m.game.Camera).Complete {
		return
	}
	if wanted := math.Log2(min(leastSpan+spanPerAltitude*altitude, 2*info.Size) / leastSpan); math.Abs(wanted-mini.level) > 0.7 {
		mini.level = math.Round(wanted)
	}
	if mini.shownLevel += (mini.level - mini.shownLevel) * 0.1; math.Abs(mini.level-mini.shownLevel) < 0.002 {
		mini.shownLevel = mini.level
	}
	span := leastSpan * math.Exp2(math.Ceil(max(mini.level, mini.shownLevel-0.1)))
	if m.here().Sub(mini.centre).Len() > span*(overscan-1)/2 {
		mini.centre = m.here()
	}
	screen, unit := m.hud.Size()
	across := 2 * minimapRadius(screen) * unit
	side := int(across * overscan)
	mini.aim(mini.centre, span/across, image.Pt(side, side), minimapPriority)
}

func (m *Maps) drawMinimap(c *hud.Canvas) {
	radius := minimapRadius(c.Size)
	middle := hud.Point{c.Size[0] - hud.Margin - radius - 2, hud.Margin + radius + 2}
	shown := topdown.View{Centre: m.here(), Size: middle.Mul(2), Zoom: 2 * radius / (leastSpan * math.Exp2(m.mini.shownLevel))}
	c.Disc(middle, radius+3, hud.Ink.Faded(0.8))
	outline := hud.Circle(middle, radius)
	m.mini.draw(c, shown, outline[:])
	c.Ring(middle, radius, 2, hud.Paper)
	north := middle.Sub(hud.Point{0, radius})
	c.Disc(north, 8, hud.Ink)
	c.Write("N").Draw(north.Sub(hud.Point{-1, 7}), hud.Style{Align: hud.Centre})
	for i := range m.options.Pins {
		pin := &m.options.Pins[i]
		if offset := shown.ToScreen(pin.At).Sub(middle); offset.Len() <= radius || pin.Goal {
			c.Pin(pin, middle.Add(offset.Mul(radius/max(offset.Len(), radius))))
		}
	}
	m.drawPlayer(c, middle)
}
