package gltf_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/gltf"
)

func TestRequiredNonGeometricExtensionIsAWarning(t *testing.T) {
	membersByName := map[string]string{"ACME_toon": `"materials": [{"extensions": {"ACME_toon": {}}}]`}
	for name := range strings.FieldsSeq(`KHR_lights_punctual KHR_materials_unlit KHR_materials_transmission KHR_materials_variants
		KHR_materials_unpublished KHR_animation_pointer KHR_xmp_json_ld KHR_interactivity KHR_node_selectability KHR_techniques_webgl
		EXT_lights_image_based EXT_texture_avif EXT_mesh_features EXT_structural_metadata MSFT_lod CESIUM_primitive_outline VRMC_vrm
		KHR_blend MSFT_packing_normalRoughnessMetallic KHR_displaymapping_pq`) {
		membersByName[name] = fmt.Sprintf(`"nodes": [{"mesh": 0, "extensions": {%q: {}}}]`, name)
	}
	for name, members := range membersByName {
		model, warnings := read(t, square(t, fmt.Sprintf(`%s, "extensionsUsed": [%q], "extensionsRequired": [%[2]q]`, members, name)))
		equal(t, name+": triangle count", model.Levels[0].Triangles(), 2)
		if len(warnings) != 1 || !strings.Contains(warnings[0], name) || !strings.Contains(warnings[0], " discarded") {
			t.Errorf("warnings = %q, expected one that says that %s was discarded", warnings, name)
		}
	}
}

func TestUnknownGeometryExtensionIsRefusedOnlyIfRequired(t *testing.T) {
	members := primitive(`"attributes": {"POSITION": 0}, "extensions": {"ACME_zip": {}}`) + `, "materials": [{"extensions": {"ACME_zip": {}}}], "extensionsUsed": ["ACME_zip"]`
	equal(t, "index count", len(readPart(t, members).Indices), 3)
	refused(t, write(t, t.TempDir(), "model.gltf", square(t, members+`, "extensionsRequired": ["ACME_zip"]`)), `extensionsRequired has "ACME_zip"`)
}

func TestDracoAndBasisErrorsEndWithAQuotedCommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the expected quoting is that of a POSIX shell")
	}
	const dracoPrimitive = `"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "extensions": {"KHR_draco_mesh_compression": {}}}]}]`
	basis := textured("a.ktx2") + `, "textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}], "extensionsRequired": ["KHR_texture_basisu"`
	for members, subcommand := range map[string]string{
		`"extensionsRequired": ["KHR_draco_mesh_compression"]`: "copy",
		positions(`"count": 3`) + ", " + dracoPrimitive:        "copy",
		`"extensionsRequired": ["KHR_texture_basisu"]`:         "ktxdecompress",
		basis + `]`: "ktxdecompress",
		basis + `, "KHR_draco_mesh_compression"]`: "ktxdecompress",
	} {
		directory := t.TempDir()
		_, _, err := gltf.ReadFile(write(t, directory, "Bob's $inn.gltf", square(t, members)))
		expected := fmt.Sprintf(`: npx --yes @gltf-transform/cli %s '%s/Bob'\''s $inn.gltf' '%[2]s/Bob'\''s $inn-converted.glb'`, subcommand, directory)
		if err == nil || !strings.HasSuffix(err.Error(), expected) {
			t.Errorf("error = %v, expected the suffix %s", err, expected)
		}
	}
	equal(t, "index count of an uncompressed fallback", len(readPart(t, dracoPrimitive).Indices), 3)
}

func TestBasisTextureIsAWarningUnlessARequiredBaseColor(t *testing.T) {
	members := textured("a.ktx2") + `, "textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]`
	for members, expected := range map[string]string{
		members: "texture 0 was discarded: Basis",
		members + `, "extensionsRequired": ["KHR_texture_basisu"], "materials": [{"normalTexture": {"index": 0}}]`: "normal maps were discarded",
	} {
		if _, warnings := read(t, square(t, members)); !strings.HasPrefix(warnings[len(warnings)-1], expected) {
			t.Errorf("warnings = %q, expected %q", warnings, expected)
		}
	}
}

