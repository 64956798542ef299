package settle

import (
	"math"
	"slices"

	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/models"
)

const (
	longestRoad = 4600
	// A route is found on a ladder of points between two gates, whose rungs have this many lanes.
	lanes, laneWidth, rungGap = 9, 105, 210
)

// layRoads joins neighbouring villages where the ground allows, and returns the rough routes.
func (c *Country) layRoads() [][]Point {
	var routes [][]Point
	var scratch land.Scratch
	for i := range c.Villages {
		from := &c.Villages[i]
		var near []*Village
		for j := range c.Villages {
			if j != i && c.Villages[j].Centre.Sub(from.Centre).LenSqr() < longestRoad*longestRoad {
				near = append(near, &c.Villages[j])
			}
		}
		for _, to := range near {
			if to.Centre[0] < from.Centre[0] || slices.ContainsFunc(near, func(v *Village) bool { return v.between(from, to) }) {
				continue
			}
			if route := c.route(from, to); route != nil && c.bridgeable(route, &scratch) {
				routes = append(routes, route)
				c.addSite(around(2*bridgeApproach, route...), func(p *planner) { p.drawRoad(route) })
			}
		}
	}
	return routes
}

// between reports whether v is nearer to both of two villages than they are to each other, which
// makes a road between them needless: the relative neighbourhood graph (Toussaint, 1980).
func (v *Village) between(a, b *Village) bool {
	return max(v.Centre.Sub(a.Centre).LenSqr(), v.Centre.Sub(b.Centre).LenSqr()) < a.Centre.Sub(b.Centre).LenSqr()
}

// exit returns the gate that best faces a point, and a point straight on beyond it.
func (v *Village) exit(towards Point) (gate, beyond Point) {
	gate = v.gate(int(math.Round((yawOf(towards.Sub(v.Centre)) - v.Yaw) / 90)))
	return gate, gate.Add(gate.Sub(v.Centre).Mul(0.5))
}

// route returns the easiest line from one village to another, or nil if water or hills bar the way.
func (c *Country) route(from, to *Village) []Point {
	firstGate, start := from.exit(to.Centre)
	lastGate, end := to.exit(from.Centre)
	run := end.Sub(start)
	rungs, aside := int(run.Len()/rungGap), beside(run.Normalize())
	at := func(rung, lane int) Point {
		return start.Add(run.Mul(float64(rung) / float64(rungs))).Add(aside.Mul(laneWidth * float64(lane-lanes/2)))
	}
	type step struct {
		cost, height float64
		previous     int
	}
	var ladder [longestRoad/rungGap + 1][lanes]step
	for rung := range rungs + 1 {
		for lane := range lanes {
			here := &ladder[rung][lane]
			here.cost = math.Inf(1)
			height, toll := c.toll(at(rung, lane))
			here.height = height
			if rung == 0 && lane == lanes/2 {
				here.cost = 0
			}
			for previous := max(lane-1, 0); rung > 0 && previous <= min(lane+1, lanes-1); previous++ {
				last := &ladder[rung-1][previous]
				climb := (height - last.height) / 8
				if cost := last.cost + toll + climb*climb + 0.12*math.Abs(float64(lane-previous)); cost < here.cost {
					here.cost, here.previous = cost, previous
				}
			}
		}
	}
	if math.IsInf(ladder[rungs][lanes/2].cost, 1) {
		return nil
	}
	route := append(make([]Point, 0, rungs+3), lastGate)
	for rung, lane := rungs, lanes/2; rung >= 0; rung, lane = rung-1, ladder[rung][lane].previous {
		route = append(route, at(rung, lane))
	}
	return append(route, firstGate)
}

// toll returns the height of a point and the cost of taking a road through it.
func (c *Country) toll(at Point) (height, cost float64) {
	height, slope := c.lie(at)
	if height < 3 || slope > 0.26 || !c.clearOfRivers(at, 55) {
		return height, math.Inf(1)
	}
	if !c.clearOfRivers(at, 150) {
		cost = 1
	}
	// Skirting the woods makes a road wander even on a plain.
	return height, cost + 30*slope*slope + 1.5*c.island.Woods.Map.Interpolate(at.Elem())
}

func (p *planner) drawRoad(route []Point) {
	line := p.bridgeRivers(route)
	for range 3 {
		line = rounded(line)
	}
	p.pave(line)
	for _, bridge := range p.plan.Pieces {
		p.plan.Tracks = slices.DeleteFunc(p.plan.Tracks, func(t Track) bool {
			middle := Point{bridge.Position[0], bridge.Position[2]}
			return max(t.From.Sub(middle).Len(), t.To.Sub(middle).Len()) < models.BridgeReach
		})
	}
}
