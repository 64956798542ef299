package wow_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

func TestALooseWMOFindsItsTexturesAboveAndBesideIt(t *testing.T) {
	hut := wowtest.Hut([3]float32{}, [3]float32{1, 2, 3}, `DUNGEONS\WALL.BLP`)
	hut.Materials = append(hut.Materials, wowtest.Material{Texture: `DUNGEONS\FENCE.BLP`, Blend: 1}, wowtest.Material{Texture: "gone.blp", Blend: 1})
	hut.Groups[0].Quads[1].Material, hut.Groups[0].Quads[2].Material = 1, 2
	faint := [4]uint8{1, 2, 3, 4}
	dir := hut.AddTo(wowtest.Files{
		"dungeons/wall.blp": wowtest.Colour(faint), "world/wmo/fence.blp": wowtest.Picture(3, 5, func(int, int) [4]uint8 { return faint }),
	}, "world/wmo/hut.wmo").Write(t, t.TempDir())
	path := filepath.Join(dir, "world", "wmo", "hut.wmo")
	model, notes, err := wow.ReadFile(t.Context(), path)
	if err != nil || model.Validate() != nil || len(model.Textures) != 2 {
		t.Fatalf("got %+v and %v", model, err)
	}
	wall, fence, gone := model.Textures[0], model.Textures[1], model.Levels[0].Parts[2]
	if [4]uint8(wall.Mips[0]) != [4]uint8{1, 2, 3, 255} || fence.Mips[0][3] != 4 || fence.Width != 4 || fence.Height != 8 {
		t.Errorf("the wall starts %v, and the fence is %+v", wall.Mips[0][:4], fence)
	}
	if gone.Material != (assets.Material{}) || gone.Vertices[0].Color != grey || !slices.Equal(notes, []string{"missing 1 texture (gone.blp; grey)"}) {
		t.Errorf("the part with no texture is %+v, and the notes are %q", gone.Material, notes)
	}
	want := []string{path, filepath.Join(dir, "dungeons", "wall.blp"), filepath.Join(dir, "world", "wmo", "fence.blp"), filepath.Join(dir, "world", "wmo", "hut_000.wmo")}
	if got := must(wow.Files(path))(t); !slices.Equal(got, want) {
		t.Errorf("its files are %q", got)
	}
}

func TestALooseWMOThatCannotBeReadIsNamed(t *testing.T) {
	files := wowtest.Files{}
	for _, name := range []string{"alone.wmo", "cut.wmo"} {
		wowtest.Hut([3]float32{}, [3]float32{1, 2, 3}, "").AddTo(files, name)
	}
	delete(files, "alone_000.wmo")
	files["cut_000.wmo"] = files["cut_000.wmo"][:200]
	dir := files.Write(t, t.TempDir())
	for name, want := range map[string]string{
		"none.wmo": "none.wmo: the file is absent", "alone.wmo": "alone.wmo: all group files are absent; put alone_000.wmo", "cut.wmo": "cut_000.wmo: damaged data",
	} {
		_, _, err := wow.ReadFile(t.Context(), filepath.Join(dir, name))
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, assets.ErrAbsent) != strings.Contains(want, "absent") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
