package gltf_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/gltf"
)

func TestURIsAreSpelledManyWays(t *testing.T) {
	for uri, name := range map[string]string{
		"a%20b.bin": "a b.bin", "a b.bin": "a b.bin", "caf%C3%A9.bin": "café.bin", "100%.bin": "100%.bin",
		`.\Data\A.BIN`: "data/a.bin",
	} {
		folder := t.TempDir()
		write(t, folder, name, squareBuffer(t))
		model, _, err := gltf.ReadFile(write(t, folder, "model.gltf", square(t, bufferAt(uri))))
		must(t, err)
		equal(t, uri, model.Levels[0].Triangles(), 2)
	}
}

func TestBuffersStayInTheModelsFolder(t *testing.T) {
	root := t.TempDir()
	outside := write(t, root, "outside.bin", squareBuffer(t))
	for uri, cause := range map[string]string{
		"../outside.bin": "outside the model's directory", "%2E%2E%2Foutside.bin": "outside the model's directory",
		outside: "absolute path", "file://" + outside: "a URL", ".": "not a regular file",
	} {
		refused(t, write(t, root, "models/model.gltf", square(t, bufferAt(uri))), cause)
	}
	if err := os.Symlink(outside, filepath.Join(root, "models/link.bin")); err != nil {
		t.Skip("cannot make a symbolic link:", err)
	}
	refused(t, write(t, root, "models/model.gltf", square(t, bufferAt("link.bin"))), "outside the model's directory")
}

func TestImagesMayClimbTwoFolders(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"x.png", "pack/textures/x.png", "pack/models/x.png"} {
		write(t, root, name, greenPNG(t))
	}
	for uri, textures := range map[string]int{
		"../x.png": 1, "../../textures/x.png": 1, "../../../x.png": 0, filepath.Join(root, "pack/models/x.png"): 0,
	} {
		model, notes, err := gltf.ReadFile(write(t, root, "pack/models/gltf/model.gltf", square(t, textured(uri))))
		must(t, err)
		equal(t, "textures from "+uri, len(model.Textures), textures)
		equal(t, "notes", len(notes), 1-textures)
	}
}

func TestFilesListsWhatAModelRefersTo(t *testing.T) {
	root := t.TempDir()
	buffer := write(t, root, "a/b/c/a b.bin", nil)
	path := write(t, root, "a/b/c/model.gltf", square(t, bufferAt("a%20b.bin")+`, "images": [
		{"uri": "../gone.png"}, {"uri": "./../gone.png"}, {"uri": "../../../far.png"}, {"uri": "data:,"}, {"bufferView": 0}, null]`))
	files, err := gltf.Files(path)
	must(t, err)
	if want := []string{path, buffer, filepath.Join(root, "a/b/gone.png")}; !slices.Equal(files, want) {
		t.Errorf("files = %q, want %q", files, want)
	}
}

func TestFolderResolvesAnySpelling(t *testing.T) {
	root := t.TempDir()
	path := write(t, root, "Town/Keep.gltf", nil)
	want, err := os.Stat(path)
	must(t, err)
	for _, spelling := range []string{"Town/Keep.gltf", `Town\Keep.gltf`, `town\KEEP.GLTF`, "./other/../Town/Keep.gltf", path} {
		found, err := gltf.Folder(root).Resolve(spelling)
		must(t, err)
		got, err := os.Stat(found)
		equal(t, spelling+" is the file", err == nil && os.SameFile(got, want), true)
	}
}

func TestOnlyAMissingModelIsAbsent(t *testing.T) {
	root := t.TempDir()
	_, err := gltf.Folder(root).Model(t.Context(), "town/gone.glb")
	if !errors.Is(err, assets.ErrAbsent) || !strings.Contains(err.Error(), "gone.glb") {
		t.Errorf("error = %v, want an absent one that names the file", err)
	}
	refused(t, filepath.Join(root, "gone.glb"), "no such file")
	_, _, err = gltf.ReadFile(filepath.Join(root, "gone.glb"))
	equal(t, "a missing file is absent", errors.Is(err, assets.ErrAbsent), true)
	_, _, err = gltf.ReadFile(write(t, root, "model.gltf", square(t, bufferAt("gone.bin"))))
	equal(t, "a model with a missing buffer is broken", err != nil && !errors.Is(err, assets.ErrAbsent), true)
}

type testGate struct {
	refusal       error
	entered, left int
}

func (g *testGate) Enter(context.Context) error { g.entered++; return g.refusal }
func (g *testGate) Leave()                      { g.left++ }

func TestFolderReducesInsideTheGate(t *testing.T) {
	root := t.TempDir()
	var row strings.Builder
	for child := range 40 {
		fmt.Fprintf(&row, `{"mesh": 0, "translation": [1, 0, 0], "children": [%d]},`, child+1)
	}
	write(t, root, "fence.gltf", square(t, `"nodes": [`+row.String()+`{}]`))
	gate := &testGate{}
	ctx := assets.WithGate(t.Context(), gate)
	model, err := gltf.Folder(root).Model(ctx, "fence.gltf")
	must(t, err)
	equal(t, "has reduced levels", len(model.Levels) > 1, true)
	equal(t, "passed through the gate", gate.entered > 0 && gate.left == gate.entered, true)

	gate.refusal = context.Canceled
	_, err = gltf.Folder(root).Model(ctx, "fence.gltf")
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
}
