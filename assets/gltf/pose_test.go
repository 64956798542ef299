package gltf_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/overland-engine/overland/assets/gltf"
)

// accessorData is the type of a float accessor, and its components.
type accessorData struct {
	accessorType string
	values       []float32
}

// formatAccessors returns the members for a triangle's positions, normals and UVs, which are accessors 0
// to 2, followed by extraAccessors.
func formatAccessors(t *testing.T, extraAccessors ...accessorData) string {
	var data []byte
	var accessors []string
	for _, a := range append([]accessorData{
		{"VEC3", []float32{0, 0, 0, 1, 0, 0, 0, 1, 0}}, {"VEC3", []float32{0, 0, 1, 0, 0, 1, 0, 0, 1}}, {"VEC2", []float32{0, 0, 1, 0, 0, 1}},
	}, extraAccessors...) {
		count := len(a.values) / map[string]int{"VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[a.accessorType]
		accessors = append(accessors, fmt.Sprintf(`{"bufferView": 0, "byteOffset": %d, "componentType": 5126, "type": %q, "count": %d}`, len(data), a.accessorType, count))
		data = append(data, packed(t, a.values)...)
	}
	return fmt.Sprintf(`"accessors": [%s], "bufferViews": [{"buffer": 0, "byteLength": %d}], "buffers": [{"byteLength": %[2]d, "uri": %q}], `,
		strings.Join(accessors, ","), len(data), dataURI(data))
}

func repeatPerVertex(components ...float32) accessorData {
	var values []float32
	for range 3 {
		values = append(values, components...)
	}
	return accessorData{fmt.Sprint("VEC", len(components)), values}
}

const (
	quarterTurnAboutY = `"rotation": [0, 0.70710678, 0, 0.70710678]`
	skinnedAttributes = `"POSITION": 0, "NORMAL": 1, "JOINTS_0": 3, "WEIGHTS_0": 4`
)

func TestSkinnedNodeTransformIsIgnored(t *testing.T) {
	// Blender's export of a centimeter rig: the armature is scaled and rotated, and the inverse bind matrix
	// cancels that.
	inverseBindMatrix := mgl32.Scale3D(100, 100, 100).Mul4(mgl32.HomogRotate3DX(-math.Pi / 2))
	members := formatAccessors(t, repeatPerVertex(0, 0, 0, 0), repeatPerVertex(1, 0, 0, 0), accessorData{"MAT4", inverseBindMatrix[:]},
		accessorData{"VEC3", []float32{-0.9, 0, 0, 0.9, 0, 0, 0, 1.8, 0}})
	model, warnings := read(t, square(t, members+primitive(`"attributes": {"POSITION": 6, "JOINTS_0": 3, "WEIGHTS_0": 4}`)+`,
		"nodes": [{"children": [1, 2], "scale": [0.01, 0.01, 0.01], "rotation": [0.70710678, 0, 0, 0.70710678]}, {"mesh": 0, "skin": 0}, {}],
		"skins": [{"joints": [2], "inverseBindMatrices": 5}]`))
	near(t, "extent", extent(model), -0.9, 0, 0, 0.9, 1.8, 0)
	equal(t, "warnings", strings.Join(warnings, "\n"), "skeletons were discarded; skinned meshes are fixed in the static pose of their joints")
}

func TestSkinPoses(t *testing.T) {
	accessors := formatAccessors(t, repeatPerVertex(0, 99, 0, 0), repeatPerVertex(0.25, 0, 0, 0), repeatPerVertex(0, 0, 0, 1), repeatPerVertex(0, 0, 0, 0.75))
	oneSet := primitive(`"attributes": {` + skinnedAttributes + `}`)
	const skinnedNode = `, "nodes": [{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, `
	for name, test := range map[string]struct {
		members        string
		extent, facing []float32
	}{
		"two sets, with joints outside the scene": {
			primitive(`"attributes": {`+skinnedAttributes+`, "JOINTS_1": 5, "WEIGHTS_1": 6}`) + skinnedNode +
				`{"translation": [4, 0, 0]}, {"translation": [0, 8, 0]}], "skins": [{"joints": [1, 2]}]`,
			[]float32{1, 6, 0, 2, 7, 0}, []float32{0, 0, 1},
		},
		"rotated parent of the joint": {
			oneSet + skinnedNode + `{"children": [2], ` + quarterTurnAboutY + `}, {"translation": [1, 0, 0]}], "skins": [{"joints": [2]}]`,
			[]float32{0, 0, -2, 0, 1, -1}, []float32{1, 0, 0},
		},
		"mirrored common ancestor": {
			oneSet + skinnedNode + `{"children": [2, 3], "scale": [-1, 1, 1]}, {}, {}], "skins": [{"joints": [2, 3]}]`,
			[]float32{-1, 0, 0, 0, 1, 0}, []float32{0, 0, 1},
		},
		"morph before skin": {
			primitive(`"attributes": {`+skinnedAttributes+`}, "targets": [{"POSITION": 1}]`) +
				`, "nodes": [{"mesh": 0, "skin": 0, "weights": [3]}, {` + quarterTurnAboutY + `}], "skins": [{"joints": [1]}]`,
			[]float32{3, 0, -1, 3, 1, 0}, []float32{1, 0, 0},
		},
		"primitive without joints": {
			primitive(`"attributes": {"POSITION": 0}`) + skinnedNode + `{}], "skins": [{"joints": [1]}]`,
			[]float32{50, 0, 0, 51, 1, 0}, []float32{0, 0, 1},
		},
		"one mesh with two skins and with none": {
			oneSet + `, "nodes": [{"mesh": 0, "children": [1, 2]}, {"mesh": 0, "skin": 0}, {"mesh": 0, "skin": 1},
				{"translation": [5, 0, 0]}, {"translation": [0, 7, 0]}], "skins": [{"joints": [3]}, {"joints": [4]}]`,
			[]float32{0, 0, 0, 6, 8, 0}, []float32{0, 0, 1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			model, _ := read(t, square(t, accessors+test.members))
			near(t, "extent", extent(model), test.extent...)
			near(t, "facing", facing(t, model.Levels[0].Parts[0])[0][:], test.facing...)
		})
	}
}

func TestSkinAndInstanceMatchANodeTransform(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	makeVector := func() mgl32.Vec3 {
		return mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}.Mul(4)
	}
	for range 30 {
		translation, scale, rotation := makeVector(), makeVector(), makeVector().Vec4(random.Float32()).Normalize()
		transform := strings.ReplaceAll(fmt.Sprintf(`"translation":%v "rotation":%v "scale":%v`, translation, rotation, scale), " ", ",")
		members := formatAccessors(t, repeatPerVertex(0, 0, 0, 0), repeatPerVertex(1, 0, 0, 0),
			accessorData{"VEC3", translation[:]}, accessorData{"VEC4", rotation[:]}, accessorData{"VEC3", scale[:]}) + primitive(`"attributes": {`+skinnedAttributes+`}`)
		expected := readPart(t, members+`, "nodes": [{"mesh": 0, `+transform+`}]`)
		for _, nodes := range []string{
			`[{"mesh": 0, "skin": 0}, {` + transform + `}], "skins": [{"joints": [1]}]`,
			`[{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 5, "ROTATION": 6, "SCALE": 7}}}}]`,
		} {
			actual := readPart(t, members+`, "nodes": `+nodes)
			for i := range 3 {
				actualVertex, expectedVertex := actual.Vertices[actual.Indices[i]], expected.Vertices[expected.Indices[i]]
				near(t, "position", actualVertex.Position[:], expectedVertex.Position[:]...)
				near(t, "normal", actualVertex.Normal[:], expectedVertex.Normal[:]...)
			}
		}
	}
}

