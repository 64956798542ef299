package wmo

import (
	"fmt"
	"slices"

	"github.com/overland-engine/overland/assets"
)

// MaxTriangles is the most triangles in all of a WMO's groups.
const MaxTriangles = 1 << 22

// The flags of a material.
const (
	materialUnlit    = 0x1
	materialTwoSided = 0x4
	materialClampU   = 0x40
	materialClampV   = 0x80
)

// The ways to blend. Those after these add or multiply light.
const (
	blendAlphaTest = 1
	blendAlpha     = 2
)

var white = [4]uint8{255, 255, 255, 255}

// Builder gathers the triangles of a root's groups into one part for each look and role.
type Builder struct {
	Root *Root
	// Parts count their textures from 1 into Textures.
	Parts    []assets.Part
	Textures []TextureUse
	// Notes say, each once, what could not be drawn as the game draws it.
	Notes []string

	partOf    map[assets.Material]int
	triangles int
}

// TextureUse is a texture that a part needs.
type TextureUse struct {
	Path string
	// Masked says that its alpha cuts pixels out. Otherwise its alpha means something else, such as gloss.
	Masked bool
}

// Add adds the triangles of a group that are drawn or that collide.
func (b *Builder) Add(g *Group) error {
	if g.flags&groupOccluder != 0 {
		return nil
	}
	count := len(g.Indices) / 3
	if b.triangles += count; b.triangles > MaxTriangles {
		return fmt.Errorf("the file's groups have more than %d triangles; split the model", MaxTriangles)
	}
	drawnWith := make([]*Material, count)
	for _, batch := range g.Batches {
		material := &b.Root.Materials[batch.Material]
		if material.blend > blendAlpha {
			b.note("surfaces that add or multiply light are not drawn")
			continue
		}
		for i := range int(batch.Indices) / 3 {
			drawnWith[int(batch.FirstIndex)/3+i] = material
		}
	}
	type use struct {
		material *Material
		collides bool
	}
	var order []use
	indices := map[use][]uint16{}
	for triangle, material := range drawnWith {
		if u := (use{material, g.collides(triangle)}); u != (use{}) {
			if indices[u] == nil {
				order = append(order, u)
			}
			indices[u] = append(indices[u], g.Indices[3*triangle:][:3]...)
		}
	}
	for _, u := range order {
		lit := u.material != nil && u.material.flags&materialUnlit == 0
		copyTriangles(b.part(b.convert(u.material, u.collides)), g.Vertices, indices[u], lit)
	}
	return nil
}

func copyTriangles(part *assets.Part, vertices []assets.Vertex, indices []uint16, lit bool) {
	// numbers holds each vertex's place in the part, plus one.
	numbers := make([]uint32, len(vertices))
	for _, index := range indices {
		if numbers[index] == 0 {
			vertex := vertices[index]
			if !lit {
				vertex.Color = white
			}
			part.Vertices = append(part.Vertices, vertex)
			numbers[index] = uint32(len(part.Vertices))
		}
		part.Indices = append(part.Indices, numbers[index]-1)
	}
}

// convert takes nil for triangles that are not drawn.
func (b *Builder) convert(m *Material, collides bool) (converted assets.Material) {
	if m == nil {
		return assets.Material{Role: assets.Collider}
	}
	if !collides {
		converted.Role = assets.Decoration
	}
	converted.TwoSided = m.flags&materialTwoSided != 0
	if m.flags&materialClampU != 0 {
		converted.WrapU = assets.Clamp
	}
	if m.flags&materialClampV != 0 {
		converted.WrapV = assets.Clamp
	}
	switch m.blend {
	case blendAlphaTest:
		converted.AlphaCutoff = 224.0 / 255
	case blendAlpha:
		converted.AlphaCutoff = 0.5
		b.note("alpha blending is drawn as a mask")
	}
	if m.Texture != "" {
		texture := TextureUse{m.Texture, converted.AlphaCutoff > 0}
		if !slices.Contains(b.Textures, texture) {
			b.Textures = append(b.Textures, texture)
		}
		converted.Texture = slices.Index(b.Textures, texture) + 1
	}
	return converted
}

func (b *Builder) part(material assets.Material) *assets.Part {
	if b.partOf == nil {
		b.partOf = map[assets.Material]int{}
	}
	index, known := b.partOf[material]
	if !known {
		index, b.Parts = len(b.Parts), append(b.Parts, assets.Part{Material: material})
		b.partOf[material] = index
	}
	return &b.Parts[index]
}

func (b *Builder) note(note string) {
	if !slices.Contains(b.Notes, note) {
		b.Notes = append(b.Notes, note)
	}
}
