package models

func strongholds() []design {
	return []design{
		{"watchtower", Tower, watchtower},
		{"round-tower", Tower, func(b *builder) { turret(b, sandstone, redTiles, 3.6, 19) }},
		{"lighthouse", Lighthouse, lighthouse},
		{"keep", Keep, func(b *builder) { keep(b, granite, slate) }},
		{"castle", Keep, castle},
	}
}

func watchtower(b *builder) {
	shaft := room{granite, 6.4, 6.4, 15, hearth}
	shaft.build(b)
	shaft.windows(b, 9, 1.2)
	b.framedWalls(cream, 8, 8, shaft.height, shaft.height+storey)
	b.ceiling(tarred, 8, 8, shaft.height)
	roof{redTiles, oak, 8, 8, 4.5, true}.build(b, shaft.height+storey)
}

func turret(b *builder, wall, cover finish, radius, height float32) {
	sides := byDetail(b, 8, 5, 4)
	b.lathe(wall, sides, ring{1.1 * radius, footing, 0.8}, ring{radius, height, 1})
	b.cone(cover, sides, 1.25*radius, height, height+2.4*radius)
	if b.detail == full {
		for _, yaw := range []float32{22.5, 202.5} {
			b.at(vec{}, yaw, func() {
				b.at(vec{0, 0, 0.98 * radius}, 0, func() { b.window(0, height-3.2, 0.6, 1.2) })
			})
		}
	}
}

func lighthouse(b *builder) {
	const bands, height = 5, 22
	sides := byDetail(b, 10, 5, 3)
	at := func(band int) ring {
		up := float32(band) / bands
		return ring{3.8 - 1.5*up, footing + (height-footing)*up, 1}
	}
	for band := range bands {
		b.lathe([]finish{limewash, brick}[band%2], sides, at(band), at(band+1))
	}
	if b.detail <= reduced {
		b.lathe(granite, sides, at(bands), ring{3.1, height + 0.7, 1}, ring{0, height + 0.7, 1})
	}
	b.lathe(lamplight, sides, ring{1.7, height, 1}, ring{1.7, height + 3.2, 1})
	b.cone(copper, sides, 2.3, height+3.2, height+5.4)
}

func keep(b *builder, wall, cover finish) {
	hall := room{wall, 15, 15, 18, tables}
	hall.build(b)
	room{wall, hall.width, hall.depth, 0, nil}.windows(b, 11, 1.8)
	b.battlements(wall, hall.width, hall.depth, hall.height)
	b.eachCorner(hall.width, func() { turret(b, wall, cover, 2.3, hall.height+3.5) })
}

func castle(b *builder) {
	const side, height, thickness, gate = 40, 7, 2, 5
	b.at(vec{0, 0, -6}, 0, func() { keep(b, sandstone, redTiles) })
	b.eachCorner(side, func() { turret(b, sandstone, redTiles, 3.2, height+4) })
	b.eachSide(side, side, func(which int, length float32) {
		if b.detail == full {
			b.at(vec{0, 0, thickness / 2}, 0, func() { b.merlons(sandstone, length-6, height, 0.9) })
		}
		if which != 0 || b.detail >= outline {
			b.block(sandstone, vec{0, footing, 0}, vec{length, height - footing, thickness})
			return
		}
		half := vec{(length - gate) / 2, height - footing, thickness}
		b.block(sandstone, vec{-(length + gate) / 4, footing, 0}, half)
		b.block(sandstone, vec{(length + gate) / 4, footing, 0}, half)
		b.block(sandstone, vec{0, height - 2, 0}, vec{gate, 2, thickness})
		b.ceiling(tarred, gate, thickness, height-2)
	})
}