func TestMorphWeightsDisplaceEveryAttribute(t *testing.T) {
	members := formatAccessors(t, repeatPerVertex(0, 0, 0), repeatPerVertex(2, 0, 0), repeatPerVertex(0.5, 0.25), repeatPerVertex(1, 4, 0, -1)) +
		textured(dataURI(greenPNG(t))) + `, "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
		"meshes": [{"weights": [0.5, 2], "primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "COLOR_0": 3}, "material": 0,
			"targets": [{"POSITION": 4, "NORMAL": 4, "TEXCOORD_0": 5, "COLOR_0": 6}, {"POSITION": 1}]}]}],
		"nodes": [{"mesh": 0, "children": [1, 2]}, {"mesh": 0, "weights": [0, -1]}, {"mesh": 0}]`
	vertices := readPart(t, members).Vertices
	near(t, "position", vertices[1].Position[:], 2, 0, 2)
	near(t, "normal", vertices[1].Normal[:], math.Sqrt2/2, 0, math.Sqrt2/2)
	near(t, "UV", vertices[1].UV[:], 1.25, 0.125)
	equal(t, "color", vertices[1].Color, [4]uint8{188, 255, 0, 128})
	near(t, "position with the node's weights", vertices[4].Position[:], 1, 0, -1)
	equal(t, "vertex of the next node", vertices[7], vertices[1])
}

func TestSparseMorphTargetChangesTheFlatNormal(t *testing.T) {
	// The target moves only vertex 2, by (0, 0, 1).
	data := packed(t, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, uint32(2))
	part := readPart(t, fmt.Sprintf(`"buffers": [{"byteLength": 52, "uri": %q}], "bufferViews": [{"buffer": 0, "byteLength": 52}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}, {"componentType": 5126, "type": "VEC3", "count": 3,
			"sparse": {"count": 1, "values": {"bufferView": 0, "byteOffset": 36}, "indices": {"bufferView": 0, "byteOffset": 48, "componentType": 5125}}}],
		"meshes": [{"weights": [0.75], "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}]}]`, dataURI(data)))
	near(t, "position", part.Vertices[2].Position[:], 0, 1, 0.75)
	near(t, "normal", part.Vertices[0].Normal[:], 0, -0.6, 0.8)
}

