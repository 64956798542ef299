package gltf_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/gltf"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func near(t *testing.T, what string, got []float32, want ...float32) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func packed(t testing.TB, values ...any) (data []byte) {
	t.Helper()
	for _, value := range values {
		var err error
		data, err = binary.Append(data, binary.LittleEndian, value)
		must(t, err)
	}
	return data
}

// squareBuffer is a unit square facing +z, in the order of a strip, each position followed by its UV.
// Then come indices for a list, for a fan and for a strip with a join; then colours.
func squareBuffer(t testing.TB) []byte {
	return packed(t,
		[]float32{0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 1, 0, 1, 1},
		[]uint8{0, 1, 2, 2, 1, 3, 0, 1, 3, 2, 0, 1, 2, 3, 3, 9},
		bytes.Repeat([]uint8{255, 55, 0, 51}, 4))
}

func dataURI(data []byte) string {
	return "data:application/gltf-buffer;base64," + base64.StdEncoding.EncodeToString(data)
}

// square returns a model of one square, with the given top-level members in place of its own.
func square(t testing.TB, members string) []byte {
	t.Helper()
	var doc map[string]jsontext.Value
	must(t, json.Unmarshal(fmt.Appendf(nil, `{
		"asset": {"version": "2.0"},
		"scenes": [{"nodes": [0]}],
		"nodes": [{"mesh": 0}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
		"materials": [{}],
		"buffers": [{"byteLength": 112, "uri": %q}],
		"bufferViews": [
			{"buffer": 0, "byteLength": 80, "byteStride": 20},
			{"buffer": 0, "byteOffset": 80, "byteLength": 32},
			{"buffer": 0, "byteOffset": 60, "byteLength": 12}],
		"accessors": [
			{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
			{"bufferView": 0, "byteOffset": 12, "componentType": 5126, "type": "VEC2", "count": 4},
			{"bufferView": 1, "componentType": 5121, "type": "SCALAR", "count": 6},
			{"bufferView": 1, "byteOffset": 6, "componentType": 5121, "type": "SCALAR", "count": 4},
			{"bufferView": 1, "byteOffset": 10, "componentType": 5121, "type": "SCALAR", "count": 5},
			{"bufferView": 1, "byteOffset": 13, "componentType": 5121, "type": "SCALAR", "count": 3},
			{"bufferView": 1, "byteOffset": 16, "componentType": 5121, "normalized": true, "type": "VEC4", "count": 4}]
	}`, dataURI(squareBuffer(t))), &doc))
	must(t, json.Unmarshal([]byte("{"+members+"}"), &doc, jsontext.AllowDuplicateNames(true)))
	text, err := json.Marshal(doc, json.Deterministic(true))
	must(t, err)
	return text
}

func primitive(members string) string { return `"meshes": [{"primitives": [{` + members + `}]}]` }

// positions makes an accessor the only one, and the positions of a mesh with no indices.
func positions(members string) string {
	return primitive(`"attributes": {"POSITION": 0}`) + `, "accessors": [{"componentType": 5126, "type": "VEC3", ` + members + `}]`
}

func bufferAt(uri string) string {
	return fmt.Sprintf(`"buffers": [{"byteLength": 112, "uri": %q}]`, uri)
}

func textured(uri string) string {
	return fmt.Sprintf(`"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
		"textures": [{"source": 0}], "images": [{"uri": %q}]`, uri)
}

func glb(t testing.TB, text, buffer []byte) []byte {
	text = append(text, "   "[:-len(text)&3]...)
	return packed(t, []byte("glTF"), []uint32{2, uint32(28 + len(text) + len(buffer)), uint32(len(text))},
		[]byte("JSON"), text, uint32(len(buffer)), []byte("BIN\x00"), buffer)
}

func plainImage(width, height int, colour color.NRGBA) *image.NRGBA {
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	pixels.Pix = bytes.Repeat([]uint8{colour.R, colour.G, colour.B, colour.A}, width*height)
	return pixels
}

func pngOf(t testing.TB, pixels image.Image) []byte {
	var file bytes.Buffer
	must(t, png.Encode(&file, pixels))
	return file.Bytes()
}

func greenPNG(t testing.TB) []byte { return pngOf(t, plainImage(2, 2, color.NRGBA{0, 200, 0, 255})) }

func write(t testing.TB, folder, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(folder, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, data, 0o644))
	return path
}

func read(t *testing.T, data []byte) (*assets.Model, []string) {
	t.Helper()
	model, notes, err := gltf.ReadFile(write(t, t.TempDir(), "model.gltf", data))
	must(t, err)
	return model, notes
}

func readPart(t *testing.T, members string) assets.Part {
	t.Helper()
	model, _ := read(t, square(t, members))
	if parts := len(model.Levels[0].Parts); parts != 1 {
		t.Fatalf("the model has %d parts", parts)
	}
	return model.Levels[0].Parts[0]
}

// refused checks that reading a file gives one line that names it and the cause.
func refused(t *testing.T, path, cause string) {
	t.Helper()
	_, _, err := gltf.ReadFile(path)
	if err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), cause) || regexp.MustCompile(`\n|\bit\b`).MatchString(err.Error()) {
		t.Errorf("error = %v, expected one line with the file and %q, and no pronoun", err, cause)
	}
}

// facing returns the direction that each triangle faces, checking that its normals agree.
func facing(t *testing.T, part assets.Part) (directions []mgl32.Vec3) {
	t.Helper()
	for corners := range slices.Chunk(part.Indices, 3) {
		at := func(c int) mgl32.Vec3 { return part.Vertices[corners[c]].Position }
		direction := at(1).Sub(at(0)).Cross(at(2).Sub(at(0))).Normalize()
		if normal := part.Vertices[corners[0]].Normal; direction.Dot(normal) < 0.5 {
			t.Fatalf("a triangle faces %v but has the normal %v", direction, normal)
		}
		directions = append(directions, direction)
	}
	return directions
}

func extent(m *assets.Model) []float32 {
	var values []float32
	box := m.Bounds()
	for _, value := range slices.Concat(box.Min[:], box.Max[:]) {
		values = append(values, float32(value))
	}
	return values
}
