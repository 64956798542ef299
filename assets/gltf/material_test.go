package gltf_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
)

func TestColoursMultiplyInLinearLight(t *testing.T) {
	const factor = `"pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 1, 0.5]}`
	coloured := primitive(`"attributes": {"POSITION": 0, "COLOR_0": 6}, "material": 0`)
	for _, c := range []struct {
		members  string
		colour   [4]uint8
		material assets.Material
	}{
		{``, [4]uint8{255, 255, 255, 255}, assets.Material{}},
		{coloured, [4]uint8{255, 128, 0, 255}, assets.Material{}},
		{`"materials": [{"doubleSided": true, ` + factor + `}]`, [4]uint8{188, 255, 255, 255}, assets.Material{TwoSided: true}},
		{`"materials": [{"alphaMode": "BLEND", ` + factor + `}]`, [4]uint8{188, 255, 255, 128}, assets.Material{AlphaCutoff: 0.5}},
		{
			coloured + `, "materials": [{"alphaMode": "MASK", "alphaCutoff": 0.25, ` + factor + `}]`,
			[4]uint8{188, 128, 0, 26}, assets.Material{AlphaCutoff: 0.25},
		},
	} {
		part := readPart(t, c.members)
		equal(t, "colour", part.Vertices[0].Color, c.colour)
		equal(t, "material", part.Material, c.material)
	}
}

func TestPrimitivesDrawnAlikeShareAPart(t *testing.T) {
	model, _ := read(t, square(t, `"materials": [{}, {"doubleSided": true}, {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0},
			{"attributes": {"POSITION": 0}, "material": 1}, {"attributes": {"POSITION": 0}, "material": 2}]}]`))
	parts := model.Levels[0].Parts
	equal(t, "parts", len(parts), 2)
	equal(t, "colour of the merged triangle", parts[0].Vertices[parts[0].Indices[3]].Color, [4]uint8{255, 0, 0, 255})
}

func TestSamplerAndTextureTransform(t *testing.T) {
	// The example in the extension's specification, which shows the lower left quarter, turned.
	part := readPart(t, textured(dataURI(greenPNG(t)))+`, "textures": [{"source": 0, "sampler": 0}],
		"samplers": [{"wrapS": 33071, "wrapT": 33648}],
		"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform":
			{"offset": [0, 1], "rotation": 1.57079632679, "scale": [0.5, 0.5], "texCoord": 1}}}}}], `+
		primitive(`"attributes": {"POSITION": 0, "TEXCOORD_1": 1}, "material": 0`))
	equal(t, "material", part.Material, assets.Material{Texture: 1, WrapU: assets.Clamp, WrapV: assets.Mirror})
	near(t, "UV of 1,0", part.Vertices[1].UV[:], 0, 0.5)
	near(t, "UV of 0,1", part.Vertices[2].UV[:], 0.5, 1)
}

