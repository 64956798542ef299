package settle

import (
	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/models"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

const landmarkReach = 110

// raiseLandmarks scatters lighthouses, towers, keeps and ruins, away from the villages and routes.
func (c *Country) raiseLandmarks(routes [][]Point) {
	var scratch land.Scratch
	taken := scratch.Grid(c.island.Map.Window)
	take := func(shape Shape, reach float64) { Stamp(&taken, shape, reach, func(v *float32, _ float64) { *v = 1 }) }
	for _, route := range routes {
		for i, to := range route[1:] {
			take(&Track{route[i], to}, 260)
		}
	}
	for _, v := range c.Villages {
		take(&Plot{Centre: v.Centre, Front: Point{0, 1}}, clearing)
	}
	scatter(42, 2048, 3, func(at Point, dice *noise.Dice) bool {
		height, slope := c.lie(at)
		if height < 3 || height > 1500 || slope > 0.16 || taken.Interpolate(at.Elem()) > 0.3 || !c.clearOfRivers(at, 250) {
			return false
		}
		kind := noise.Pick(dice, []models.Kind{models.Tower, models.Tower, models.Keep, models.Ruin, models.Ruin})
		if c.bySea(at) {
			kind = models.Lighthouse
		}
		c.addSite(around(landmarkReach, at), func(p *planner) { p.drawLandmark(kind, at) })
		return true
	})
}

func (c *Country) bySea(at Point) bool {
	const deeperThanLakes = -25
	for turn := range 8 {
		if c.island.Map.Interpolate(at.Add(facing(45*float64(turn)).Mul(1200)).Elem()) < deeperThanLakes {
			return true
		}
	}
	return false
}

// drawLandmark builds on the first ground near a point that will take it.
func (p *planner) drawLandmark(kind models.Kind, near Point) {
	for range 4 {
		if p.build(kind, near.Add(Point{p.dice.Between(-50, 50), p.dice.Between(-50, 50)}), p.dice.Between(0, 360)) {
			return
		}
	}
}
