package reduce

import (
	"math"

	"github.com/overland-engine/overland/assets"
)

const (
	// Colours no farther apart than likeColour, in sRGB steps, can stand for each other.
	likeColour = 56
	// A face is patterned if its texture differs from an even blend by more than patternContrast.
	patternContrast = 24
	// patchReach is the tolerance, in sides of a square of its area, at which a patch may lose its colour.
	patchReach = 0.25
)

// patch is a run of touching faces of about one colour.
type patch struct {
	colour vector
	area   float64
}

// findPatches floods outwards from each face that has no patch yet.
func (s *simplifier) findPatches() {
	colours := make([]vector, len(s.faces))
	for f := range s.faces {
		colours[f], s.faces[f].patterned = s.appearance(&s.faces[f])
		s.faces[f].patch = none
	}
	flooded := make([]int32, len(s.points))
	var queue []int32
	for seed := range s.faces {
		if s.faces[seed].patch != none {
			continue
		}
		id, total := int32(len(s.patches)), patch{}
		s.faces[seed].patch = id
		for queue = append(queue, int32(seed)); len(queue) > 0; {
			f := queue[len(queue)-1]
			queue = queue[:len(queue)-1]
			area := s.full[f].normal().length() / 2
			total = patch{total.colour.add(colours[f].scale(area)), total.area + area}
			for _, p := range s.faces[f].points {
				if flooded[p] == id+1 || len(s.points[p].faces) > mostFacesMoved {
					continue
				}
				flooded[p] = id + 1
				for _, other := range s.points[p].faces {
					if s.faces[other].patch == none && alike(colours[other], colours[seed]) {
						s.faces[other].patch = id
						queue = append(queue, other)
					}
				}
			}
		}
		s.patches = append(s.patches, patch{total.colour.scale(1 / total.area), total.area})
	}
}

func alike(a, b vector) bool { return a.sub(b).squared() <= likeColour*likeColour }

// canStandFor reports whether a face of one patch may cover a probe of another.
func (s *simplifier) canStandFor(covering, covered int32) bool {
	p := &s.patches[covered]
	return covering == covered || p.area*patchReach*patchReach < s.tolerance*s.tolerance || alike(p.colour, s.patches[covering].colour)
}

// appearance returns a face's mean colour, and whether its texture has detail.
func (s *simplifier) appearance(f *face) (colour vector, patterned bool) {
	var tint vector
	for _, c := range f.corners {
		tint = tint.add(vector{float64(c.colour[0]), float64(c.colour[1]), float64(c.colour[2])}.scale(1.0 / 3))
	}
	material := s.material(f)
	if material.Texture == 0 {
		return tint, false
	}
	texture, uvs := &s.model.Textures[material.Texture-1], f.uvs()
	even := triangle{texel(texture, material, uvs.a), texel(texture, material, uvs.b), texel(texture, material, uvs.c)}
	// The spots are irregular, so that a pattern that repeats cannot hide between them.
	spots := [...][2]float64{{0.13, 0.19}, {0.71, 0.11}, {0.17, 0.61}, {0.37, 0.31}}
	for _, spot := range spots {
		seen := texel(texture, material, uvs.at(spot[0], spot[1]))
		colour = colour.add(seen.scale(1.0 / (255 * float64(len(spots)))))
		patterned = patterned || seen.sub(even.at(spot[0], spot[1])).squared() > patternContrast*patternContrast
	}
	return vector{colour.x * tint.x, colour.y * tint.y, colour.z * tint.z}, patterned
}

func (f *face) uvs() triangle {
	return triangle{f.corners[0].place(), f.corners[1].place(), f.corners[2].place()}
}

func (p paint) place() vector { return vector{float64(p.uv[0]), float64(p.uv[1]), 0} }

// texel gives what is cut out as black, so that the outline of a mask counts as detail.
func texel(t *assets.Texture, material *assets.Material, uv vector) vector {
	pixel := t.Mips[0][4*(wrapTexelIndex(uv.y, t.Height, material.WrapV)*t.Width+wrapTexelIndex(uv.x, t.Width, material.WrapU)):]
	if float32(pixel[3]) < 255*material.AlphaCutoff {
		return vector{}
	}
	return vector{float64(pixel[0]), float64(pixel[1]), float64(pixel[2])}
}

// wrapTexelIndex returns the index of the texel at a texture coordinate, on an axis of size texels.
func wrapTexelIndex(coordinate float64, size int, mode assets.Wrap) int {
	index := int(math.Floor(coordinate * float64(size)))
	if mode == assets.Clamp {
		return max(0, min(index, size-1))
	}
	period := 2 * size
	index = (index%period + period) % period
	if mode == assets.Mirror {
		return min(index, period-1-index)
	}
	return index % size
}
