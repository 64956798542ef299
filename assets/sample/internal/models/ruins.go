package models

func ruins() []design {
	return []design{
		{"ruined-tower", Ruin, ruinedTower},
		{"ruined-abbey", Ruin, ruinedAbbey},
		{"stone-circle", Ruin, stoneCircle},
	}
}

// brokenWall adds a wall along x whose top runs through evenly spaced heights.
func (b *builder) brokenWall(length float32, heights ...float32) {
	const z = 0.5
	step := length / float32(len(heights)-1)
	for i, right := range heights[1:] {
		left, x0 := heights[i], float32(i)*step-length/2
		x1 := x0 + step
		if b.detail != full {
			b.sheet(mossy, vec{x0, footing, 0}, vec{x1, footing, 0}, vec{x1, right, 0}, vec{x0, left, 0})
			continue
		}
		b.face(mossy, vec{x0, footing, z}, vec{x1, footing, z}, vec{x1, right, z}, vec{x0, left, z})
		b.face(mossy, vec{x1, footing, -z}, vec{x0, footing, -z}, vec{x0, left, -z}, vec{x1, right, -z})
		b.face(mossy.dimmed(), vec{x0, left, z}, vec{x1, right, z}, vec{x1, right, -z}, vec{x0, left, -z})
	}
	if b.detail == full {
		b.at(vec{}, -90, func() { b.panel(mossy, -z, z, footing, heights[0], length/2) })
		b.at(vec{}, 90, func() { b.panel(mossy, -z, z, footing, heights[len(heights)-1], length/2) })
	}
}

func ruinedTower(b *builder) {
	tops := [4][]float32{1: {2, 7, 8, 13}, 2: {13, 14, 11, 12}, 3: {12, 9, 4, 3}}
	b.eachSide(8, 8, func(side int, length float32) {
		if side > 0 {
			b.brokenWall(length, tops[side]...)
		}
	})
	b.at(vec{2, 0, 6}, 25, func() { b.brokenWall(2, 0.9, 0.4) })
}

func ruinedAbbey(b *builder) {
	tops := [4][]float32{1: {1, 2, 6, 7, 3, 8}, 2: {8, 12, 15, 11, 8}, 3: {8, 7.5, 2, 1, 4, 0.6}}
	b.eachSide(12, 24, func(side int, length float32) {
		if side > 0 {
			b.brokenWall(length, tops[side]...)
		}
	})
	for i, height := range []float32{6, 2, 4.5, 6.5, 1.2, 3} {
		b.at(vec{float32(i%2)*5 - 2.5, 0, float32(i/2)*6 - 4}, 0, func() {
			b.lathe(mossy, byDetail(b, 6, 3), ring{0.55, footing, 0.8}, ring{0.5, height, 1}, ring{0, height + 0.2, 1})
		})
	}
}

func stoneCircle(b *builder) {
	const stones = 9
	for i := range stones {
		b.at(vec{}, 360*float32(i)/stones, func() {
			height := 3 + float32(i*5%4)/2
			b.at(vec{0, 0, 8}, 0, func() { b.brokenWall(1.8, height, height+float32(i%3-1)/2) })
		})
	}
	b.block(granite, vec{0, footing, 0}, vec{2.6, 0.8 - footing, 1.4})
}
