package wmo

import (
	"cmp"
	"io"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/chunked"
)

// The flags of a group.
const (
	groupHasColours = 0x4
	groupOutdoors   = 0x8 | 0x40
	groupOccluder   = 0x4000000
)

// The flags of a triangle.
const (
	triangleDetail    = 0x04
	triangleCollision = 0x08
	triangleDrawn     = 0x20
)

// Group is the geometry of one room or shell.
type Group struct {
	// Vertices have the light that was baked into them as their colour, or white.
	Vertices []assets.Vertex
	// Indices are three for each triangle, whether or not it is drawn.
	Indices []uint16
	Batches []Batch
	// Coloured says that the file has vertex colours.
	Coloured bool

	flags uint32
	// triangles has each one's flags in the low byte.
	triangles []uint16
}

// Batch is a run of triangles that are drawn with one material.
type Batch struct {
	_             [6]int16
	FirstIndex    uint32
	Indices       uint16
	_, LastVertex uint16
	_, Material   uint8
}

type groupHeader struct {
	_, _, Flags       uint32
	_                 [7]uint32
	TransitionBatches uint16
	_                 [13]uint16
}

const groupHeaderBytes = 68

// ReadGroup reads one of a root's group files.
func ReadGroup(file *io.SectionReader, root *Root) (*Group, error) {
	outer, err := walk(file)
	if err != nil {
		return nil, err
	}
	if outer["MOGP"] == nil {
		return nil, chunked.Damaged("the file lacks MOGP")
	}
	var h groupHeader
	if err := chunked.Decode(outer["MOGP"], 0, &h); err != nil {
		return nil, err
	}
	chunks, err := chunked.Walk(outer["MOGP"], groupHeaderBytes)
	if err != nil {
		return nil, err
	}
	if chunks["MOVX"] != nil || chunks["MPY2"] != nil {
		return nil, chunked.Later("the file's triangles are in MOVX or MPY2")
	}
	g := &Group{flags: h.Flags}
	if err := g.readVertices(chunks); err != nil {
		return nil, err
	}
	if err := g.readTriangles(chunks, len(root.Materials)); err != nil {
		return nil, err
	}
	colours, err := chunked.Records[byte](chunks["MOCV"])
	if g.Coloured = h.Flags&groupHasColours != 0 && len(colours) >= 4*len(g.Vertices); g.Coloured {
		g.light(colours, root, g.Batches[:min(int(h.TransitionBatches), len(g.Batches))])
	}
	return g, err
}

func (g *Group) readVertices(chunks chunked.Index) error {
	var arrays [3][]float32
	for i, tag := range [...]string{"MOVT", "MONR", "MOTV"} {
		var err error
		if arrays[i], err = chunked.Records[float32](chunks[tag]); err != nil {
			return err
		}
	}
	positions, normals, uvs := arrays[0], arrays[1], arrays[2]
	if !chunked.Plausible(positions...) {
		return chunked.Damaged("a vertex is out of range")
	}
	// No index reaches farther.
	g.Vertices = make([]assets.Vertex, min(len(positions)/3, math.MaxUint16+1))
	for i := range g.Vertices {
		v := &g.Vertices[i]
		*v = assets.Vertex{Position: upright(positions[3*i:]), Normal: [3]float32{0, 1, 0}, Color: white}
		if 3*i+3 <= len(normals) {
			n := upright(normals[3*i:])
			if length := float32(math.Sqrt(float64(n[0]*n[0] + n[1]*n[1] + n[2]*n[2]))); length > 1e-6 && chunked.Plausible(length) {
				v.Normal = [3]float32{n[0] / length, n[1] / length, n[2] / length}
			}
		}
		if 2*i+2 <= len(uvs) && chunked.Plausible(uvs[2*i:2*i+2]...) {
			v.UV = [2]float32(uvs[2*i:])
		}
	}
	return nil
}

func (g *Group) readTriangles(chunks chunked.Index, materials int) error {
	var indexErr, triangleErr, batchErr error
	g.Indices, indexErr = chunked.Records[uint16](chunks["MOVI"])
	g.triangles, triangleErr = chunked.Records[uint16](chunks["MOPY"])
	g.Batches, batchErr = chunked.Records[Batch](chunks["MOBA"])
	if err := cmp.Or(indexErr, triangleErr, batchErr); err != nil {
		return err
	}
	for _, index := range g.Indices {
		if int(index) >= len(g.Vertices) {
			return chunked.Damaged("a triangle uses vertex %d of %d", index, len(g.Vertices))
		}
	}
	for _, b := range g.Batches {
		if b.FirstIndex%3 != 0 || int64(b.FirstIndex)+int64(b.Indices) > int64(len(g.Indices)) {
			return chunked.Damaged("a batch lies outside the triangles")
		}
		if int(b.Material) >= materials {
			return chunked.Damaged("a batch uses material %d of %d", b.Material, materials)
		}
	}
	return nil
}

func (g *Group) collides(triangle int) bool {
	if triangle >= len(g.triangles) {
		return true
	}
	flags := g.triangles[triangle]
	return flags&triangleCollision != 0 || flags&(triangleDrawn|triangleDetail) == triangleDrawn
}

// light sets the vertices' colours. The game halves them on loading and doubles them when it draws;
// here neither is done. With unified lighting they add to the sun or to the ambient colour, so out
// of doors, where the engine has its own sun, they are left out.
func (g *Group) light(colours []byte, root *Root, transition []Batch) {
	var ambient [3]uint8
	if root.flags&rootUnifiedLighting != 0 {
		if ambient = root.ambient; g.flags&groupOutdoors != 0 {
			return
		}
	}
	lastTransition := -1
	for _, b := range transition {
		lastTransition = max(lastTransition, int(b.LastVertex))
	}
	for i := range g.Vertices {
		stored, gain := colours[4*i:], 64
		if root.flags&rootColoursAsStored == 0 && i > lastTransition {
			gain += int(stored[3])
		}
		for c := range ambient {
			g.Vertices[i].Color[c] = uint8(min(int(stored[2-c])*gain/64+int(ambient[c]), 255))
		}
	}
}
