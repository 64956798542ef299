package loader

import (
	"context"
	"hash/crc32"
	"math"
	"slices"

	"github.com/overland-engine/overland/assets"
)

// baseTexelCount is the size up to which a texture has a single streamed level.
const baseTexelCount = 128 * 128

// TextureID identifies the pixels of a texture in its upper 60 bits, and a mip level in its lower 4.
type TextureID uint64

// WithLevel returns the ID of another mip level of the same texture.
func (id TextureID) WithLevel(level int) TextureID { return id&^15 | TextureID(level) }

// GetLevel returns the mip level. Level 0 is the full size.
func (id TextureID) GetLevel() int { return int(id & 15) }

// TextureInfo describes one of a model's textures without its pixels.
type TextureInfo struct {
	// ID is that of level 0. It is never 0, and is equal for textures with equal pixels, unless only one
	// is a cut-out.
	ID            TextureID
	Width, Height int
	// BaseLevel is the coarsest level that streams, which is loaded before any other.
	BaseLevel int
	// TexelsPerUnit is the texel density of level 0 on the model's surface, per unit of model space.
	TexelsPerUnit float64
}

// GetRequiredLevel returns the finest level that is sampled when a unit of model space spans
// pixelsPerUnit pixels, clamped to BaseLevel.
func (t *TextureInfo) GetRequiredLevel(pixelsPerUnit float64) int {
	level := 0
	for level < t.BaseLevel && t.TexelsPerUnit >= pixelsPerUnit*float64(int(2)<<level) {
		level++
	}
	return level
}

// GetByteCount returns the device memory of a level together with all coarser ones.
func (t *TextureInfo) GetByteCount(level int) int64 {
	texture := assets.Texture{Width: t.Width >> level, Height: t.Height >> level}
	return texture.Bytes()
}

// TextureLevel is the pixels of one level, with all coarser ones as its mipmaps.
type TextureLevel struct {
	ID      TextureID
	Texture assets.Texture
}

// Model is a validated model.
type Model struct {
	Levels    []assets.Level
	MeshBytes int64
	// TextureCount is the number of textures that the materials index.
	TextureCount int
	// Textures has TextureCount elements, or none if the model came from [ReadGeometry].
	Textures []TextureInfo
	// TextureLevels has the levels that the caller of [ReadModel] selected.
	TextureLevels []TextureLevel
}

// ReadGeometry reads a model without its textures. Unless source is an [assets.GeometrySource], it
// discards them after the source has read them.
func ReadGeometry(ctx context.Context, source assets.ModelSource, path string) (*Model, error) {
	read := source.Model
	if geometrySource, ok := source.(assets.GeometrySource); ok {
		read = geometrySource.Geometry
	}
	model, err := ask(ctx, "model", path, read, (*assets.Model).Validate)
	if err != nil {
		return nil, err
	}
	return newModel(model), nil
}

// ReadModel reads a model, and keeps the levels of its textures for which isRequired returns true. A
// source can only be asked for a whole model, so one call supplies every level that is needed of it.
func ReadModel(ctx context.Context, source assets.ModelSource, path string, isRequired func(texture *TextureInfo, level int) bool) (*Model, error) {
	model, err := ask(ctx, "model", path, source.Model, (*assets.Model).Validate)
	if err != nil {
		return nil, err
	}
	return assets.Compute(ctx, func() (*Model, error) {
		result := newModel(model)
		result.Textures = make([]TextureInfo, len(model.Textures))
		for index := range model.Textures {
			var texture assets.Texture
			info := &result.Textures[index]
			*info = describeTexture(model, index)
			for level := info.BaseLevel; level >= 0; level-- {
				if !isRequired(info, level) {
					continue
				}
				if texture.Mips == nil {
					texture = model.MakeMipmappedTexture(index)
				}
				// The clone keeps the finer levels from being reachable through the backing array.
				result.TextureLevels = append(result.TextureLevels, TextureLevel{
					ID:      info.ID.WithLevel(level),
					Texture: assets.Texture{Width: info.Width >> level, Height: info.Height >> level, Mips: slices.Clone(texture.Mips[level:])},
				})
			}
		}
		return result, nil
	})
}

