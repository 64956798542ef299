package settle

import (
	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/models"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

// bridgeApproach is how far from the middle of a bridge its road is straight.
const bridgeApproach = 75

// crossing returns roughly where a straight line crosses a river, if it does.
func (c *Country) crossing(from, to Point) (Point, bool) {
	before, after := c.fromRiver(from), c.fromRiver(to)
	return from.Add(to.Sub(from).Mul(before / (before - after))), before*after < 0
}

// bridgeable reports whether a bridge would reach dry ground at every river on a route.
func (c *Country) bridgeable(route []Point, s *land.Scratch) bool {
	for i, to := range route[1:] {
		if at, crosses := c.crossing(route[i], to); crosses {
			s.Reset()
			middle, over := c.midstream(at, s)
			reach := over.Mul(models.BridgeReach)
			ground := c.island.Heights(s, land.Covering(land.FirmZoom, around(models.BridgeReach+1, middle)))
			if min(ground.Interpolate(middle.Add(reach).Elem()), ground.Interpolate(middle.Sub(reach).Elem())) < leastHeight {
				return false
			}
		}
	}
	return true
}

// bridgeRivers builds a bridge wherever a route crosses a river, and returns the route bent to meet
// each one squarely.
func (p *planner) bridgeRivers(route []Point) []Point {
	line := []Point{route[0]}
	for i, to := range route[1:] {
		if near, crosses := p.crossing(route[i], to); crosses {
			middle, over := p.midstream(near, &p.scratch)
			if p.fromRiver(route[i]) > 0 {
				over = over.Mul(-1)
			}
			if p.bridge(middle, over) {
				for _, along := range [...]float64{-1, -0.5, 0.5, 1} {
					line = append(line, middle.Add(over.Mul(along*bridgeApproach)))
				}
			}
		}
		line = append(line, to)
	}
	return line
}

// midstream returns the middle of the river near a point, and the direction across it.
func (c *Country) midstream(near Point, s *land.Scratch) (middle, over Point) {
	river := c.island.River.Grid(s, land.Covering(land.FirmZoom, around(200, near)))
	for range 3 {
		x, z := near.Elem()
		here := river.Interpolate(x, z)
		over = Point{river.Interpolate(x+4, z) - here, river.Interpolate(x, z+4) - here}.Normalize()
		near = near.Sub(over.Mul(min(max(here, -50), 50)))
	}
	return near, over
}

// bridge builds one, with a terrace at each end, unless the valley is dry.
func (p *planner) bridge(middle, over Point) bool {
	var ends [2]terrace
	var height float64
	for i, side := range [...]float64{-1, 1} {
		ends[i].Plot = Plot{middle.Add(over.Mul(side * (models.BridgeReach + 1))), over, Point{4.5, 4}}
		bank, _ := p.survey(&ends[i].Plot)
		height += bank / 2
	}
	if height > land.RiverSource-2 {
		return false
	}
	ends[0].height, ends[1].height = height, height
	p.plan.terraces = append(p.plan.terraces, ends[:]...)
	p.place(noise.Pick(&p.dice, p.catalogue.Of(models.Bridge)), middle, height, yawOf(over))
	return true
}