func TestImagesBecomeTextures(t *testing.T) {
	orange := color.NRGBA{240, 128, 16, 255}
	var photo bytes.Buffer
	must(t, jpeg.Encode(&photo, plainImage(100, 20, orange), nil))
	// One orange pixel, lossless: no transforms, and a one-symbol code for each channel.
	webp := []byte("RIFF\x1a\x00\x00\x00WEBPVP8L\x0e\x00\x00\x00\x2f\x00\x00\x00\x00\x28\x60\xe1\x0b\xd1\xff\x00\x00\x00")
	deep := image.NewNRGBA64(image.Rect(0, 0, 1, 1))
	deep.SetNRGBA64(0, 0, color.NRGBA64{240 << 8, 128 << 8, 16 << 8, 0})
	for name, c := range map[string]struct {
		members string
		size    [2]int
	}{
		"PNG":         {textured(dataURI(pngOf(t, plainImage(8, 4, orange)))), [2]int{8, 4}},
		"wide PNG":    {textured(dataURI(pngOf(t, plainImage(9000, 3, orange)))), [2]int{assets.MaxTextureSide, 3}},
		"clear PNG":   {textured(dataURI(pngOf(t, deep))), [2]int{1, 1}},
		"palette PNG": {textured(dataURI(pngOf(t, image.NewPaletted(deep.Rect, color.Palette{color.NRGBA{240, 128, 16, 0}})))), [2]int{1, 1}},
		"JPEG":        {textured(dataURI(photo.Bytes())), [2]int{100, 20}},
		"WebP": {textured(dataURI(webp)) + `, "extensionsRequired": ["EXT_texture_webp"],
			"textures": [{"extensions": {"EXT_texture_webp": {"source": 0}}}]`, [2]int{1, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			model, notes := read(t, square(t, c.members))
			if len(model.Textures) != 1 {
				t.Fatalf("no texture: %v", notes)
			}
			texture := model.Textures[0]
			equal(t, "size", [2]int{texture.Width, texture.Height}, c.size)
			last := texture.Mips[0][len(texture.Mips[0])-4:]
			if !slices.EqualFunc(last, []uint8{240, 128, 16, 255}, func(a, b uint8) bool { return max(a, b)-min(a, b) <= 3 }) {
				t.Errorf("the last pixel is %v", last)
			}
		})
	}
}

func TestMaskKeepsAlphaAndMaterialsShareATexture(t *testing.T) {
	const uses = `"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}`
	model, _ := read(t, square(t, textured(dataURI(pngOf(t, plainImage(1, 1, color.NRGBA{9, 8, 7, 6}))))+
		`, "materials": [{`+uses+`}, {"doubleSided": true, `+uses+`}], "meshes": [{"primitives": [
		{"attributes": {"POSITION": 0}, "material": 0}, {"attributes": {"POSITION": 0}, "material": 1}]}]`))
	equal(t, "textures", len(model.Textures), 1)
	equal(t, "pixel", [4]uint8(model.Textures[0].Mips[0]), [4]uint8{9, 8, 7, 6})
}

func TestBadTextureIsLeftOutWithANote(t *testing.T) {
	huge := greenPNG(t)
	copy(huge[16:], []byte{0, 1, 0, 0, 0, 1, 0, 0})
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for members, want := range map[string]string{
		textured("gone.png"):                              `texture "gone.png" was discarded: no such file`,
		textured(dataURI([]byte("text"))):                 "not a PNG, JPEG or WebP",
		textured(dataURI(greenPNG(t)[:50])):               "texture 0 was discarded: ",
		textured(dataURI(huge)):                           "65536×65536",
		textured("") + `, "textures": [{}]`:               "textures[0] has no PNG, JPEG or WebP source",
		textured("") + `, "images": [{"bufferView": 70}]`: "bufferViews[70] does not exist",
	} {
		model, notes := read(t, square(t, members))
		equal(t, "triangles", model.Levels[0].Triangles(), 2)
		equal(t, "texture", model.Levels[0].Parts[0].Material.Texture, 0)
		if len(notes) != 1 || !strings.HasPrefix(notes[0], "texture ") || !strings.Contains(notes[0], want) {
			t.Errorf("notes = %q, want one with %q", notes, want)
		}
	}
}

func TestIgnoredFeaturesAreListedOnce(t *testing.T) {
	_, notes := read(t, square(t, `"animations": [{}, {}], "extensionsUsed": ["KHR_texture_transform", "KHR_lights_punctual"],
		"materials": [{"normalTexture": {"index": 0}}], "meshes": [{"primitives": [
		{"attributes": {"POSITION": 0}, "material": 0}, {"attributes": {"POSITION": 0}, "material": 0},
		{"attributes": {"POSITION": 0}, "mode": 0}, {"attributes": {"POSITION": 0}, "mode": 1}]}]`))
	equal(t, "warnings", strings.Join(notes, "\n"), `animations were discarded; the model is drawn in its static pose
lights (KHR_lights_punctual) were discarded; the model is lit by the sun
normal maps were discarded
points and lines were discarded; only triangles are drawn`)
}
