package models

// roof covers a rectangle about the origin, with its ridge along x.
type roof struct {
	cover, gable       finish
	width, depth, rise float32
	hipped             bool
}

func (r roof) build(b *builder, eaves float32) {
	const thickness = 0.22
	overhang := byDetail[float32](b, 0.5, 0.5, 0.25)
	x, z := r.width/2+overhang, r.depth/2+overhang
	low, top, ridge := eaves-overhang*r.rise/(r.depth/2)+thickness, eaves+r.rise+thickness, x
	if r.hipped {
		ridge = max(x-0.8*z, 0.05)
	}
	edge := func(from, to vec) {
		if drop := (vec{0, thickness, 0}); b.detail == full {
			b.face(tarred, from.Sub(drop), to.Sub(drop), to, from)
		}
	}
	for _, yaw := range []float32{0, 180} {
		b.at(vec{}, yaw, func() {
			left, right, back, peak := vec{-x, low, z}, vec{x, low, z}, vec{x, low, -z}, vec{ridge, top, 0}
			b.face(r.cover, left, right, peak, vec{-ridge, top, 0})
			edge(left, right)
			if r.hipped {
				b.face(r.cover, right, back, peak)
				edge(right, back)
				return
			}
			b.face(r.gable, vec{r.width / 2, eaves, r.depth / 2}, vec{r.width / 2, eaves, -r.depth / 2}, vec{r.width / 2, top - thickness, 0})
			edge(right, peak)
			edge(peak, back)
			if b.detail == full {
				b.face(tarred, vec{x, low - thickness, z}, vec{-x, low - thickness, z}, vec{-x, top - thickness, 0}, vec{x, top - thickness, 0})
			}
		})
	}
	if r.hipped && b.detail == full {
		b.ceiling(tarred, 2*x, 2*z, low-thickness)
	}
}

// buildEndOn builds the roof with its ridge along z, so that a gable faces the front.
func (r roof) buildEndOn(b *builder, eaves float32) {
	r.width, r.depth = r.depth, r.width
	b.at(vec{}, 90, func() { r.build(b, eaves) })
}

// battlements crowns a rectangle with a parapet.
func (b *builder) battlements(f finish, width, depth, y float32) {
	const height = 0.9
	b.deck(flagstones, width, depth, y)
	if b.detail != full {
		return
	}
	b.eachSide(width, depth, func(_ int, length float32) { b.merlons(f, length, y, height) })
}

// merlons adds the teeth of a parapet to the top of a wall.
func (b *builder) merlons(f finish, length, y, height float32) {
	count := bays(length)
	for i := range int(count) {
		x, half := length*((float32(i)+0.5)/count-0.5), 0.3*length/count
		b.sheet(f, vec{x - half, y, 0}, vec{x + half, y, 0}, vec{x + half, y + height, 0}, vec{x - half, y + height, 0})
	}
}
