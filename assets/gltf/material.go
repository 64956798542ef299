package gltf

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"

	"github.com/overland-engine/overland/assets"
)

const blendCutoff = 0.5

var white = mgl64.Vec4{1, 1, 1, 1}

// baseColor is the color of a material in any workflow.
type baseColor struct {
	factor mgl64.Vec4
	// texture is nil if there is none.
	texture *schema.TextureInfo
	// usesTextureAlpha is false if the alpha channel of texture must be ignored.
	usesTextureAlpha bool
	// isEmissive reports that the color is the emissive one, which COLOR_0 does not multiply.
	isEmissive bool
}

// material is how a part is drawn, and what is baked into its vertices. Materials that differ only in the
// latter share a part.
type material struct {
	assets.Material
	baseColor
	// defaultColor is the color of a vertex with no COLOR_0.
	defaultColor [4]uint8
	uvSet        int
	uvTransform  mgl64.Mat3
}

func getAlphaCutoff(declared *schema.Material) float32 {
	switch declared.AlphaMode {
	case schema.AlphaMask:
		return float32(mgl64.Clamp(declared.AlphaCutoffOrDefault(), 0, 2))
	case schema.AlphaBlend:
		return blendCutoff
	}
	return 0
}

// selectBaseColor prefers the specular-glossiness diffuse color to the metallic-roughness base color, which
// is then its fallback. The emissive color replaces a black one.
func (d *document) selectBaseColor(declared *schema.Material) (baseColor, error) {
	color := baseColor{factor: white}
	diffuse := struct {
		DiffuseFactor  mgl64.Vec4
		DiffuseTexture *schema.TextureInfo
	}{DiffuseFactor: white}
	hasDiffuse, err := decodeExtension(declared.Extensions, specularGlossinessExtension, &diffuse)
	if pbr := declared.PBRMetallicRoughness; hasDiffuse {
		color.factor, color.texture = diffuse.DiffuseFactor, diffuse.DiffuseTexture
	} else if pbr != nil {
		color.factor, color.texture = pbr.BaseColorFactorOrDefault(), pbr.BaseColorTexture
	}
	if declared.PBRMetallicRoughness == nil && !hasDiffuse {
		color.readCommonDiffuse(declared)
	}
	color.usesTextureAlpha = color.texture != nil && getAlphaCutoff(declared) > 0
	if color.factor.Vec3() != (mgl64.Vec3{}) || declared.EmissiveFactor == [3]float64{} || declared.Extensions[unlitExtension] != nil {
		return color, err
	}
	// A part has one texture, so a cut-out's color must come from the image that has its alpha.
	if color.usesTextureAlpha && (declared.EmissiveTexture == nil || !d.haveSameImages(color.texture, declared.EmissiveTexture)) {
		return color, err
	}
	strength := struct{ EmissiveStrength float64 }{1}
	_, _ = decodeExtension(declared.Extensions, "KHR_materials_emissive_strength", &strength) // An invalid strength stays 1.
	color.factor = mgl64.Vec3(declared.EmissiveFactor).Mul(strength.EmissiveStrength).Vec4(color.factor[3])
	color.texture, color.isEmissive = declared.EmissiveTexture, true
	return color, err
}

// readCommonDiffuse applies the diffuse value of the draft extension that early exporters wrote: a color, or a
// texture reference. Any other value is ignored, like the rest of that extension.
func (c *baseColor) readCommonDiffuse(declared *schema.Material) {
	var factor struct{ Values struct{ Diffuse []float64 } }
	var texture struct {
		Values struct{ Diffuse *schema.TextureInfo }
	}
	if _, err := decodeExtension(declared.Extensions, commonMaterialExtension, &factor); err == nil && len(factor.Values.Diffuse) >= 3 {
		copy(c.factor[:], factor.Values.Diffuse)
	} else if _, err := decodeExtension(declared.Extensions, commonMaterialExtension, &texture); err == nil {
		c.texture = texture.Values.Diffuse
	}
}

