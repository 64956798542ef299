package models

// Furniture keeps clear of the aisle from the door to the middle of the room.

func tables(b *builder, r room) {
	for _, x := range []float32{1.5 - r.width/2, r.width/2 - 1.5} {
		b.block(oak, vec{x, 0.7, 0}, vec{1, 0.1, 2.4})
		b.block(tarred, vec{x, 0, 0}, vec{0.3, 0.7, 1.8})
		b.block(tarred, vec{x - 0.9, 0, 0}, vec{0.35, 0.45, 2.4})
		b.block(tarred, vec{x + 0.9, 0, 0}, vec{0.35, 0.45, 2.4})
	}
	hearth(b, r)
}

func hearth(b *builder, r room) {
	b.at(vec{0, 0, 0.3 - r.depth/2}, 0, func() {
		b.walls(brick.dimmed(), 2.2, 0.6, 0, r.height)
		b.panel(shadow, -0.75, 0.75, floor, 1.3, 0.3+proud)
		b.face(lamplight, vec{-0.45, floor, 0.45}, vec{0.45, floor, 0.45}, vec{0, 0.95, 0.45})
	})
}

func pews(b *builder, r room) {
	length := r.width/2 - 1.5
	for z := 4 - r.depth/2; z < r.depth/2-2; z += 2.6 {
		b.block(oak, vec{1 + length/2, 0, z}, vec{length, 0.5, 0.5})
		b.block(oak, vec{-1 - length/2, 0, z}, vec{length, 0.5, 0.5})
	}
	b.block(limewash, vec{0, 0, 1.2 - r.depth/2}, vec{2, 1.1, 0.9})
	b.at(vec{0, 0, -r.depth / 2}, 0, func() { b.window(0, 1.8, 1.4, 1.4) })
}

func bales(b *builder, r room) {
	b.block(thatch, vec{1.2 - r.width/2, 0, 1.6 - r.depth/2}, vec{2, 1.6, 2.8})
	b.block(thatch, vec{r.width/2 - 1, 0, 1.2 - r.depth/2}, vec{1.6, 0.8, 2})
}
