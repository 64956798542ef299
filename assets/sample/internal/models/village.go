package models

func villageWorks() []design {
	return []design{
		{"church", Church, church(sandstone, slate, 17)},
		{"chapel", Church, church(limewash, redTiles, 12)},
		{"stone-windmill", Windmill, windmill(limewash, shingles, 12)},
		{"smock-windmill", Windmill, windmill(tarred, thatch, 10)},
		{"well", Well, well},
		{"red-stall", Stall, stall(redCloth)},
		{"blue-stall", Stall, stall(blueCloth)},
		{"haystack", Haystack, haystack},
	}
}

func church(wall, cover finish, length float32) func(*builder) {
	return func(b *builder) {
		nave := room{wall, 0.3*length + 4, length, 0.2*length + 3, pews}
		nave.build(b)
		nave.windows(b, 2, 2)
		roof{cover, wall, nave.width, length, 0.6 * nave.width, false}.buildEndOn(b, nave.height)
		b.at(vec{0, 0, length / 2}, 0, func() { b.window(0, nave.height-1.4, 1.5, 1.8) })
		belfry := room{wall, 4.6, 4.6, length + 1, nil}
		b.at(vec{(nave.width + belfry.width) / 2, 0, length/2 - 2}, 0, func() {
			belfry.build(b)
			belfry.windows(b, belfry.height-3.4, 1.8)
			b.at(vec{}, 45, func() { b.cone(cover, 4, 3.3, belfry.height, 1.55*belfry.height) })
		})
	}
}

func windmill(wall, cover finish, height float32) func(*builder) {
	return func(b *builder) {
		sides := byDetail(b, 10, 6, 4)
		b.at(vec{}, 180/float32(sides), func() {
			b.lathe(wall, sides, ring{3.7, footing, 0.85}, ring{2.2, height, 1})
			b.cone(cover, sides, 2.7, height, height+3.2)
		})
		if b.detail == full {
			b.block(tarred, vec{0, height - 0.5, 3}, vec{0.6, 0.6, 1.8})
			b.block(wall, vec{0, footing, 2.8}, vec{2.4, 2.7 - footing, 1.4})
			b.shutDoor(0, 3.5)
		}
		b.at(vec{0, height - 0.2, 3.8}, 0, func() { sails(b, 0.72*height) })
	}
}

func sails(b *builder, length float32) {
	for i := range 4 {
		x, y := circle(float32(i)/4 + 0.09)
		at := func(along, across, z float32) vec { return vec{x*along + y*across, y*along - x*across, z} }
		b.sheet(sailcloth, at(1.4, 0, 0), at(1.4, 1.5, 0), at(length, 1.9, 0), at(length, 0, 0))
		if b.detail == full {
			b.sheet(tarred, at(0, -0.2, 0.12), at(0, 0.1, 0.12), at(length+0.2, 0.06, 0.12), at(length+0.2, -0.14, 0.12))
		}
	}
}

func well(b *builder) {
	sides := byDetail(b, 8, 4)
	b.lathe(granite, sides, ring{1.1, footing, 0.8}, ring{1.1, 0.9, 1})
	roof{shingles, oak, 2, 1.4, 0.7, false}.build(b, 2.6)
	if b.detail == full {
		b.lathe(granite, sides, ring{1.1, 0.9, 1}, ring{0.8, 0.9, 1}, ring{0.8, 0.4, 0.5})
		b.lathe(water, sides, ring{0.8, 0.4, 1}, ring{0, 0.4, 1})
		b.block(tarred, vec{-0.92, 0.9, 0}, vec{0.16, 2, 0.16})
		b.block(tarred, vec{0.92, 0.9, 0}, vec{0.16, 2, 0.16})
	}
}

func stall(cloth finish) func(*builder) {
	return func(b *builder) {
		b.block(oak, vec{0, footing, 0.7}, vec{2.6, 0.9 - footing, 1})
		stripes := byDetail(b, 5, 1)
		for i := range stripes {
			left, right := 3.2*float32(i)/float32(stripes)-1.6, 3.2*float32(i+1)/float32(stripes)-1.6
			b.sheet([]finish{cloth, sailcloth}[i%2], vec{left, 2.2, 1.7}, vec{right, 2.2, 1.7}, vec{right, 3, -1.5}, vec{left, 3, -1.5})
		}
		if b.detail == full {
			for _, post := range []vec{{-1.4, 2.28, 1.3}, {1.4, 2.28, 1.3}, {-1.4, 2.93, -1.3}, {1.4, 2.93, -1.3}} {
				b.at(vec{post[0], 0, post[2]}, 0, func() { b.walls(tarred, 0.12, 0.12, -0.5, post[1]) })
			}
			b.block(cloth, vec{-0.6, 0.9, 0.7}, vec{0.9, 0.2, 0.6})
			b.block(thatch, vec{0.6, 0.9, 0.7}, vec{0.8, 0.3, 0.6})
		}
	}
}

func haystack(b *builder) {
	b.lathe(thatch, byDetail(b, 8, 4), ring{1.5, footing, 0.6}, ring{1.9, 1.7, 0.95}, ring{0, 4, 1.1})
}
