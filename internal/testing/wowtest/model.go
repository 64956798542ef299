package wowtest

import (
	"fmt"
	"strings"
)

// Model is a WMO. Its coordinates are the files' own, with z up.
type Model struct {
	Flags     uint16
	Ambient   [4]uint8
	Materials []Material
	Groups    []Group
}

// Material is a record of MOMT.
type Material struct {
	Texture      string
	Flags, Blend int
}

// Group is a list of flat faces.
type Group struct {
	Flags             int
	TransitionBatches uint16
	Quads             []Quad
	// Colour, if set, is the blue, green, red and alpha of every vertex.
	Colour []byte
}

// Quad is two triangles, and a batch unless its material is [Invisible].
type Quad struct {
	// Corners run anticlockwise seen from the front.
	Corners         [4][3]float32
	Normal          [3]float32
	Flags, Material uint8
}

// The flags of a triangle, and the material of one that only collides.
const (
	Wall      = 0x20
	Detail    = 0x24
	Barrier   = 0x08
	Invisible = 0xFF
)

// Box returns the six walls of a box.
func Box(low, high [3]float32, material uint8) (quads []Quad) {
	ends := [2][3]float32{low, high}
	for face := range 6 {
		axis, end := face/2, face%2
		u, v := (axis+2-end)%3, (axis+1+end)%3
		quad := Quad{Flags: Wall, Material: material}
		quad.Normal[axis] = float32(2*end - 1)
		for i, c := range [4][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
			quad.Corners[i][axis], quad.Corners[i][u], quad.Corners[i][v] = ends[end][axis], ends[c[0]][u], ends[c[1]][v]
		}
		quads = append(quads, quad)
	}
	return quads
}

// Hut returns a WMO that is one box with one texture.
func Hut(low, high [3]float32, texture string) Model {
	return Model{Materials: []Material{{Texture: texture}}, Groups: []Group{{Flags: 0x8, Quads: Box(low, high, 0)}}}
}

// AddTo adds the root and the groups.
func (m Model) AddTo(files Files, path string) Files {
	var paths []string
	for _, material := range m.Materials {
		paths = append(paths, material.Texture)
	}
	text, offsets := names(paths)
	var materials, groups []byte
	for i, material := range m.Materials {
		materials = Bytes(materials, material.Flags, 0, material.Blend, offsets[i], zeros(48))
	}
	var all []Quad
	for i, g := range m.Groups {
		groups, all = Bytes(groups, g.Flags, bounds(g.Quads), -1), append(all, g.Quads...)
		dot := strings.LastIndex(path, ".")
		files[fmt.Sprintf("%s_%03d%s", path[:dot], i, path[dot:])] = g.bytes()
	}
	header := Tagged("MOHD", len(m.Materials), len(m.Groups), zeros(20), m.Ambient, 0, bounds(all), m.Flags, zeros(2))
	files[path] = Bytes(Tagged("MVER", 17), header, Tagged("MOTX", text), Tagged("MOMT", materials), Tagged("MOGN"), Tagged("MOGI", groups))
	return files
}

func bounds(quads []Quad) (box [2][3]float32) {
	box = [2][3]float32{quads[0].Corners[0], quads[0].Corners[0]}
	for _, quad := range quads {
		for _, corner := range quad.Corners {
			for axis, value := range corner {
				box[0][axis], box[1][axis] = min(box[0][axis], value), max(box[1][axis], value)
			}
		}
	}
	return box
}

func (g Group) bytes() []byte {
	var triangles, indices, positions, normals, uvs, batches, colours []byte
	for i, q := range g.Quads {
		first := uint16(4 * i)
		triangles = append(triangles, q.Flags, q.Material, q.Flags, q.Material)
		indices = append(indices, Bytes(first, first+1, first+2, first, first+2, first+3)...)
		positions, normals = append(positions, Bytes(q.Corners)...), append(normals, Bytes(q.Normal, q.Normal, q.Normal, q.Normal)...)
		uvs, colours = append(uvs, Bytes([]float32{0, 1, 1, 1, 1, 0, 0, 0})...), append(colours, Bytes(g.Colour, g.Colour, g.Colour, g.Colour)...)
		if q.Material != Invisible {
			batches = append(batches, Bytes(zeros(12), 6*i, uint16(6), first, first+3, uint8(0), q.Material)...)
		}
	}
	body := Bytes(Tagged("MOPY", triangles), Tagged("MOVI", indices), Tagged("MOVT", positions), Tagged("MONR", normals), Tagged("MOTV", uvs), Tagged("MOBA", batches))
	if g.Colour != nil {
		g.Flags, body = g.Flags|0x4, append(body, Tagged("MOCV", colours)...)
	}
	return Bytes(Tagged("MVER", 17), Tagged("MOGP", zeros(8), g.Flags, bounds(g.Quads), zeros(4), g.TransitionBatches, zeros(26), body))
}
