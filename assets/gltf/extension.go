package gltf

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	schema "github.com/qmuntal/gltf"

	"github.com/overland-engine/overland/assets/internal/shellquote"
)

const (
	basisExtension              = "KHR_texture_basisu"
	commonMaterialExtension     = "KHR_materials_common"
	dracoExtension              = "KHR_draco_mesh_compression"
	extMeshoptExtension         = "EXT_meshopt_compression"
	khrMeshoptExtension         = "KHR_meshopt_compression"
	instancingExtension         = "EXT_mesh_gpu_instancing"
	specularGlossinessExtension = "KHR_materials_pbrSpecularGlossiness"
	textureTransformExtension   = "KHR_texture_transform"
	unlitExtension              = "KHR_materials_unlit"
	visibilityExtension         = "KHR_node_visibility"
	webpExtension               = "EXT_texture_webp"
)

var supportedExtensions = []string{
	extMeshoptExtension, khrMeshoptExtension, instancingExtension, specularGlossinessExtension,
	textureTransformExtension, visibilityExtension, webpExtension, "KHR_mesh_quantization",
}

// nonGeometricWords are the words in an extension's name which show that the triangles are correct without
// the extension.
var nonGeometricWords = strings.Fields(`material materials texture pbr shader shading techniques light lights
	lighting lightmap shadow shadows fog environment outline edge camera viewport animation articulations audio
	interactivity hoverability selectability physics collider collision implicit xmp metadata features bim vrm
	vrmc lod manifold root blend packing displaymapping`)

// decodeExtension decodes the extension object called name into target, and reports whether there is one.
func decodeExtension(extensions schema.Extensions, name string, target any) (isPresent bool, err error) {
	value, isPresent := extensions[name]
	if !isPresent {
		return false, nil
	}
	// The value is raw JSON, unless the program has registered a type for name with the schema package.
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, target)
	}
	if err != nil {
		return true, fmt.Errorf("extensions.%s: %w", name, err)
	}
	return true, nil
}

// checkRequiredExtensions returns an error if the geometry may depend on an unsupported extension. A
// required Basis texture is an error only once a base color needs it.
func (d *document) checkRequiredExtensions() error {
	if slices.Contains(d.ExtensionsRequired, dracoExtension) {
		return d.makeDracoError()
	}
	if len(d.ExtensionsRequired) == 0 {
		return nil
	}
	isShadingOnly := d.findShadingOnlyExtensions()
	for _, name := range d.ExtensionsRequired {
		words := strings.Split(strings.ToLower(name), "_")
		switch {
		case slices.Contains(supportedExtensions, name), isShadingOnly[name]:
		case name == basisExtension:
			return d.makeBasisError()
		case !slices.ContainsFunc(words, func(word string) bool { return slices.Contains(nonGeometricWords, word) }):
			return fmt.Errorf("extensionsRequired has %.80q, which is not supported and may define geometry; export the model without that extension", name)
		}
	}
	return nil
}

// findShadingOnlyExtensions returns the extensions that extend a material, texture, sampler or image, and
// no object that defines geometry.
func (d *document) findShadingOnlyExtensions() map[string]bool {
	isShadingOnly := map[string]bool{}
	markExtensions(isShadingOnly, true, d.Materials, func(m *schema.Material) schema.Extensions { return m.Extensions })
	markExtensions(isShadingOnly, true, d.Textures, func(t *schema.Texture) schema.Extensions { return t.Extensions })
	markExtensions(isShadingOnly, true, d.Samplers, func(s *schema.Sampler) schema.Extensions { return s.Extensions })
	markExtensions(isShadingOnly, true, d.Images, func(i *schema.Image) schema.Extensions { return i.Extensions })
	markExtensions(isShadingOnly, false, d.Nodes, func(n *schema.Node) schema.Extensions { return n.Extensions })
	markExtensions(isShadingOnly, false, d.Accessors, func(a *schema.Accessor) schema.Extensions { return a.Extensions })
	markExtensions(isShadingOnly, false, d.BufferViews, func(v *schema.BufferView) schema.Extensions { return v.Extensions })
	markExtensions(isShadingOnly, false, d.Meshes, func(m *schema.Mesh) schema.Extensions {
		markExtensions(isShadingOnly, false, m.Primitives, func(p *schema.Primitive) schema.Extensions { return p.Extensions })
		return m.Extensions
	})
	return isShadingOnly
}

func markExtensions[T any](marks map[string]bool, mark bool, objects []*T, getExtensions func(*T) schema.Extensions) {
	for _, object := range objects {
		if object != nil {
			for name := range getExtensions(object) {
				marks[name] = mark
			}
		}
	}
}

func (d *document) makeDracoError() error {
	if slices.Contains(d.ExtensionsRequired, basisExtension) {
		return d.makeBasisError()
	}
	return fmt.Errorf("Draco meshes (%s) are not supported; convert the file with: %s", dracoExtension, d.formatConversion("copy")) //nolint:staticcheck // A proper noun.
}

// makeBasisError suggests a command that also decodes Draco.
func (d *document) makeBasisError() error {
	features := fmt.Sprintf("Basis Universal textures (%s)", basisExtension)
	if slices.Contains(d.ExtensionsRequired, dracoExtension) {
		features += fmt.Sprintf(" and Draco meshes (%s)", dracoExtension)
	}
	return fmt.Errorf("%s are not supported; install KTX-Software 4.4 or later, and convert the file with: %s", features, d.formatConversion("ktxdecompress"))
}

// formatConversion returns a glTF Transform command line. The output is a .glb, which cannot overwrite the
// input's buffers or images.
func (d *document) formatConversion(subcommand string) string {
	outputPath := strings.TrimSuffix(d.path, filepath.Ext(d.path)) + "-converted.glb"
	return fmt.Sprintf("npx --yes @gltf-transform/cli %s %s %s", subcommand, shellquote.QuotePath(d.path), shellquote.QuotePath(outputPath))
}
