package settle

import (
	"math"

	"github.com/overland-engine/overland/assets/sample/internal/models"
)

// draw plans the village: the streets, then what stands on the square, then the rest.
func (v Village) draw(p *planner) {
	var streets [4]street
	for i := range streets {
		streets[i] = street{v.Centre, facing(v.Yaw + 90*float64(i)), p.dice.Between(-14, 14)}
		var line []Point
		for out := float64(squareHalf); out < streetLength-5; out += 13 {
			line = append(line, streets[i].at(out, 0))
		}
		p.pave(append(line, v.gate(i)))
	}
	v.drawSquare(p)
	for i, s := range streets {
		built := (45 + 75*v.size) * p.dice.Between(0.8, 1.2) * (1 - 0.25*float64(i%2))
		s.drawSide(p, 1, built, v.size)
		s.drawSide(p, -1, built, v.size)
	}
	v.drawOutskirts(p)
}

const squareHalf = 14

func (v Village) drawSquare(p *planner) {
	across, along := v.Axes()
	at := func(x, z float64) Point { return v.Centre.Add(across.Mul(x)).Add(along.Mul(z)) }
	p.plan.Yards = append(p.plan.Yards, Plot{v.Centre, along, Point{squareHalf, squareHalf}})
	p.build(models.Well, at(-11, -4), v.Yaw+20)
	p.build(models.Inn, at(-14, squareHalf+8), v.Yaw+180)
	if v.size > 0.1 {
		p.build(models.Church, at(19, squareHalf+12), v.Yaw+180)
	}
	if v.size > 0.4 {
		p.build(models.Stall, at(11, -7), v.Yaw-100)
		p.build(models.Stall, at(7, 8), v.Yaw-150)
		p.build(models.Stall, at(-6.5, 6), v.Yaw+150)
	}
	for _, x := range []float64{-1, 1} {
		p.build(models.Townhouse, at(x*(squareHalf+7), -11), v.Yaw-90*x)
		p.build(models.Tree, at(x*(squareHalf+14), 8), p.dice.Between(0, 360))
	}
}

func (v Village) drawOutskirts(p *planner) {
	// Between the streets, so that the roads that leave them pass by.
	between := func(near, far float64) Point {
		yaw := v.Yaw + 45 + 90*math.Floor(p.dice.Between(0, 4)) + p.dice.Between(-22, 22)
		return v.Centre.Add(facing(yaw).Mul(p.dice.Between(near, far)))
	}
	for _, group := range []struct {
		kind      models.Kind
		count     float64
		near, far float64
	}{
		{models.Windmill, 0.6 + 1.5*v.size, 120, 165},
		{models.Barn, 2 + 2*v.size, 70, 140},
		{models.Haystack, 5, 90, 165},
		{models.Tree, 12 + 14*v.size, 35, 160},
	} {
		for range int(group.count + p.dice.Between(0, 1)) {
			at := between(group.near, group.far)
			p.build(group.kind, at, yawOf(v.Centre.Sub(at))+p.dice.Between(-30, 30))
		}
	}
}

// street leaves a square, and bows to one side on the way to its gate.
type street struct {
	square, direction Point
	bow               float64
}

// at returns the point some way out from the square and some way beside the street.
func (s street) at(out, aside float64) Point {
	swing := math.Sin(math.Pi * (out - squareHalf) / (streetLength - squareHalf))
	return s.square.Add(s.direction.Mul(out)).Add(beside(s.direction).Mul(aside + s.bow*swing*swing))
}

// drawSide lines one side of the street with houses as far as built, and perhaps with poplars beyond.
func (s street) drawSide(p *planner, side, built, size float64) {
	out := squareHalf + 10.0
	for out < built {
		kind, setback := models.Cottage, p.dice.Between(9.5, 13)
		if p.dice.Chance(0.3 + size - out/110) {
			kind, setback = models.Townhouse, p.dice.Between(9.5, 10.5)
		}
		door, at := s.at(out, 0), s.at(out, side*setback)
		front := beside(s.at(out+1, 0).Sub(door)).Mul(-side)
		if p.build(kind, at, yawOf(front)+p.dice.Between(-5, 5)) {
			p.plan.Yards = append(p.plan.Yards, Plot{at.Add(door).Mul(0.5), front.Normalize(), Point{0, setback / 2}})
			out += p.dice.Between(9, 12) + out/25
		}
		out += 3
	}
	if p.dice.Chance(0.4) {
		for ; out < streetLength; out += 16 {
			p.build(models.Poplar, s.at(out, side*6.5), p.dice.Between(0, 360))
		}
	}
}
