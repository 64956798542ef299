package reduce

import (
	"math"
	"slices"
)

const (
	leafFaces = 4
	// searchLimit bounds a search among triangles that all overlap. Giving up only refuses a collapse.
	searchLimit = 1024
)

// tree is a hierarchy of boxes over faces in Morton order. Node n has children 2n and 2n+1.
type tree struct {
	boxes []box
	faces []int32
}

type box struct{ low, high vector }

func emptyBox() box {
	far := math.Inf(1)
	return box{vector{far, far, far}, vector{-far, -far, -far}}
}

func (b *box) include(low, high vector) {
	b.low = vector{lesser(b.low.x, low.x), lesser(b.low.y, low.y), lesser(b.low.z, low.z)}
	b.high = vector{greater(b.high.x, high.x), greater(b.high.y, high.y), greater(b.high.z, high.z)}
}

func (b *box) overlaps(o *box) bool {
	return b.low.x <= o.high.x && b.high.x >= o.low.x && b.low.y <= o.high.y && b.high.y >= o.low.y &&
		b.low.z <= o.high.z && b.high.z >= o.low.z
}

// lesser and greater are faster than min and max, which must look for NaN.
func lesser(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

func greater(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

// mortonOrder returns the indices of triangles within the unit sphere, neighbours together.
func mortonOrder(triangles []triangle) []int32 {
	spread := func(coordinate float64) uint64 {
		bits := uint64((coordinate+1)*511.5) & 1023
		bits = (bits | bits<<16) & 0x030000ff
		bits = (bits | bits<<8) & 0x0300f00f
		bits = (bits | bits<<4) & 0x030c30c3
		return (bits | bits<<2) & 0x09249249
	}
	keys := make([]uint64, len(triangles))
	for i := range triangles {
		centre := triangles[i].centre()
		keys[i] = (spread(centre.x)|spread(centre.y)<<1|spread(centre.z)<<2)<<32 | uint64(i)
	}
	slices.Sort(keys)
	order := make([]int32, len(keys))
	for i, key := range keys {
		order[i] = int32(uint32(key))
	}
	return order
}

// fit sets the boxes around the tree's faces, which are indices into triangles.
func (t *tree) fit(triangles []triangle) {
	leaves := 1
	for leaves*leafFaces < len(t.faces) {
		leaves *= 2
	}
	t.boxes = slices.Grow(t.boxes[:0], 2*leaves)[:2*leaves]
	for node := 2*leaves - 1; node > 0; node-- {
		around := emptyBox()
		if node < leaves {
			around = t.boxes[2*node]
			around.include(t.boxes[2*node+1].low, t.boxes[2*node+1].high)
		} else {
			for _, face := range t.leaf(node) {
				shape := &triangles[face]
				around.include(shape.a, shape.a)
				around.include(shape.b, shape.b)
				around.include(shape.c, shape.c)
			}
		}
		t.boxes[node] = around
	}
}

func (t *tree) leaf(node int) []int32 {
	first := (node - len(t.boxes)/2) * leafFaces
	return t.faces[min(first, len(t.faces)):min(first+leafFaces, len(t.faces))]
}

// find returns a face near p that is accepted, or none.
func (t *tree) find(p vector, reach float64, accept func(face int32) bool) int32 {
	around := box{p.sub(vector{reach, reach, reach}), p.add(vector{reach, reach, reach})}
	for node, steps := 1, 0; steps < searchLimit; steps++ {
		if t.boxes[node].overlaps(&around) {
			if node < len(t.boxes)/2 {
				node *= 2
				continue
			}
			for _, face := range t.leaf(node) {
				if accept(face) {
					return face
				}
			}
		}
		for node&1 == 1 {
			node /= 2
		}
		if node == 0 {
			break
		}
		node++
	}
	return none
}
