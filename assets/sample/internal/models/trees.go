package models

import "github.com/overland-engine/overland/assets/sample/internal/noise"

// species is a kind of tree at its usual size.
type species struct {
	leaves, bark          finish
	height, radius, trunk float32
	conifer               bool
}

var (
	fir    = species{finish{foliage, [3]uint8{66, 116, 76}}, tarred, 16, 3.6, 2.2, true}
	spruce = species{finish{foliage, [3]uint8{84, 130, 72}}, tarred, 14, 3.4, 2, true}
	beech  = species{finish{foliage, [3]uint8{112, 160, 64}}, tarred, 12, 4.6, 2.6, false}
	elm    = species{finish{foliage, [3]uint8{86, 138, 60}}, tarred, 13, 4.4, 3, false}
	birch  = species{finish{foliage, [3]uint8{164, 188, 78}}, sailcloth, 11, 3.1, 2.8, false}
	maple  = species{finish{foliage, [3]uint8{226, 156, 62}}, tarred, 10, 3.8, 2.4, false}
	poplar = species{finish{foliage, [3]uint8{104, 152, 66}}, tarred, 16, 2.1, 1.8, false}
)

func trees() []design {
	return []design{
		{"beech", Tree, beech.build}, {"elm", Tree, elm.build}, {"birch", Tree, birch.build},
		{"maple", Tree, maple.build}, {"fir", Tree, fir.build}, {"poplar", Poplar, poplar.build},
	}
}

func (s species) build(b *builder) {
	if b.detail <= reduced {
		b.lathe(s.bark, byDetail(b, 5, 3), ring{0.06*s.radius + 0.3, footing, 0.8}, ring{0, 0.8 * s.height, 1})
	}
	if s.conifer {
		s.buildTiers(b)
	} else {
		s.buildCrown(b)
	}
}

// level returns a ring of the crown, given its share of the radius and of the crown's height.
// Leaves are darker low down, in their own shade.
func (s species) level(out, up float32) ring {
	return ring{out * s.radius, s.trunk + up*(s.height-s.trunk), 0.7 + 0.42*up}
}

func (s species) buildTiers(b *builder) {
	switch b.detail {
	case full:
		b.lathe(s.leaves, 6, s.level(0, 0.05), s.level(1, 0), s.level(0, 0.62))
		b.at(vec{}, 30, func() { b.lathe(s.leaves, 6, s.level(0.76, 0.27), s.level(0, 0.82)) })
		b.lathe(s.leaves, 6, s.level(0.5, 0.56), s.level(0, 1))
	case reduced:
		b.lathe(s.leaves, 6, s.level(1, 0), s.level(0, 1))
	default:
		b.lathe(s.leaves, 3, s.level(0.95, -0.06), s.level(0, 1))
	}
}

// swell makes a crown lumpy, and lights it as one soft mass.
func (s species) swell(c *corner) {
	middle := vec{0, s.level(0, 0.35).y, 0}
	out := c.position.Sub(middle)
	lump := noise.Smooth(uint32(s.height), (out[0]+0.7*out[1])/4, (out[2]-0.6*out[1])/4)
	c.position = c.position.Add(out.Normalize().Mul(0.13 * s.radius * lump))
	c.normal = out.Normalize().Add(c.normal.Normalize().Mul(0.3))
	c.shade += 0.15 * lump
}

func (s species) buildCrown(b *builder) {
	b.shape = s.swell
	defer func() { b.shape = nil }()
	switch b.detail {
	case full:
		b.lathe(s.leaves, 6, s.level(0, 0), s.level(0.8, 0.13), s.level(1, 0.45), s.level(0.68, 0.82), s.level(0, 1))
	case reduced:
		b.lathe(s.leaves, 6, s.level(0, -0.02), s.level(0.98, 0.2), s.level(0.86, 0.72), s.level(0, 1.02))
	default:
		b.lathe(s.leaves, 4, s.level(0, -0.2), s.level(1.12, 0.45), s.level(0, 1.1))
	}
}
