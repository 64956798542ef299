package assets

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"
)

// Model is a static model that many placements share: a WMO.
type Model struct {
	// Levels hold the model at full detail first, then ever more reduced.
	Levels   []Level
	Textures []Texture
}

// Level is a model at one degree of detail.
type Level struct {
	// Error is how far the surface may be from the full model, in the model's own units.
	Error float32
	Parts []Part
}

// Part is the triangles of a level that share a material.
type Part struct {
	Material Material
	Vertices []Vertex
	// Indices are three for each triangle, anticlockwise seen from the front.
	Indices []uint32
}

// Corners returns the positions of the triangle whose first index is Indices[first].
func (p *Part) Corners(first int) (a, b, c mgl64.Vec3) {
	return p.Vertices[p.Indices[first]].Point(), p.Vertices[p.Indices[first+1]].Point(), p.Vertices[p.Indices[first+2]].Point()
}

// Vertex is one corner of a model's triangles.
type Vertex struct {
	Position [3]float32
	// Normal has length 1.
	Normal [3]float32
	// UV is 0,0 at the top left of the texture and 1,1 at its bottom right.
	UV [2]float32
	// Color is sRGB with straight alpha. It multiplies the texture.
	Color [4]uint8
}

// Point returns the vertex's position.
func (v *Vertex) Point() mgl64.Vec3 {
	return mgl64.Vec3{float64(v.Position[0]), float64(v.Position[1]), float64(v.Position[2])}
}

// Material says how a part is drawn. The zero value is opaque, one-sided and untextured.
type Material struct {
	// Texture counts from 1 into the model's Textures. Zero means none.
	Texture      int
	WrapU, WrapV Wrap
	// AlphaCutoff, if positive, leaves out the pixels whose alpha is below it.
	AlphaCutoff float32
	TwoSided    bool
	Role        Role
	// MagFilter applies where a texel spans more than a pixel, and MinFilter elsewhere, within the
	// nearest mip level. The default of both is [Linear].
	MagFilter, MinFilter Filter
}

// Filter selects how a texture is sampled between texel centers.
type Filter uint8

// The texture filters.
const (
	// Linear interpolates four texels.
	Linear Filter = iota
	// Nearest takes one texel, for pixel art and palettes.
	Nearest
)

// Role says whether a part is seen, bumped into, or both.
type Role uint8

// The roles of a part.
const (
	// Solid is drawn and stops what moves.
	Solid Role = iota
	// Decoration is only drawn, as leaves and water are.
	Decoration
	// Collider only stops what moves, as a ramp over stairs does.
	Collider
)

// Wrap says what a texture shows outside 0 to 1.
type Wrap uint8

// The ways to wrap a texture.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Triangles counts the level's triangles that are drawn.
func (l *Level) Triangles() int {
	total := 0
	for i := range l.Parts {
		if l.Parts[i].Material.Role != Collider {
			total += len(l.Parts[i].Indices) / 3
		}
	}
	return total
}

// Bounds returns the box around the full model's triangles, or the zero box if it has none.
func (m *Model) Bounds() Box {
	if len(m.Levels) == 0 || m.Levels[0].Triangles() == 0 {
		return Box{}
	}
	box := EmptyBox()
	for _, part := range m.Levels[0].Parts {
		for _, index := range part.Indices {
			box = box.Including(part.Vertices[index].Point())
		}
	}
	return box
}

// Ref returns what a cell, or a game that places the model, says of it under a path.
func (m *Model) Ref(path string) ModelRef {
	return ModelRef{Path: path, Bounds: m.Bounds(), Bytes: m.Bytes()}
}

// MeshBytes returns the memory that the levels take.
func (m *Model) MeshBytes() int64 {
	total := 0
	for _, level := range m.Levels {
		for _, part := range level.Parts {
			total += int(unsafe.Sizeof(part)) + len(part.Vertices)*int(unsafe.Sizeof(Vertex{})) + 4*len(part.Indices)
		}
	}
	return int64(total)
}

// Bytes returns the memory that the model takes when loaded, with its textures' mipmaps.
func (m *Model) Bytes() int64 {
	total := m.MeshBytes()
	for i := range m.Textures {
		total += m.Textures[i].Bytes()
	}
	return total
}

// Validate reports the first thing that would make the model unsafe to draw.
func (m *Model) Validate() error {
	if len(m.Levels) == 0 {
		return errors.New("the model has no levels")
	}
	for i := range m.Textures {
		if err := m.Textures[i].validate(); err != nil {
			return fmt.Errorf("texture %d: %w", i+1, err)
		}
	}
	for l, level := range m.Levels {
		for p := range level.Parts {
			if err := level.Parts[p].validate(len(m.Textures)); err != nil {
				return fmt.Errorf("level %d, part %d: %w", l, p, err)
			}
		}
	}
	return nil
}

func (p *Part) validate(textures int) error {
	switch m := p.Material; {
	case m.Texture < 0 || m.Texture > textures:
		return fmt.Errorf("the material uses texture %d of %d", m.Texture, textures)
	case m.WrapU > Mirror || m.WrapV > Mirror || m.MagFilter > Nearest || m.MinFilter > Nearest || m.Role > Collider || !finite(float64(m.AlphaCutoff)):
		return fmt.Errorf("material %+v has an unknown wrap mode, filter or role, or an alpha cutoff that is not finite", m)
	case len(p.Indices)%3 != 0:
		return fmt.Errorf("%d indices do not make whole triangles", len(p.Indices))
	}
	for _, index := range p.Indices {
		if int64(index) >= int64(len(p.Vertices)) {
			return fmt.Errorf("an index refers to vertex %d of %d", index, len(p.Vertices))
		}
	}
	for i := range p.Vertices {
		v := &p.Vertices[i]
		// One NaN or infinity anywhere survives the sum.
		sum := v.Position[0] + v.Position[1] + v.Position[2] + v.Normal[0] + v.Normal[1] + v.Normal[2] + v.UV[0] + v.UV[1]
		if !finite(float64(sum)) {
			return fmt.Errorf("vertex %d holds a number that is not finite", i)
		}
	}
	return nil
}
