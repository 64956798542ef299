package gltf

import (
	"fmt"
	"slices"

	schema "github.com/qmuntal/gltf"
)

// warningList has a sentence for each thing that was discarded, without duplicates. Only the warning for
// an unreadable texture starts with "texture ".
type warningList struct {
	sentences []string
	isListed  map[string]bool
}

func (w *warningList) add(sentence string) {
	if w.isListed == nil {
		w.isListed = map[string]bool{}
	}
	if !w.isListed[sentence] {
		w.isListed[sentence] = true
		w.sentences = append(w.sentences, sentence)
	}
}

func (w *warningList) addIf(condition bool, sentence string) {
	if condition {
		w.add(sentence)
	}
}

func (w *warningList) addForDocument(d *document) {
	w.addIf(len(d.Animations) > 0, "animations were discarded; the model is drawn in its static pose")
	w.addIf(len(d.Cameras) > 0, "cameras were discarded")
	w.addIf(len(d.Scenes) > 1, "scenes other than the default scene were discarded")
	for _, name := range slices.Concat(d.ExtensionsUsed, d.ExtensionsRequired) {
		switch {
		case slices.Contains(supportedExtensions, name):
		case name == "KHR_lights_punctual":
			w.add("lights (KHR_lights_punctual) were discarded; the model is lit by the sun")
		case name == "KHR_materials_variants":
			w.add("material variants (KHR_materials_variants) were discarded; the default materials are used")
		case name == unlitExtension:
			w.add("unlit shading (KHR_materials_unlit) was discarded; the base color is lit by the sun")
		default:
			w.add(fmt.Sprintf("the data of the extension %.80q was discarded", name))
		}
	}
}

func (w *warningList) addForMaterial(material *schema.Material, color *baseColor) {
	pbr := material.PBRMetallicRoughness
	w.addIf(material.AlphaMode == schema.AlphaBlend, "alpha blending was discarded; surfaces are opaque where alpha is at least 0.5, and invisible elsewhere")
	w.addIf(material.NormalTexture != nil, "normal maps were discarded")
	w.addIf(material.OcclusionTexture != nil, "occlusion maps were discarded")
	w.addIf(pbr != nil && pbr.MetallicRoughnessTexture != nil, "metallic-roughness maps were discarded")
	w.addIf(material.Extensions[specularGlossinessExtension] != nil, "specular color and glossiness were discarded; the diffuse color is the base color")
	w.addIf(color.isEmissive, "a black base color was discarded; the emissive color is used instead, and is lit by the sun")
	w.addIf(!color.isEmissive && material.EmissiveFactor != [3]float64{}, "emissive colors were discarded")
}