func TestTextureSourceFallback(t *testing.T) {
	images := fmt.Sprintf(`, "images": [{"uri": %q}, {"uri": "missing"}, {"uri": %q}]`, dataURI(greenPNG(t)), dataURI(pngOf(t, plainImage(1, 1, color.NRGBA{9, 0, 0, 255}))))
	for extension, expected := range map[string][4]uint8{
		`"KHR_texture_basisu": {"source": 1}`: {0, 200, 0, 255},
		`"EXT_texture_avif": {"source": 1}`:   {0, 200, 0, 255},
		`"EXT_texture_webp": {"source": 1}`:   {0, 200, 0, 255},
		`"EXT_texture_webp": {"source": 2}`:   {9, 0, 0, 255},
	} {
		model, _ := read(t, square(t, textured("")+images+`, "textures": [{"source": 0, "extensions": {`+extension+`}}]`))
		equal(t, extension, [4]uint8(model.Textures[0].Mips[0]), expected)
	}
}

func TestEveryWorkflowYieldsItsBaseColor(t *testing.T) {
	const (
		orange = `{"baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": {"index": 0}}`
		black  = `"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}`
	)
	for material, expected := range map[string]struct {
		color   [4]uint8
		texture int
	}{
		`"pbrMetallicRoughness": ` + orange + `, "emissiveFactor": [0, 0, 1]`:                                                         {[4]uint8{255, 188, 0, 255}, 1},
		`"pbrMetallicRoughness": ` + orange + `, "extensions": {"KHR_materials_unlit": {}}`:                                           {[4]uint8{255, 188, 0, 255}, 1},
		black + `, "extensions": {"KHR_materials_pbrSpecularGlossiness": ` + strings.ReplaceAll(orange, "baseColor", "diffuse") + `}`: {[4]uint8{255, 188, 0, 255}, 1},
		black + `, "extensions": {"KHR_materials_pbrSpecularGlossiness": {}}`:                                                         {[4]uint8{255, 255, 255, 255}, 0},
		`"extensions": {"KHR_materials_common": {"values": {"diffuse": [1, 0.5, 0]}}}`:                                                {[4]uint8{255, 188, 0, 255}, 0},
		`"extensions": {"KHR_materials_common": {"values": {"diffuse": {"index": 0}}}}`:                                               {[4]uint8{255, 255, 255, 255}, 1},
		black + `, "emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 0}`:                                                    {[4]uint8{255, 188, 0, 255}, 1},
		black + `, "emissiveFactor": [1, 0.25, 0], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}}`:        {[4]uint8{255, 188, 0, 255}, 0},
		black + `, "emissiveFactor": [1, 1, 1], "extensions": {"KHR_materials_unlit": {}}`:                                            {[4]uint8{0, 0, 0, 255}, 0},
	} {
		part := readPart(t, textured(dataURI(greenPNG(t)))+`, "materials": [{`+material+`}]`)
		equal(t, material+": color", part.Vertices[0].Color, expected.color)
		equal(t, material+": texture", part.Material.Texture, expected.texture)
	}
}

func TestEmissiveColorOfACutOutNeedsTheSameImage(t *testing.T) {
	transparent := dataURI(pngOf(t, plainImage(1, 1, color.NRGBA{9, 8, 7, 6})))
	for emissiveTexture, expected := range [][4]uint8{{255, 255, 255, 255}, {0, 0, 0, 255}} {
		model, _ := read(t, square(t, fmt.Sprintf(`"images": [{"uri": %q}, {"uri": %q}], "textures": [{"source": 0}, {"source": 1}],
			"materials": [{"alphaMode": "MASK", "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": %d},
				"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1], "baseColorTexture": {"index": 0}}}]`, transparent, dataURI(greenPNG(t)), emissiveTexture)))
		equal(t, "vertex color", model.Levels[0].Parts[0].Vertices[0].Color, expected)
		equal(t, "texel", [4]uint8(model.Textures[0].Mips[0]), [4]uint8{9, 8, 7, 6})
	}
}

