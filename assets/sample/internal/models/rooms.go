package models

import "math"

const (
	storey        = 2.8
	wallThickness = 0.35
	doorWidth     = 1.8
	doorHeight    = 2.6
	// proud is how far doors and windows stand out from their walls.
	proud = 0.06
	floor = 0.08
)

// room is four walls about the origin, with a door in the middle of the front.
type room struct {
	wall                 finish
	width, depth, height float32
	// furnish, if set, opens the door and builds what is inside.
	furnish func(b *builder, r room)
}

func (r room) build(b *builder) {
	open := r.furnish != nil
	if !open || b.detail != full {
		b.walls(r.wall, r.width, r.depth, footing, r.height)
		if open && b.detail == reduced {
			b.panel(shadow, -doorWidth/2, doorWidth/2, 0, doorHeight, r.depth/2+proud)
		}
		return
	}
	b.eachSide(r.width, r.depth, func(side int, length float32) { b.wall(r.wall, length, r.height, side == 0) })
	b.at(vec{0, 0, r.depth / 2}, 0, b.doorFrame)
	b.interior(func() {
		inner := room{r.wall.dimmed(), r.width - 2*wallThickness, r.depth - 2*wallThickness, r.height - 0.1, nil}
		b.eachSide(inner.width, inner.depth, func(side int, length float32) {
			b.at(vec{}, 180, func() { b.wall(inner.wall, length, inner.height, side == 0) })
		})
		b.deck(oak.dimmed(), r.width, r.depth, floor)
		b.ceiling(tarred, inner.width, inner.depth, inner.height)
		r.furnish(b, inner)
	})
}

// wall adds one face of a wall, with or without a gap for a door.
func (b *builder) wall(f finish, length, height float32, doorway bool) {
	if !doorway {
		b.panel(f, -length/2, length/2, footing, height, 0)
		return
	}
	b.panel(f, -length/2, -doorWidth/2, footing, height, 0)
	b.panel(f, doorWidth/2, length/2, footing, height, 0)
	b.panel(f, -doorWidth/2, doorWidth/2, doorHeight, height, 0)
	b.panel(f, -doorWidth/2, doorWidth/2, footing, floor, 0)
}

// doorFrame lines the gap in a wall.
func (b *builder) doorFrame() {
	const post, depth = 0.24, wallThickness + 0.2
	b.at(vec{0, 0, -wallThickness / 2}, 0, func() {
		for _, x := range []float32{-doorWidth / 2, doorWidth / 2} {
			b.at(vec{x, 0, 0}, 0, func() { b.walls(tarred, post, depth, 0, doorHeight-0.05) })
		}
		b.block(tarred, vec{0, doorHeight - 0.05, 0}, vec{doorWidth + 2*post, post, depth})
		b.ceiling(tarred, doorWidth+2*post, depth, doorHeight-0.05)
	})
}

// shutDoor adds a door to a wall.
func (b *builder) shutDoor(x, z float32) {
	b.at(vec{x, 0, z}, 0, func() {
		if b.detail <= reduced {
			b.panel(oak, -0.8, 0.8, 0, 2.25, 2*proud)
		}
		if b.detail == full {
			b.block(tarred, vec{}, vec{2, 2.45, 2 * proud})
			b.block(flagstones, vec{0, -0.3, 0.2}, vec{2, 0.45, 0.5})
		}
	})
}

// window adds a pointed window to a wall.
func (b *builder) window(x, sill, width, height float32) {
	pointed := func(f finish, margin, z float32) {
		half, foot, spring := width/2+margin, sill-margin, sill+height
		b.face(f, vec{x - half, foot, z}, vec{x + half, foot, z}, vec{x + half, spring, z}, vec{x, spring + half, z}, vec{x - half, spring, z})
	}
	if b.detail == full {
		pointed(limewash, 0.16, proud)
	}
	if b.detail <= reduced {
		pointed(glass, 0, 2*proud)
	}
}

// bays returns how many bays of a storey's width best fit a wall.
func bays(length float32) float32 { return max(1, float32(math.Round(float64(length/storey)))) }

// windows adds a window to every bay of a room, except by its door.
func (r room) windows(b *builder, sill, height float32) {
	b.eachSide(r.width, r.depth, func(side int, length float32) {
		count := bays(length * 0.8)
		for bay := range int(count) {
			if x := length * ((float32(bay)+0.5)/count - 0.5); side != 0 || x*x > 3 || sill > doorHeight {
				b.window(x, sill, 0.8, height)
			}
		}
	})
}

// framedWalls adds timber-framed walls with whole bays, whose storeys are counted down from the top.
func (b *builder) framedWalls(f finish, width, depth, bottom, top float32) {
	b.eachSide(width, depth, func(_ int, length float32) {
		x, u, v, out := length/2, bays(length), (top-bottom)/storey, vec{0, 0, 1}
		b.fan(f, corner{vec{-x, bottom, 0}, out, [2]float32{0, v}, 0.9}, corner{vec{x, bottom, 0}, out, [2]float32{u, v}, 0.9},
			corner{vec{x, top, 0}, out, [2]float32{u, 0}, 1}, corner{vec{-x, top, 0}, out, [2]float32{0, 0}, 1})
	})
}
