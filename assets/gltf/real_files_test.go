package gltf_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/gltf"
	"github.com/overland-engine/overland/internal/testing/tooltest"
)

func realModels(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(tooltest.RealData(t, "models/"+pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	return paths
}

func TestRealModels(t *testing.T) {
	unitBox := []float32{-0.5, -0.5, -0.5, 0.5, 0.5, 0.5}
	for _, c := range []struct {
		pattern             string
		triangles, textures int
		extent              []float32
	}{
		{"kaykit-medieval/buildings/building_castle_red.gltf", 5659, 1, []float32{-0.9877, 0, -1.1281, 0.9877, 3.9792, 1.1281}},
		{"kaykit-medieval/buildings/building_windmill_red.gltf", 2653, 1, []float32{-0.5579, 0, -0.3789, 0.5679, 1.4579, 0.4376}},
		{"khronos/Box/glTF/*.gltf", 12, 0, unitBox},
		{"khronos/Box/glTF-[BE]*/*.gl*", 12, 0, unitBox},
		{"khronos/BoxInterleaved/*/*.gl*", 12, 0, unitBox},
		{"khronos/Box With Spaces/*/*.gltf", 12, 1, []float32{-1, -1, -1, 1, 1, 1}},
		{"khronos/BoxVertexColors/*/*.gl*", 12, 0, []float32{0, 0, 0, 1, 1, 1}},
		{"khronos/MeshPrimitiveModes/*/*.gltf", 16, 0, nil},
		{"khronos/NegativeScaleTest/*/*.gl*", 7724, 2, []float32{-5.1617, -4.4535, -0.5, 5.1617, 4.4535, 0.5}},
		{"khronos/SimpleSparseAccessor/*/*.gltf", 12, 0, []float32{0, 0, 0, 6, 4, 0}},
		{"khronos/TriangleWithoutIndices/*/*.gltf", 1, 0, []float32{0, 0, 0, 1, 1, 0}},
	} {
		for _, path := range realModels(t, c.pattern) {
			model, _, err := gltf.ReadFile(path)
			must(t, err)
			equal(t, "triangles of "+path, model.Levels[0].Triangles(), c.triangles)
			equal(t, "textures of "+path, len(model.Textures), c.textures)
			if c.extent != nil {
				near(t, "extent of "+path, extent(model), c.extent...)
			}
			for _, part := range model.Levels[0].Parts {
				if strings.HasPrefix(c.pattern, "khronos") {
					facing(t, part)
				}
			}
		}
	}
}

func TestRealDracoModelIsRefusedByName(t *testing.T) {
	refused(t, realModels(t, "khronos/Box/glTF-Draco/Box.gltf")[0], "KHR_draco_mesh_compression")
}
