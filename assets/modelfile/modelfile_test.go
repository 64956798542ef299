package modelfile_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/modelfile"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

func TestUnsupportedModelIsRecognizedAndNamed(t *testing.T) {
	for name, format := range map[string]string{"inn.FBX": "FBX", "inn.obj": "OBJ", "inn.blend": "Blender", "inn.usdz": "USD", "inn.b3dm": "3D Tiles"} {
		path := testinput.Write(t, filepath.Join(t.TempDir(), name), "content")
		_, _, err := modelfile.Read(t.Context(), path)
		if !modelfile.Is(path) || err == nil || !strings.Contains(strings.TrimPrefix(err.Error(), path), format) {
			t.Errorf("%s: Is = %v, error = %v, expected true and %q", name, modelfile.Is(path), err, format)
		}
	}
	if modelfile.Is("height.png") {
		t.Error("Is(height.png) = true")
	}
}
