package gltf_test

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestEveryTriangleModeMakesTheSameSquare(t *testing.T) {
	for name, members := range map[string]string{
		"list":              `"indices": 2`,
		"strip":             `"mode": 5`,
		"strip with a join": `"mode": 5, "indices": 4`,
		"fan":               `"mode": 6, "indices": 3`,
	} {
		t.Run(name, func(t *testing.T) {
			part := readPart(t, primitive(`"attributes": {"POSITION": 0}, `+members))
			equal(t, "indices", len(part.Indices), 6)
			equal(t, "vertices", len(part.Vertices), 4)
			for _, direction := range facing(t, part) {
				near(t, "facing", direction[:], 0, 0, 1)
			}
		})
	}
}

func TestNodesPlaceTheirMeshes(t *testing.T) {
	for name, c := range map[string]struct {
		members string
		extent  []float32
		facing  mgl32.Vec3
	}{
		"nested": {
			`"nodes": [{"children": [1], "translation": [10, 0, 0], "rotation": [0, 0.7071068, 0, 0.7071068], "scale": [2, 3, 1]},
				{"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 1,0,0,1]}]`,
			[]float32{10, 0, -4, 10, 3, -2}, mgl32.Vec3{1, 0, 0},
		},
		"mirrored":         {`"nodes": [{"mesh": 0, "scale": [-1, 1, 1]}]`, []float32{-1, 0, 0, 0, 1, 0}, mgl32.Vec3{0, 0, 1}},
		"mirrored through": {`"nodes": [{"mesh": 0, "scale": [1, 1, -1]}]`, []float32{0, 0, 0, 1, 1, 0}, mgl32.Vec3{0, 0, -1}},
		"mirrored twice": {
			`"nodes": [{"children": [1], "scale": [-1, 1, 1]}, {"mesh": 0, "scale": [1, -1, 1]}]`,
			[]float32{-1, -1, 0, 0, 0, 0}, mgl32.Vec3{0, 0, 1},
		},
		"sheared": {
			`"nodes": [{"mesh": 0, "matrix": [1,0,3,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]}]`,
			[]float32{0, 0, 0, 1, 1, 3}, mgl32.Vec3{-3, 0, 1}.Normalize(),
		},
		"default scene": {
			`"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}], "nodes": [{"mesh": 0}, {"mesh": 0, "translation": [0, 0, 5]}]`,
			[]float32{0, 0, 5, 1, 1, 5}, mgl32.Vec3{0, 0, 1},
		},
		"no scene": {
			`"scenes": [], "nodes": [{"mesh": 0}, {"children": [0], "translation": [0, 0, 5]}]`,
			[]float32{0, 0, 5, 1, 1, 5}, mgl32.Vec3{0, 0, 1},
		},
		"no nodes": {`"scenes": [], "nodes": []`, []float32{0, 0, 0, 1, 1, 0}, mgl32.Vec3{0, 0, 1}},
		"hidden by scale": {
			`"nodes": [{"mesh": 0, "children": [1]}, {"mesh": 0, "translation": [9, 9, 9], "scale": [0, 0, 0]}]`,
			[]float32{0, 0, 0, 1, 1, 0}, mgl32.Vec3{0, 0, 1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			model, _ := read(t, square(t, c.members))
			part := model.Levels[0].Parts[0]
			near(t, "extent", extent(model), c.extent...)
			near(t, "facing", facing(t, part)[0][:], c.facing[:]...)
			near(t, "normal", part.Vertices[0].Normal[:], c.facing[:]...)
		})
	}
}

func TestSparseValuesReplaceElements(t *testing.T) {
	const sparse = `"count": 3, "sparse": {"count": 1, "values": {"bufferView": 2},
		"indices": {"bufferView": 1, "byteOffset": 1, "componentType": 5121}}`
	for members, third := range map[string]float32{sparse: 0, `"bufferView": 0, ` + sparse: 1} {
		part := readPart(t, positions(members))
		near(t, "replaced", part.Vertices[1].Position[:], 1, 1, 0)
		near(t, "kept", part.Vertices[2].Position[:], 0, third, 0)
	}
}

func TestQuantisedPositions(t *testing.T) {
	data := packed(t, []int16{-32768, 0, 0, 32767, 0, 0, 0, 32767, 0}, make([]byte, 94))
	members := strings.Replace(positions(`"bufferView": 0, "count": 3, "normalized": true`), "5126", "5122", 1)
	model, _ := read(t, square(t, members+`, "extensionsRequired": ["KHR_mesh_quantization"],
		"bufferViews": [{"buffer": 0, "byteLength": 18}], `+bufferAt(dataURI(data))))
	near(t, "extent", extent(model), -1, 0, 0, 1, 1, 0)
}

func TestContainers(t *testing.T) {
	for name, data := range map[string][]byte{
		"binary":          glb(t, square(t, bufferAt("")), squareBuffer(t)),
		"byte order mark": append([]byte("\ufeff"), square(t, "")...),
	} {
		model, _ := read(t, data)
		near(t, name, extent(model), 0, 0, 0, 1, 1, 0)
	}
}
