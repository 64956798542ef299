package render

import (
	"math"
	"slices"

	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/systems"
)

// skirts close the cracks between patches. Each edge hangs a wall that is measured to reach just
// below its neighbour's edge, so no cliff is too high and no pixel is filled for nothing.
type skirts struct {
	// drops holds the height of each side's wall, for each of chunks.
	drops  [][4]float32
	chunks []*terrain.Chunk
	index  map[caches.TileKey]int
	// gaps holds the borders of this fitting, and earlier those of the last, most of which recur.
	gaps, earlier map[[2]*terrain.Chunk][2]float32
}

// Two meshes may each be out by their tolerance at several levels, so a wall hangs this many lower.
const skirtErrors = 5

var neighbourOffsets = [4][2]int{terrain.West: {-1, 0}, terrain.East: {1, 0}, terrain.North: {0, -1}, terrain.South: {0, 1}}

// fit measures the walls, unless the patches are those of the last call.
func (s *skirts) fit(patches []systems.Patch) {
	if slices.EqualFunc(s.chunks, patches, func(chunk *terrain.Chunk, patch systems.Patch) bool { return chunk == patch.Chunk }) {
		return
	}
	if s.index == nil {
		s.index, s.gaps, s.earlier = map[caches.TileKey]int{}, map[[2]*terrain.Chunk][2]float32{}, map[[2]*terrain.Chunk][2]float32{}
	}
	s.gaps, s.earlier = s.earlier, s.gaps
	defer clear(s.earlier)
	clear(s.index)
	clear(s.chunks)
	s.chunks, s.drops = s.chunks[:0], s.drops[:0]
	for i := range patches {
		s.index[patches[i].Key] = i
		s.chunks, s.drops = append(s.chunks, patches[i].Chunk), append(s.drops, [4]float32{})
	}
	// Each border is measured from its finer side, which has only one neighbour there.
	for i, chunk := range s.chunks {
		for side := range terrain.Side(4) {
			j, found := s.neighbour(chunk.Key, side)
			if !found || j < i && s.chunks[j].Key.Zoom() == chunk.Key.Zoom() {
				continue
			}
			border := [2]*terrain.Chunk{chunk, s.chunks[j]}
			gap, known := s.earlier[border]
			if !known {
				gap[0], gap[1] = gapBetween(chunk, s.chunks[j], side)
			}
			s.gaps[border] = gap
			s.drops[i][side] = max(s.drops[i][side], gap[0])
			s.drops[j][side^1] = max(s.drops[j][side^1], gap[1])
		}
	}
}

// neighbour finds the patch across a side, if it is no finer than key.
func (s *skirts) neighbour(key caches.TileKey, side terrain.Side) (int, bool) {
	zoom, x, y := key.Unpack()
	x, y = x+neighbourOffsets[side][0], y+neighbourOffsets[side][1]
	if (x|y)>>zoom != 0 {
		return 0, false
	}
	for across := caches.PackTileKey(zoom, x, y); across != key; across, key = across.Parent(), key.Parent() {
		if i, found := s.index[across]; found {
			return i, true
		}
	}
	return 0, false
}

// edge is the samples along one side of a chunk, measured along the border in sides of the root tile.
type edge struct {
	samples     []float32
	step, cells int
	start, cell float64
}

func edgeOf(chunk *terrain.Chunk, side terrain.Side) edge {
	start, north, length := chunk.Key.Within(caches.RootKey)
	if side <= terrain.East {
		start = north
	}
	first, step := chunk.Along(side)
	return edge{chunk.Grid.Samples[first:], step, chunk.Grid.Cells, start, length / float64(chunk.Grid.Cells)}
}

// heightsAt returns the height of the edge, and that of its parent's, from which it morphs.
func (e *edge) heightsAt(along float64) (own, coarse float32) {
	at := (along - e.start) / e.cell
	between := func(span int) float32 {
		i := max(0, min(int(at)&-span, e.cells-span))
		from, to := e.samples[i*e.step], e.samples[(i+span)*e.step]
		return from + (to-from)*float32(at-float64(i))/float32(span)
	}
	return between(1), between(2)
}

// gapBetween returns the most that a chunk's edge may lie above, and below, that of a neighbour which
// is no smaller. Both are positive.
func gapBetween(chunk, neighbour *terrain.Chunk, side terrain.Side) (above, below float32) {
	own, other := edgeOf(chunk, side), edgeOf(neighbour, side^1)
	above, below = math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat32
	step := min(own.cell, other.cell)
	for i := range int(own.cell/step)*own.cells + 1 {
		along := own.start + float64(i)*step
		a, b := own.heightsAt(along)
		c, d := other.heightsAt(along)
		for _, gap := range [...]float32{a - c, a - d, b - c, b - d} {
			if gap > above { // and so not NaN
				above = gap
			} else if -gap > below {
				below = -gap
			}
		}
	}
	return above, below
}

// hangSkirt adds a wall below an edge of the mesh.
func (t *terrainPass) hangSkirt(p *projector, edge []uint16, drop float32, eye *terrain.Eye) {
	corners := p.begin(p.out, 2*len(edge))
	clear(corners)
	for i, number := range edge {
		if number != terrain.Gap {
			v := &t.mesher.Vertices[number]
			distance := float32(math.Sqrt(float64(v.X*v.X + v.Z*v.Z + eye.Above*eye.Above)))
			t.basis.place(&corners[2*i], v.X, v.Y, v.Z)
			t.basis.place(&corners[2*i+1], v.X, v.Y-drop-skirtErrors*eye.Tolerance*distance, v.Z)
		}
	}
	p.project()
	p.twoSided = true // only a wall that faces the eye is hung
	for i := 1; i < len(edge); i++ {
		if top := uint32(2 * i); edge[i-1] != terrain.Gap && edge[i] != terrain.Gap {
			p.triangle(top-2, top, top+1)
			p.triangle(top-2, top+1, top-1)
		}
	}
}
