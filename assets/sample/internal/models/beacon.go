package models

// BeaconHearth is the height of the logs in a beacon's bowl.
const BeaconHearth = 6.1

func beacons() []design { return []design{{"beacon", Beacon, beacon}} }

// beacon is a fire bowl on a column, up three steps and among four banners.
func beacon(b *builder) {
	const steps, rise, tread, radius, rim = 3, 0.28, 0.9, 6.4, BeaconHearth + 0.1
	sides := byDetail(b, 12, 6, 4)
	for step := range byDetail(b, steps, 1) {
		out, top := radius-tread*float32(step), rise*float32(step+1)
		b.lathe(granite, sides, ring{out, footing, 0.6}, ring{out, top, 0.85})
		b.paving(flagstones, sides, out, top)
	}
	b.lathe(sandstone, byDetail(b, 8, 4), byDetail(b,
		[]ring{{1.35, 0, 0.8}, {1.3, 1.7, 0.9}, {0.85, 2.1, 1}, {0.65, 4.5, 1}, {1, 4.9, 0.8}},
		[]ring{{1.2, 0, 0.9}, {0.7, 4.9, 1}})...)
	b.lathe(copper, sides, ring{0.6, 4.8, 0.6}, ring{1.7, 5.4, 0.85}, ring{2, rim, 1.1})
	b.lathe(shadow, sides, ring{2, rim, 1}, ring{0, rim - 0.5, 1})
	if b.detail == full {
		for log := range 5 {
			b.at(vec{}, 36*float32(log), func() { b.block(tarred, vec{0, rim - 0.3 + 0.12*float32(log), 0}, vec{2.9, 0.26, 0.26}) })
		}
	}
	if b.detail <= reduced {
		b.eachCorner(7, func() { b.at(vec{}, 45, b.banner) })
	}
}

// paving adds a level disc that fits a lathe of the same sides and radius.
func (b *builder) paving(f finish, sides int, radius, y float32) {
	points := make([]vec, sides)
	for side := range points {
		x, z := circle(float32(side) / float32(sides))
		points[side] = vec{x, 0, z}.Mul(polygonRadius(radius, sides)).Add(vec{0, y, 0})
	}
	b.face(f, points...)
}

func (b *builder) banner() {
	const top = 7.6
	b.walls(tarred, 0.2, 0.2, 0, top+0.5)
	b.sheet(redCloth, vec{-0.55, top, 0.14}, vec{-0.55, top - 2.6, 0.14}, vec{0, top - 3.3, 0.14}, vec{0.55, top - 2.6, 0.14}, vec{0.55, top, 0.14})
	if b.detail == full {
		b.block(tarred, vec{0, top, 0.1}, vec{1.5, 0.12, 0.16})
	}
}