func newModel(model *assets.Model) *Model {
	return &Model{Levels: model.Levels, MeshBytes: model.MeshBytes(), TextureCount: len(model.Textures)}
}

func describeTexture(model *assets.Model, index int) TextureInfo {
	texture := &model.Textures[index]
	// Two CRCs give 64 bits that are the same in every run, and both are computed in hardware.
	hash := uint64(crc32.ChecksumIEEE(texture.Mips[0]))<<32 | uint64(crc32.Checksum(texture.Mips[0], crc32.MakeTable(crc32.Castagnoli)))
	hash += uint64(texture.Width)<<48 + uint64(texture.Height)<<16
	if model.IsTextureCutOut(index) { // The other levels have different alpha.
		hash = ^hash
	}
	info := TextureInfo{ID: TextureID(max(hash, 16)).WithLevel(0), Width: texture.Width, Height: texture.Height}
	for info.BaseLevel+1 < texture.MipCount() && texture.Width*texture.Height>>(2*info.BaseLevel) > baseTexelCount {
		info.BaseLevel++
	}
	if info.BaseLevel > 0 {
		info.TexelsPerUnit = measureTexelDensity(model, index)
	}
	return info
}

// measureTexelDensity returns the texels per unit that nine tenths of the textured surface has at least,
// rounded down to a quarter of an octave. The percentile keeps one stretched triangle from requiring the
// full size at every distance. A triangle that samples a single texel counts as if the texture spanned
// the model, unless MagFilter is Nearest: the texture is then a palette, whose texels only level 0 has.
func measureTexelDensity(model *assets.Model, textureIndex int) float64 {
	const (
		binsPerOctave = 4
		binCount      = 64 * binsPerOctave
	)
	texture := &model.Textures[textureIndex]
	width, height := float64(texture.Width), float64(texture.Height)
	spanningDensity := max(width, height) / (2 * model.Bounds().Radius())
	var areaByBin [binCount]float64
	totalArea := 0.0
	for _, part := range findTexturedParts(model, textureIndex) {
		for first := 0; first < len(part.Indices); first += 3 {
			a, b, c := part.Corners(first)
			area := b.Sub(a).Cross(c.Sub(a)).Len()
			if area == 0 {
				continue
			}
			density := 0.0
			for edge := range 3 {
				from, to := &part.Vertices[part.Indices[first+edge]], &part.Vertices[part.Indices[first+(edge+1)%3]]
				texelCount := math.Hypot((float64(to.UV[0])-float64(from.UV[0]))*width, (float64(to.UV[1])-float64(from.UV[1]))*height)
				density = max(density, texelCount/to.Point().Sub(from.Point()).Len())
			}
			if density == 0 && part.Material.MagFilter == assets.Linear {
				density = spanningDensity
			}
			bin := math.Floor(math.Log2(density)*binsPerOctave) + binCount/2
			areaByBin[int(max(0, min(bin, binCount-1)))] += area
			totalArea += area
		}
	}
	cumulativeArea := 0.0
	for bin, area := range areaByBin {
		cumulativeArea += area
		if cumulativeArea > totalArea/10 {
			return math.Exp2(float64(bin-binCount/2) / binsPerOctave)
		}
	}
	return math.Inf(1) // no visible triangle uses the texture
}

// findTexturedParts returns the drawn parts that use a texture, from the finest level that has any.
func findTexturedParts(model *assets.Model, textureIndex int) (parts []assets.Part) {
	for _, level := range model.Levels {
		for _, part := range level.Parts {
			if part.Material.Texture == textureIndex+1 && part.Material.Role != assets.Collider {
				parts = append(parts, part)
			}
		}
		if len(parts) > 0 {
			break
		}
	}
	return parts
}
