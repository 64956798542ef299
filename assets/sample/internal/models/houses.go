package models

// house is a ground floor of stone or planks, storeys of timber framing, or one upon the other.
type house struct {
	width, depth float32
	// base is the finish of the ground floor, and baseHeight is zero if there is none.
	base       finish
	baseHeight float32
	plaster    finish
	storeys    int
	cover      finish
	// endOn turns a gable to the street.
	endOn, hipped, chimney, dormer bool
	furnish                        func(*builder, room)
	// wing stands behind the house, to the right.
	wing *house
}

func (h house) build(b *builder) {
	const plinth = 0.3
	eaves := max(h.baseHeight, plinth) + storey*float32(h.storeys)
	top := roof{h.cover, oak, h.width, h.depth, 0.48 * h.depth, h.hipped}
	ground := room{h.base, h.width, h.depth, h.baseHeight, h.furnish}
	switch {
	case h.storeys == 0:
		top.gable = h.base
		ground.build(b)
	case b.detail >= outline:
		b.framedWalls(h.plaster, h.width, h.depth, footing, eaves)
	case h.baseHeight == 0:
		b.walls(granite, h.width, h.depth, footing, plinth)
		b.framedWalls(h.plaster, h.width, h.depth, plinth, eaves)
	default:
		jetty := byDetail[float32](b, 0.6, 0)
		top.width, top.depth = h.width+jetty, h.depth+jetty
		ground.build(b)
		b.framedWalls(h.plaster, top.width, top.depth, h.baseHeight, eaves)
		if b.detail == full {
			b.ceiling(tarred, top.width, top.depth, h.baseHeight)
		}
	}
	if h.baseHeight > 0 && h.base.surface == masonry && (b.detail == full || h.storeys == 0) {
		ground.windows(b, 1.1, 0.8)
	}
	if h.furnish == nil {
		b.shutDoor(h.doorOffset(), h.depth/2)
	}
	if h.endOn {
		top.rise = 0.58 * h.width
		top.buildEndOn(b, eaves)
	} else {
		top.build(b, eaves)
	}
	h.buildRooftop(b, eaves, eaves+top.rise)
	if w := h.wing; w != nil {
		b.at(vec{(h.width-w.depth)/2 - 0.3, 0, 0.5 - (h.depth+w.width)/2}, -90, func() { w.build(b) })
	}
}

// doorOffset puts the door of a framed wall in the middle of a bay, over its window.
func (h house) doorOffset() float32 {
	if count := bays(h.width); h.baseHeight == 0 && int(count)%2 == 0 {
		return h.width / count / 2
	}
	return 0
}

func (h house) buildRooftop(b *builder, eaves, ridge float32) {
	if h.chimney && b.detail <= reduced {
		foot := vec{0.22 * h.width, ridge - 1.6, -0.5}
		if h.endOn {
			foot = vec{0.5, ridge - 1.6, -0.22 * h.depth}
		}
		b.block(granite, foot, vec{0.8, 2.6, 0.8})
	}
	if h.dormer && b.detail <= reduced {
		b.at(vec{-0.15 * h.width, eaves, h.depth/2 - 1.6}, 0, func() {
			b.framedWalls(h.plaster, 1.9, 2.6, 0.2, 2.1)
			roof{h.cover, oak, 1.9, 2.6, 0.8, false}.buildEndOn(b, 2.1)
		})
	}
}

func dwellings() []design {
	shed := &house{width: 5, depth: 4.4, base: oak, baseHeight: 2.7, cover: shingles}
	annex := &house{width: 5.6, depth: 5, plaster: whitewash, storeys: 1, cover: redTiles}
	return []design{
		{"thatched-cottage", Cottage, house{width: 8.4, depth: 6, plaster: whitewash, storeys: 1, cover: thatch, hipped: true, chimney: true}.build},
		{"long-cottage", Cottage, house{width: 11.2, depth: 6, plaster: cream, storeys: 1, cover: thatch, chimney: true}.build},
		{"dormer-cottage", Cottage, house{width: 8.4, depth: 7, plaster: cream, storeys: 1, cover: terracotta, chimney: true, dormer: true}.build},
		{"rose-cottage", Cottage, house{width: 6, depth: 8.4, plaster: rose, storeys: 1, cover: shingles, endOn: true, chimney: true}.build},
		{"stone-cottage", Cottage, house{width: 9, depth: 6, base: granite, baseHeight: 3.2, cover: slate, chimney: true, furnish: hearth}.build},
		{"white-cottage", Cottage, house{width: 8, depth: 6, base: limewash, baseHeight: 3.2, cover: redTiles, hipped: true, chimney: true}.build},
		{"farmhouse", Cottage, house{width: 11.2, depth: 6.4, plaster: ochre, storeys: 1, cover: redTiles, chimney: true, dormer: true, wing: shed}.build},
		{"gabled-house", Townhouse, house{width: 6.4, depth: 9, base: granite, baseHeight: 3, plaster: whitewash, storeys: 1, cover: terracotta, endOn: true, chimney: true}.build},
		{"tall-house", Townhouse, house{width: 6.4, depth: 8.4, base: sandstone, baseHeight: 3, plaster: duckEgg, storeys: 2, cover: slate, endOn: true, chimney: true}.build},
		{"ochre-house", Townhouse, house{width: 8.4, depth: 6.4, plaster: ochre, storeys: 2, cover: redTiles, chimney: true}.build},
		{"rose-house", Townhouse, house{width: 8.4, depth: 8.4, plaster: rose, storeys: 2, cover: terracotta, endOn: true, chimney: true}.build},
		{"merchants-house", Townhouse, house{width: 11, depth: 7, base: sandstone, baseHeight: 3, plaster: cream, storeys: 1, cover: terracotta, chimney: true, dormer: true}.build},
		{"manor", Townhouse, house{width: 11.2, depth: 7, plaster: whitewash, storeys: 2, cover: redTiles, hipped: true, chimney: true, wing: annex}.build},
		{"inn", Inn, house{width: 14, depth: 9, base: granite, baseHeight: 3.6, plaster: cream, storeys: 1, cover: redTiles, chimney: true, dormer: true, furnish: tables}.build},
		{"guildhall", Inn, house{width: 10, depth: 13, base: sandstone, baseHeight: 3.8, plaster: whitewash, storeys: 2, cover: slate, endOn: true, chimney: true, furnish: tables}.build},
		{"red-barn", Barn, house{width: 8, depth: 12, base: barnRed, baseHeight: 4, cover: shingles, endOn: true, furnish: bales}.build},
		{"tithe-barn", Barn, house{width: 14, depth: 8, base: oak, baseHeight: 3.8, cover: thatch, hipped: true, furnish: bales}.build},
	}
}
