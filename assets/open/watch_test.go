package open_test

import (
	"fmt"
	"image"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

const hutPath = "models/hut.gltf"

// texturedProject gives the hut a texture, skin.png.
func texturedProject(t *testing.T) *project {
	p := newProject(t)
	p.write("town/"+hutPath, strings.NewReplacer(
		`{"POSITION":0}`, `{"POSITION":0,"TEXCOORD_0":1},"material":0`,
		`"VEC3"}],`, `"VEC3"},{"bufferView":0,"componentType":5126,"count":3,"type":"VEC2"}],"images":[{"uri":"skin.png"}],
"textures":[{"source":0}],"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],`).Replace(triangle("hut.bin")))
	testinput.WritePNG(t, p.path("town/models/skin.png"), image.NewGray(image.Rect(0, 0, 2, 2)))
	return p
}

func TestAWatchReportsEachSaveOnce(t *testing.T) {
	p, watch := texturedProject(t), new(open.Watch)
	for _, save := range []struct {
		file, text string
		fails      bool
	}{
		{"world.toml", "broken", true},
		{"world.toml", town, false},
		{"town/town.csv", "broken", true},
		{"town/models/hut.bin", corners(5), true},
		{"town/town.csv", "model,x,z\nmodels/hut.gltf,1,1\nnew.gltf,2,2", false},
		{"town/NEW.gltf", standaloneTriangle(), false},
		{"town/models/skin.png", "broken", false},
		{"height.png", "broken", true},
	} {
		_, _ = p.try("world.toml", open.Options{Watch: watch})
		p.write("town/unused.txt", "")
		before := watch.Changed()
		p.write(save.file, save.text)
		if saved, again := watch.Changed(), watch.Changed(); before || !saved || again {
			t.Errorf("%+v: got %v, then %v, then %v", save, before, saved, again)
		}
		if _, err := p.try("world.toml", open.Options{Watch: watch}); (err != nil) != save.fails {
			t.Errorf("%+v: got %v", save, err)
		}
	}
}

func TestABrokenSaveKeepsTheOldModelOnlyWhileItIsWatched(t *testing.T) {
	for file, damage := range map[string]func(path string) error{
		"hut.gltf": func(path string) error { return os.WriteFile(path, []byte("{"), 0o666) },
		"hut.bin":  os.Remove,
		"skin.png": func(path string) error { return os.Truncate(path, 20) },
	} {
		p, options := texturedProject(t), open.Options{Watch: new(open.Watch)}
		hut := func(options open.Options) *assets.Model {
			world, err := p.try("world.toml", options)
			p.must(err)
			if world.Models == nil {
				return nil
			}
			model, _ := world.Models.Model(t.Context(), hutPath)
			return model
		}
		good := hut(options)
		p.must(damage(p.path("town/models/" + file)))
		for range 2 {
			kept, notes := hut(options), fmt.Sprint(p.notes)
			if len(good.Textures) != 1 || !reflect.DeepEqual(kept, good) || !strings.Contains(notes, file) || !strings.Contains(notes, "keeps the previous version") {
				t.Errorf("%s: got %v and %s", file, kept, notes)
			}
		}
		if reflect.DeepEqual(hut(open.Options{}), good) {
			t.Errorf("%s: an opening with no watch depends on what the cache had", file)
		}
	}
}

func TestARowsExtraColumnsReachItsCell(t *testing.T) {
	p := newProject(t)
	p.write("town/town.csv", "Owner,model,x,z,id,loot,unused\n Zoë ,"+hutPath+",101,50,2,\"a,\nb\",\n,"+hutPath+",100,50,1,gold\n")
	world := p.open("world.toml")
	keys, err := world.Placements.(bake.Lister).Keys(t.Context())
	p.must(err)
	cell, err := world.Placements.Cell(t.Context(), keys[0])
	p.must(err)
	for _, c := range []struct {
		placement  int
		name, want string
	}{{0, "LOOT", "gold"}, {0, "owner", ""}, {1, "owner", "Zoë"}, {1, "loot", "a,\nb"}, {1, "unused", ""}, {1, "x", ""}, {2, "loot", ""}, {-1, "loot", ""}} {
		if got, ok := cell.Property(c.placement, c.name); got != c.want || ok != (c.want != "") {
			t.Errorf("%+v: got %q, %v", c, got, ok)
		}
	}
	if bare := (assets.Cell{Models: cell.Models, Placements: cell.Placements}); cell.Bytes() <= bare.Bytes() {
		t.Errorf("the properties are not counted in %d bytes", cell.Bytes())
	}
	if cell.Properties.Ends[0] = 99; cell.Validate() == nil {
		t.Error("a value that ends beyond the text was allowed")
	}
}