// readMaterial returns the material at index, or the default material if index is nil.
func (b *builder) readMaterial(index *int) (m material, err error) {
	if index == nil {
		return material{baseColor: baseColor{factor: white}, defaultColor: [4]uint8{255, 255, 255, 255}}, nil
	}
	if cached, isCached := b.materials[*index]; isCached {
		return cached, nil
	}
	declared, err := getElement(b.doc.Materials, *index, "materials")
	if err != nil {
		return m, err
	}
	m.TwoSided = declared.DoubleSided
	m.AlphaCutoff = getAlphaCutoff(declared)
	if m.baseColor, err = b.doc.selectBaseColor(declared); err == nil && m.texture != nil {
		err = b.addTexture(&m)
	}
	if err != nil {
		return m, fmt.Errorf("materials[%d]: %w", *index, err)
	}
	b.warnings.addForMaterial(declared, &m.baseColor)
	m.defaultColor = m.encodeColor(white)
	b.materials[*index] = m
	return m, nil
}

// addTexture sets the texture, sampler and UV mapping of m. An unreadable texture leaves m untextured.
func (b *builder) addTexture(m *material) (err error) {
	if m.Texture, err = b.readTexture(m.texture.Index, m.usesTextureAlpha); m.Texture == 0 {
		return err
	}
	if index := b.doc.Textures[m.texture.Index].Sampler; index != nil {
		if sampler, err := getElement(b.doc.Samplers, *index, "samplers"); err == nil {
			applySampler(&m.Material, sampler)
		}
	}
	transform := struct {
		Offset, Scale mgl64.Vec2
		Rotation      float64
		TexCoord      int
	}{Scale: mgl64.Vec2{1, 1}, TexCoord: m.texture.TexCoord}
	_, err = decodeExtension(m.texture.Extensions, textureTransformExtension, &transform)
	m.uvSet = transform.TexCoord
	// The angle is counterclockwise in an image whose v axis points down.
	m.uvTransform = mgl64.Translate2D(transform.Offset.Elem()).Mul3(mgl64.HomogRotate2D(-transform.Rotation)).Mul3(mgl64.Scale2D(transform.Scale.Elem()))
	return err
}

func applySampler(m *assets.Material, sampler *schema.Sampler) {
	wrapModes := map[schema.WrappingMode]assets.Wrap{schema.WrapClampToEdge: assets.Clamp, schema.WrapMirroredRepeat: assets.Mirror}
	m.WrapU, m.WrapV = wrapModes[sampler.WrapS], wrapModes[sampler.WrapT]
	if sampler.MagFilter == schema.MagNearest {
		m.MagFilter = assets.Nearest
	}
	switch sampler.MinFilter {
	case schema.MinNearest, schema.MinNearestMipMapNearest, schema.MinNearestMipMapLinear:
		m.MinFilter = assets.Nearest
	}
}

// encodeColor multiplies a linear vertex color by the factor, and encodes the product as sRGB.
func (m *material) encodeColor(linear mgl64.Vec4) [4]uint8 {
	if m.isEmissive {
		linear = white.Vec3().Vec4(linear[3])
	}
	color := [4]uint8{3: math.MaxUint8}
	for c := range 3 {
		color[c] = toByte(toSRGB(min(linear[c], 1) * m.factor[c]))
	}
	if m.AlphaCutoff > 0 {
		color[3] = toByte(min(linear[3], 1) * m.factor[3])
	}
	return color
}

func toSRGB(linear float64) float64 {
	if linear <= 0.0031308 {
		return 12.92 * linear
	}
	return 1.055*math.Pow(linear, 1/2.4) - 0.055
}

func toByte(fraction float64) uint8 {
	if !(fraction > 0) { // NaN too
		return 0
	}
	return uint8(min(fraction, 1)*math.MaxUint8 + 0.5)
}
