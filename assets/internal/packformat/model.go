package packformat

import (
	"encoding/binary"
	"fmt"

	"github.com/overland-engine/overland/assets"
)

const (
	// MaxMeshBytes is the size of the largest model before compression, its textures aside.
	MaxMeshBytes = 1 << 28
	// MaxTextures is the most textures that a model uses.
	MaxTextures = 1024
)

// The least that each item of a model takes.
const (
	levelBytes  = 4 + 1
	partBytes   = 1 + 3 + 4 + 1 + 1
	vertexBytes = 8*4 + 4
	indexBytes  = 4
)

// The fields of a part's flags byte. MinFilter takes the remaining bits, so validation rejects unknown ones.
const (
	twoSidedFlag   = 1
	roleShift      = 1
	roleMask       = 3
	magFilterShift = 3
	minFilterShift = 4
)

// Model encodes a valid model's levels, and the names of the files that hold its textures.
func (e *Encoder) Model(levels []assets.Level, textures []Hash) ([]byte, error) {
	raw := appendCount(nil, len(levels))
	for _, level := range levels {
		raw = appendCount(appendFloat32s(raw, level.Error), len(level.Parts))
		for i := range level.Parts {
			raw = appendPart(raw, &level.Parts[i])
		}
	}
	if len(raw) > MaxMeshBytes || len(textures) > MaxTextures {
		return nil, fmt.Errorf("the model has %d bytes of geometry and %d textures; a pack's limits are %d and %d", len(raw), len(textures), MaxMeshBytes, MaxTextures)
	}
	body := appendCount(nil, len(textures))
	for _, hash := range textures {
		body = append(body, hash[:]...)
	}
	return append(body, e.compress(raw)...), nil
}

func appendPart(raw []byte, part *assets.Part) []byte {
	material := part.Material
	flags := byte(material.Role)<<roleShift | byte(material.MagFilter)<<magFilterShift | byte(material.MinFilter)<<minFilterShift
	if material.TwoSided {
		flags |= twoSidedFlag
	}
	raw = append(appendCount(raw, material.Texture), byte(material.WrapU), byte(material.WrapV), flags)
	raw = appendCount(appendFloat32s(raw, material.AlphaCutoff), len(part.Vertices))
	for i := range part.Vertices {
		vertex := &part.Vertices[i]
		raw = appendFloat32s(raw, vertex.Position[:]...)
		raw = appendFloat32s(raw, vertex.Normal[:]...)
		raw = appendFloat32s(raw, vertex.UV[:]...)
		raw = append(raw, vertex.Color[:]...)
	}
	raw = appendCount(raw, len(part.Indices))
	for _, index := range part.Indices {
		raw = binary.LittleEndian.AppendUint32(raw, index)
	}
	return raw
}

// SplitModel divides a model's body into the names of its textures' files and its encoded levels.
func SplitModel(body []byte) (textures []Hash, levels []byte, err error) {
	c := cursor{rest: body}
	textures = make([]Hash, c.upTo(MaxTextures))
	for i := range textures {
		textures[i] = c.hash()
	}
	levels = c.take(len(c.rest))
	return textures, levels, c.finish()
}

// Model decodes a model's levels and joins them to its textures.
func (d *Decoder) Model(levels []byte, textures []assets.Texture) (*assets.Model, error) {
	model := &assets.Model{Textures: textures}
	return validated(model, d.decompress(levels, MaxMeshBytes, func(c *cursor) {
		// These lists grow as they are read: an empty item is far larger in memory than in the file.
		for count := c.count(levelBytes); count > 0 && !c.failed; count-- {
			level := assets.Level{Error: c.float32()}
			for parts := c.count(partBytes); parts > 0 && !c.failed; parts-- {
				level.Parts = append(level.Parts, readPart(c))
			}
			model.Levels = append(model.Levels, level)
		}
	}))
}

func readPart(c *cursor) assets.Part {
	material := assets.Material{Texture: c.upTo(MaxTextures), WrapU: assets.Wrap(c.byte()), WrapV: assets.Wrap(c.byte())}
	flags := c.byte()
	material.TwoSided = flags&twoSidedFlag != 0
	material.Role = assets.Role(flags >> roleShift & roleMask)
	material.MagFilter = assets.Filter(flags >> magFilterShift & 1)
	material.MinFilter = assets.Filter(flags >> minFilterShift)
	material.AlphaCutoff = c.float32()
	part := assets.Part{Material: material}
	part.Vertices = make([]assets.Vertex, c.count(vertexBytes))
	for i := range part.Vertices {
		vertex := &part.Vertices[i]
		c.float32s(vertex.Position[:])
		c.float32s(vertex.Normal[:])
		c.float32s(vertex.UV[:])
		vertex.Color = [4]uint8(c.take(4))
	}
	part.Indices = make([]uint32, c.count(indexBytes))
	for i := range part.Indices {
		part.Indices[i] = c.uint32()
	}
	return part
}