func TestPaletteKeepsItsTexelsAndFilters(t *testing.T) {
	palette := image.NewNRGBA(image.Rect(0, 0, 3, 1))
	palette.Pix = []uint8{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255}
	for sampler, expected := range map[string][2]assets.Filter{
		``:                                     {assets.Linear, assets.Linear},
		`"magFilter": 9728, "minFilter": 9728`: {assets.Nearest, assets.Nearest},
		`"magFilter": 9728, "minFilter": 9987`: {assets.Nearest, assets.Linear},
		`"magFilter": 9729, "minFilter": 9984`: {assets.Linear, assets.Nearest},
	} {
		model, _ := read(t, square(t, textured(dataURI(pngOf(t, palette)))+`, "textures": [{"source": 0, "sampler": 0}], "samplers": [{`+sampler+`}]`))
		material := model.Levels[0].Parts[0].Material
		equal(t, "filters of "+sampler, [2]assets.Filter{material.MagFilter, material.MinFilter}, expected)
		if !bytes.Equal(model.Textures[0].Mips[0], palette.Pix) {
			t.Errorf("texels = %v, expected %v", model.Textures[0].Mips[0], palette.Pix)
		}
	}
}

func TestMeshoptBufferViews(t *testing.T) {
	// Version 1 with literal deltas: the unsigned byte positions (0, 0, 0), (4, 0, 0) and (0, 2, 0).
	stream := slices.Concat([]byte{0xa1, 0b10_10_11_11, 0, 8, 7, 0, 0, 4}, make([]byte, 24))
	for _, name := range []string{"EXT_meshopt_compression", "KHR_meshopt_compression"} {
		members := fmt.Sprintf(`"extensionsRequired": [%q], %s,
			"buffers": [{"byteLength": 32, "uri": %q}, {"byteLength": 12, "uri": "fallback.bin", "extensions": {%[1]q: {"fallback": true}}}],
			"bufferViews": [{"buffer": 1, "byteLength": 12, "byteStride": 4,
				"extensions": {%[1]q: {"buffer": 0, "byteLength": 32, "byteStride": 4, "count": 3, "mode": "ATTRIBUTES"}}}]`,
			name, strings.Replace(positions(`"bufferView": 0, "count": 3`), "5126", "5121", 1), dataURI(stream))
		model, _ := read(t, square(t, members))
		near(t, "extent", extent(model), 0, 0, 0, 4, 2, 0)
		files, err := gltf.Files(write(t, t.TempDir(), "model.gltf", square(t, members)))
		must(t, err)
		equal(t, "file count", len(files), 1)
		for cause, replacement := range map[string]string{name + ": count = 3": "16", "over the limit of 1024 MiB": "2000000000"} {
			invalid := strings.Replace(members, `"buffer": 1, "byteLength": 12`, `"buffer": 1, "byteLength": `+replacement, 1)
			refused(t, write(t, t.TempDir(), "model.gltf", square(t, invalid)), cause)
		}
	}
}

func TestFloatSyntaxForIntegersAndInvalidDiscardedData(t *testing.T) {
	part := readPart(t, positions(`"bufferView": 0.0, "count": 0.3e1`)+`, "cameras": [{"perspective": {"yfov": "wide"}}], "animations": [{"channels": 5}]`)
	equal(t, "index count", len(part.Indices), 3)
}

func TestUnsupportedFileIsNamedForItsFormat(t *testing.T) {
	for name, test := range map[string]struct{ content, expected string }{
		"inn.fbx":      {"Kaydara FBX Binary  \x00", "an FBX model"},
		"renamed.glb":  {"BLENDER-v402", "a Blender project"},
		"inn.obj":      {"v 0 0 0\n", "a Wavefront OBJ model"},
		"inn.usdz":     {"PK\x03\x04", "a USD model"},
		"inn.b3dm":     {"b3dm\x01\x00\x00\x00", "a 3D Tiles tile"},
		"tileset.json": {`{"asset": {"version": "1.0"}, "geometricError": 1, "root": {}}`, "a 3D Tiles tileset"},
		"pointer.glb":  {"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"},
		"old.gltf":     {`{"accessors": {"a": {}}, "asset": {"version": "1.0"}}`, `a glTF model of version "1.0"`},
		"old.glb":      {"glTF\x01\x00\x00\x00\x0c\x00\x00\x00", "a binary glTF 1.0 model"},
	} {
		refused(t, write(t, t.TempDir(), name, []byte(test.content)), "the file is "+test.expected)
	}
}
