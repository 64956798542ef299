package wmo_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/chunked"
	"github.com/overland-engine/overland/assets/wow/internal/wmo"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

func build(rootFile, groupFile []byte) (*wmo.Builder, error) {
	root, err := wmo.ReadRoot(chunked.Section(rootFile))
	if err != nil {
		return nil, err
	}
	group, err := wmo.ReadGroup(chunked.Section(groupFile), root)
	if err != nil {
		return nil, err
	}
	b := &wmo.Builder{Root: root}
	return b, b.Add(group)
}

func write(model wowtest.Model) (root, group []byte) {
	files := model.AddTo(wowtest.Files{}, "a.wmo")
	return files["a.wmo"], files[wmo.GroupPath("a.wmo", 0)]
}

func mustBuild(t *testing.T, model wowtest.Model) *wmo.Builder {
	t.Helper()
	b, err := build(write(model))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func hut() wowtest.Model { return wowtest.Hut([3]float32{-1, -2, 0}, [3]float32{4, 5, 6}, "wall.blp") }

func TestTurnsUprightAndKeepsTheWinding(t *testing.T) {
	b := mustBuild(t, hut())
	model := assets.Model{Levels: []assets.Level{{Parts: b.Parts}}}
	if want := (assets.Box{Min: [3]float64{-2, 0, -1}, Max: [3]float64{5, 6, 4}}); model.Bounds() != want || b.Root.Bounds != want {
		t.Errorf("the bounds are %v, and recorded as %v", model.Bounds(), b.Root.Bounds)
	}
	for part, first := &b.Parts[0], 0; first < 36; first += 3 {
		p, q, r := part.Corners(first)
		facing, n := q.Sub(p).Cross(r.Sub(p)).Normalize(), part.Vertices[part.Indices[first]].Normal
		if facing.Dot(p.Sub(model.Bounds().Centre())) <= 0 || facing.Dot([3]float64{float64(n[0]), float64(n[1]), float64(n[2])}) < 0.99 {
			t.Errorf("triangle %d faces %v and has the normal %v", first/3, facing, n)
		}
	}
}

func TestGivesEachLookAndRoleAPart(t *testing.T) {
	model := hut()
	model.Materials = append(model.Materials, wowtest.Material{Texture: "wall.blp", Flags: 0x44, Blend: 1}, wowtest.Material{Texture: "glow.blp", Blend: 3})
	quads := model.Groups[0].Quads
	quads[1].Flags = wowtest.Detail
	quads[2].Flags, quads[2].Material = wowtest.Barrier, wowtest.Invisible
	quads[3].Material = 1
	quads[4].Flags, quads[4].Material = wowtest.Detail, 2
	b := mustBuild(t, model)
	var materials []assets.Material
	var triangles []int
	for _, part := range b.Parts {
		materials, triangles = append(materials, part.Material), append(triangles, len(part.Indices)/3)
	}
	want := []assets.Material{
		{Texture: 1}, {Texture: 1, Role: assets.Decoration}, {Role: assets.Collider},
		{Texture: 2, TwoSided: true, WrapU: assets.Clamp, AlphaCutoff: 224.0 / 255},
	}
	if !slices.Equal(materials, want) || !slices.Equal(triangles, []int{4, 2, 2, 2}) {
		t.Errorf("got %+v with %v triangles", materials, triangles)
	}
	if !slices.Equal(b.Textures, []wmo.TextureUse{{Path: "wall.blp"}, {Path: "wall.blp", Masked: true}}) || len(b.Notes) != 1 {
		t.Errorf("the textures are %v and the notes %q", b.Textures, b.Notes)
	}
}

func TestBakedLight(t *testing.T) {
	const indoors, outdoors = 0x2000, 0x8
	for name, c := range map[string]struct {
		root, transition uint16
		group, material  int
		want             [4]uint8
	}{
		"alpha brightens":  {0, 0, indoors, 0, [4]uint8{255, 30, 15, 255}},
		"as stored":        {0x8, 0, indoors, 0, [4]uint8{200, 20, 10, 255}},
		"in a transition":  {0, 1, indoors, 0, [4]uint8{200, 20, 10, 255}},
		"unified, inside":  {0xA, 0, indoors, 0, [4]uint8{201, 22, 13, 255}},
		"unified, outside": {0xA, 0, outdoors, 0, [4]uint8{255, 255, 255, 255}},
		"unlit":            {0, 0, indoors, 1, [4]uint8{255, 255, 255, 255}},
	} {
		model := hut()
		model.Flags, model.Ambient, model.Materials[0].Flags = c.root, [4]uint8{1, 2, 3}, c.material
		model.Groups[0].Flags, model.Groups[0].TransitionBatches, model.Groups[0].Colour = c.group, c.transition, []byte{10, 20, 200, 32}
		if got := mustBuild(t, model).Parts[0].Vertices[0].Color; got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestRefusesBadFiles(t *testing.T) {
	root, group := write(hut())
	changed := func(file []byte, tag string, offset int, value any) []byte {
		file = bytes.Clone(file)
		copy(file[bytes.Index(file, wowtest.Tagged(tag)[:4])+8+offset:], wowtest.Bytes(value))
		return file
	}
	for want, files := range map[string][2][]byte{
		"not a WMO file":           {[]byte("glTF and so on"), group},
		"give the root file":       {group, group},
		"later version":            {wowtest.Bytes(root, wowtest.Tagged("GFID", 1)), group},
		"the file has 5000 groups": {changed(root, "MOHD", 4, 5000), group},
		"name lies outside":        {changed(root, "MOMT", 12, 5000), group},
		"lacks MOGP":               {root, root},
		"bytes early":              {root, group[:len(group)-1]},
		"vertex 24 of 24":          {root, changed(group, "MOVI", 0, uint16(24))},
		"vertex is out of range":   {root, changed(group, "MOVT", 0, 0x7FC00000)},
		"batch lies outside":       {root, changed(group, "MOBA", 12, 33)},
		"material 1 of 1":          {root, changed(group, "MOBA", 23, uint8(1))},
	} {
		if _, err := build(files[0], files[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzModel(f *testing.F) {
	model := hut()
	model.Groups[0].Colour = []byte{1, 2, 3, 4}
	root, group := write(model)
	f.Add(root, group)
	f.Fuzz(func(t *testing.T, root, group []byte) {
		b, err := build(root, group)
		if err != nil {
			return
		}
		model := assets.Model{Levels: []assets.Level{{Parts: b.Parts}}}
		for range b.Textures {
			model.Textures = append(model.Textures, assets.Texture{Width: 1, Height: 1, Mips: [][]uint8{make([]uint8, 4)}})
		}
		if err := model.Validate(); err != nil {
			t.Error(err)
		}
	})
}
