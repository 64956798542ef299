package models

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
)

// GroveSlopes are the slopes of the groves of each kind, in order. Their ground falls towards +z, so
// that a grove turned downhill fits a hillside with its trees upright.
var GroveSlopes = [...]float32{0, 0.14, 0.28, 0.42}

// stands are where the trees of a grove grow. They are in pairs, which merge in the distance.
var stands = [...]struct{ x, z, scale float32 }{
	{-8.5, -5, 1.1}, {-4, -9, 0.8}, {8.5, -5.5, 1}, {8.8, 1, 0.85}, {-0.5, 9, 1.15}, {-5.5, 5, 0.75},
}

func groves() []design {
	var designs []design
	for _, mix := range []struct {
		name  string
		kind  Kind
		trees [len(stands)]species
	}{
		{"broadleaf", BroadleafGrove, [...]species{beech, birch, elm, beech, beech, elm}},
		{"mixed", MixedGrove, [...]species{fir, spruce, beech, maple, spruce, birch}},
		{"conifer", ConiferGrove, [...]species{fir, spruce, spruce, fir, fir, spruce}},
	} {
		for i, slope := range GroveSlopes {
			designs = append(designs, design{fmt.Sprintf("%s-grove-%d", mix.name, i), mix.kind, grove(mix.trees, slope)})
		}
	}
	return designs
}

func grove(trees [len(stands)]species, slope float32) func(*builder) {
	return func(b *builder) {
		for i, tree := range trees {
			stand := stands[i]
			if b.detail == distant {
				if i%2 == 1 {
					continue
				}
				stand.x, stand.z = 0.6*stand.x+0.4*stands[i+1].x, 0.6*stand.z+0.4*stands[i+1].z
				tree.radius, tree.conifer = 1.7*tree.radius, true
			}
			b.at(vec{stand.x, -slope * stand.z, stand.z}, 47*float32(i), func() {
				b.within(mgl32.Scale3D(stand.scale, stand.scale, stand.scale), func() { tree.build(b) })
			})
		}
	}
}
