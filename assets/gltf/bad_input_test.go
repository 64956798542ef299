package gltf_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/gltf"
)

// badModels returns files that must be refused, by the cause that the error must give.
func badModels(t testing.TB) map[string][]byte {
	binary := glb(t, square(t, bufferAt("")), squareBuffer(t))
	instanced := `"scenes": [], "nodes": [` + strings.Repeat(`{"mesh": 0},`, 99) + `{"mesh": 0}], `
	notANumber := append(packed(t, float32(math.NaN())), squareBuffer(t)[4:]...)
	models := map[string][]byte{
		"starts with \"v 0 0 0\"":                       []byte("v 0 0 0\n"),
		"is a JSON document":                            []byte("{}"),
		"truncated or is not":                           square(t, "")[:200],
		"has 8 of 12 bytes":                             binary[:8],
		"GLB is truncated: the file has":                binary[:len(binary)-1],
		"chunk \"JSON\" has":                            packed(t, binary[:12], uint32(math.MaxUint32), binary[16:]),
		"GLB version 1":                                 packed(t, binary[:4], uint32(1), binary[8:]),
		"byteLength = 2000000000, but the data has 112": glb(t, square(t, `"buffers": [{"byteLength": 2000000000}]`), squareBuffer(t)),
	}
	for cause, members := range map[string]string{
		`version "1.0"`:                       `"asset": {"version": "1.0"}, "nodes": {}`,
		`minVersion = "2.9"`:                  `"asset": {"version": "2.9", "minVersion": "2.9"}`,
		"KHR_draco_mesh_compression":          `"extensionsRequired": ["KHR_draco_mesh_compression"]`,
		"nodes[0] is its own ancestor":        `"nodes": [{"children": [1]}, {"children": [0]}]`,
		"nodes[1] is its own ancestor":        `"nodes": [{"children": [1, 1]}, {}]`,
		"nodes[0] does not exist":             `"nodes": [null]`,
		"scenes[3] does not exist":            `"scene": 3`,
		"meshes[-1] does not exist":           `"nodes": [{"mesh": -1}]`,
		"primitives[0] does not exist":        `"meshes": [{"primitives": [null]}]`,
		"materials[0] does not exist":         `"materials": []`,
		"accessors[9] does not exist":         primitive(`"attributes": {"POSITION": 9}`),
		"buffers[0] does not exist":           `"buffers": [null]`,
		"indices[2]: vertex index 9":          primitive(`"attributes": {"POSITION": 0}, "indices": 5`),
		"POSITION: accessors[1]: type = VEC2": primitive(`"attributes": {"POSITION": 1}`),
		"count = 5 are outside the 80 bytes":  positions(`"bufferView": 0, "count": 5`),
		"byteOffset = -4":                     positions(`"bufferView": 0, "count": 3, "byteOffset": -4`),
		"count = -3":                          positions(`"count": -3`),
		"the limit is 4194304":                positions(`"count": 2000000000`),
		"split or simplify":                   instanced + positions(`"count": 300000`),
		"sparse values":                       positions(`"count": 3, "sparse": {"count": 2000000000}`),
		"sparse.indices[0]: index 9": positions(`"count": 3, "sparse": {"count": 1, "values": {"bufferView": 2},
			"indices": {"bufferView": 1, "byteOffset": 15, "componentType": 5121}}`),
		"byteStride = 4":                      `"bufferViews": [{"buffer": 0, "byteLength": 80, "byteStride": 4}]`,
		"outside the 112 bytes of buffers[0]": `"bufferViews": [{"buffer": 0, "byteOffset": 100, "byteLength": 80}]`,
		"buffers[0] has no uri":               bufferAt(""),
		"not valid base64":                    bufferAt("data:application/octet-stream;base64,!"),
		`"a\nb.bin": no such file`:            bufferAt("a\nb.bin"),
		"not finite":                          bufferAt(dataURI(notANumber)),
	} {
		models[cause] = square(t, members)
	}
	return models
}

func TestBadModelGivesOneClearLine(t *testing.T) {
	models := badModels(t)
	models["JSON objects"] = bytes.Repeat([]byte("{"), gltf.MaxObjects+1)
	for cause, data := range models {
		refused(t, write(t, t.TempDir(), "model.gltf", data), cause)
	}
}

func FuzzModel(f *testing.F) {
	for _, data := range badModels(f) {
		f.Add(data)
	}
	f.Add(square(f, textured(dataURI(greenPNG(f)))))
	f.Add(glb(f, square(f, bufferAt("")), squareBuffer(f)))
	// Deep enough that all that a model may reach is the test's own.
	folder := gltf.Folder(f.TempDir())
	f.Fuzz(func(t *testing.T, data []byte) {
		path := write(t, string(folder), "a/b/model.glb", data)
		model, err := folder.Model(t.Context(), path)
		if err == nil {
			must(t, model.Validate())
		} else if !strings.HasPrefix(err.Error(), path+": ") || strings.Contains(err.Error(), "\n") {
			t.Fatalf("the error is not one line that names the file: %q", err)
		}
	})
}
