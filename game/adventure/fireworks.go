package adventure

import (
	"math"

	"github.com/overland-engine/overland/game/hud"
)

// drawFireworks needs no state: each burst's place and colour follow from its number.
func drawFireworks(c *hud.Canvas, seconds, opacity float64) {
	const atOnce, lifetime, sparks = 6, 2.2, 40
	for slot := range atOnce {
		round, age := math.Modf(seconds/lifetime + float64(slot)/atOnce)
		burst := int(round)*atOnce + slot
		scatter := func(step float64) float64 { return math.Mod(float64(burst)*step, 1) }
		middle := hud.Point{c.Size[0] * (0.1 + 0.8*scatter(0.618)), c.Size[1] * (0.12 + 0.3*scatter(0.382*0.7))}
		colour := [...]hud.Colour{hud.Amber, hud.Red, hud.Paper, hud.Green, hud.Lilac}[burst%5].Faded(opacity * min(3*(1-age), 1))
		for spark := range sparks {
			at := func(age float64) hud.Point {
				reach := c.Size[1] * 0.17 * (1 - (1-age)*(1-age)*(1-age)) * (1 - 0.25*float64(spark%3))
				return middle.Add(hud.Direction(360 * float64(spark) / sparks).Mul(reach)).Add(hud.Point{0, c.Size[1] * 0.07 * age * age})
			}
			c.Line(at(max(age-0.1, 0)), at(age), 2.5, colour)
		}
	}
}