func TestGPUInstancesReplaceTheMesh(t *testing.T) {
	members := formatAccessors(t, accessorData{"VEC3", []float32{10, 0, 0, 20, 0, 0, 30, 0, 0}}, accessorData{"VEC3", []float32{-1, 0, 0, 1, 0, 0, -1, 2, 0, 1, 2, 0}}) +
		primitive(`"attributes": {"POSITION": 4}, "mode": 5`) + `, "extensionsRequired": ["EXT_mesh_gpu_instancing"]`
	for node, expected := range map[string][]float32{`"name": ""`: {9, 0, 0, 31, 2, 0}, quarterTurnAboutY: {0, 0, -31, 0, 2, -9}} {
		model, warnings := read(t, square(t, members+`, "nodes": [{"mesh": 0, `+node+`, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 3}}}}]`))
		equal(t, "triangle count", model.Levels[0].Triangles(), 6)
		equal(t, "warning count", len(warnings), 0)
		near(t, "extent", extent(model), expected...)
	}
}

func TestInvisibleNodeHidesItsDescendants(t *testing.T) {
	model, _ := read(t, square(t, `"extensionsRequired": ["KHR_node_visibility"], "nodes": [
		{"mesh": 0, "children": [1], "extensions": {"KHR_node_visibility": {}}},
		{"mesh": 0, "children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
		{"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}}]`))
	equal(t, "triangle count", model.Levels[0].Triangles(), 2)
}

func TestInvalidPoseIsRefused(t *testing.T) {
	skinned := formatAccessors(t, repeatPerVertex(1, 0, 0, 0), repeatPerVertex(1, 0, 0, 0), accessorData{"MAT4", make([]float32, 16)}) +
		primitive(`"attributes": {`+skinnedAttributes+`}`) + `, "nodes": [{"mesh": 0, "skin": 0}, {}], "skins": `
	const instanced = `, "nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "SCALE": %d}}}}]`
	for cause, members := range map[string]string{
		"skins[0] does not exist":                      skinned + `[]`,
		"joints has 0 elements":                        skinned + `[{}]`,
		"joints[1] = 7":                                skinned + `[{"joints": [1, 7]}]`,
		"JOINTS_0 of vertex 0: joint index 1":          skinned + `[{"joints": [1]}]`,
		"inverseBindMatrices: accessors[5]: count = 1": skinned + `[{"joints": [0, 1], "inverseBindMatrices": 5}]`,
		"targets[0].POSITION: accessors[1]: type":      `"meshes": [{"weights": [1], "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}]}]`,
		"SCALE: accessors[9] does not exist":           `"scene": 0` + fmt.Sprintf(instanced, 9),
		"adds 30000 × 10000 triangles":                 positions(`"count": 30000`) + fmt.Sprintf(instanced, 0),
		"skin and morph operations": positions(`"count": 3000000`) + `, "meshes": [{"weights": [` + strings.Repeat("1,", 99) + `1],
			"primitives": [{"attributes": {"POSITION": 0}, "targets": [` + strings.Repeat(`{"POSITION": 0},`, 99) + `{}]}]}]`,
	} {
		refused(t, write(t, t.TempDir(), "model.gltf", square(t, members)), cause)
	}
}

// Each number of a model that uses a skin, a morph target and instancing is replaced in turn.
func TestOutOfRangeNumberGivesAnErrorOrAValidModel(t *testing.T) {
	identity := mgl32.Ident4()
	text := square(t, formatAccessors(t, repeatPerVertex(0, 0, 0, 0), repeatPerVertex(1, 0, 0, 0), accessorData{"MAT4", identity[:]})+
		textured(dataURI(greenPNG(t)))+`, "samplers": [{}], "textures": [{"source": 0, "sampler": 0, "extensions": {"EXT_texture_webp": {"source": 0}}}],
		"meshes": [{"weights": [1], "primitives": [{"attributes": {`+skinnedAttributes+`, "TEXCOORD_0": 2}, "mode": 4, "material": 0, "targets": [{"POSITION": 1}]}]}],
		"nodes": [{"mesh": 0, "skin": 0, "children": [1]}, {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "ROTATION": 4}}}}],
		"skins": [{"joints": [1], "skeleton": 0, "inverseBindMatrices": 5}]`)
	directory, errorCount := t.TempDir(), 0
	for _, match := range regexp.MustCompile(`[:\[](\d+)`).FindAllSubmatchIndex(text, -1) {
		for _, number := range []string{"-1", "0", "2", "5", "null", "2147483647", "9223372036854775807"} {
			model, _, err := gltf.ReadFile(write(t, directory, "model.gltf", slices.Concat(text[:match[2]], []byte(number), text[match[3]:])))
			if err != nil {
				errorCount++
			} else {
				must(t, model.Validate())
			}
		}
	}
	equal(t, "some replacements are errors", errorCount > 0, true)
}
