package open_test

import (
	"errors"
	"image"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/internal/testing/testinput"
	"github.com/overland-engine/overland/internal/testing/tooltest"
)

func TestAManifestGivesAWholeWorld(t *testing.T) {
	p := newProject(t)
	world := p.open("world.toml")
	want := assets.Info{
		Name: "Town", Attribution: "Survey; Camera", Size: 1024, Data: assets.Rect{MaxX: 600, MaxZ: 200}, MaxHeight: 370, TerrainZoom: 1,
		CellZooms: 1 << 3, PlacementTop: 75.5, PlacementCount: 2, ModelCount: 1, HasWater: true, WaterLevel: 3,
		StartX: world.StartX, StartZ: world.StartZ, StartYaw: world.StartYaw,
	}
	if world.Info != want || len(p.notes) > 0 || !p.progressed {
		t.Errorf("got %+v and %q", world.Info, p.notes)
	}
	hut := p.placements(world)[100]
	model, err := world.Models.Model(t.Context(), hut.Path)
	p.must(err)
	if hut.Position[1] != 68.5 || hut.Bounds != model.Bounds() || hut.Bytes != model.Bytes() {
		t.Errorf("got %+v", hut)
	}
	if _, err := world.LiveModels.Model(t.Context(), hut.Path); err != nil {
		t.Error(err)
	}
	ahead := (&assets.Transform{Yaw: world.StartYaw}).Forward()
	away := math.Hypot(world.StartX-105, world.StartZ-50)
	if facing := (105-world.StartX)*ahead[0] + (50-world.StartZ)*ahead[2]; away > 20 || facing <= 0 {
		t.Errorf("the start %+v does not face the huts from nearby", world.Info)
	}
}

func TestTheLastRowAndColumnOfAnyHeightmapAnswer(t *testing.T) {
	p := newProject(t)
	for _, size := range [][2]int{{2, 2}, {257, 513}, {513, 257}, {512, 300}} {
		width, height := size[0], size[1]
		testinput.WritePNG(t, p.path("bare.png"), slope(width, height))
		world, err := p.try("bare.png", open.Options{Terrain: manifest.Terrain{Size: new(1000.0), Scale: new(0.37), Flip: true}})
		p.must(err)
		spacing := 1000 / float64(width-1)
		for _, at := range [][2]int{{0, 0}, {width - 1, 1}, {1, height - 1}, {width - 1, height - 1}} {
			got, ok, err := world.HeightAt(t.Context(), float64(at[0])*spacing, float64(at[1])*spacing)
			if want := 0.37 * float64(slopeAt(at[0], height-1-at[1])); err != nil || !ok || math.Abs(got-want) > 0.001 {
				t.Errorf("%v at %v: got %v, %v, %v, want %v", size, at, got, ok, err, want)
			}
		}
		if _, ok, _ := world.HeightAt(t.Context(), 1000, 0); !ok {
			t.Errorf("%v: the east edge has no ground", size)
		}
	}
}

func TestEverySectionIsOptional(t *testing.T) {
	p := newProject(t)
	for text, want := range map[string]struct {
		data           assets.Rect
		startX, startZ float64
		note           string
	}{
		"":                              {assets.Rect{MinX: -512, MinZ: -512, MaxX: 512, MaxZ: 512}, 0, 0, "a plain"},
		"imagery.source = 'colour.png'": {assets.Rect{MaxX: 30, MaxZ: 10}, 15, 5, "pixel_size = 1"},
		"terrain.source = 'height.png'": {assets.Rect{MaxX: 1200, MaxZ: 400}, 600, 200, "spacing = 4"},
		"imagery = {source = 'colour.png', pixel_size = 0.5}\nstart.at = [1, 2]":        {assets.Rect{MaxX: 15, MaxZ: 5}, 1, 2, ""},
		"placements.source = 'town/town.csv'\nstart.at = [1, 2]":                        {assets.Rect{MinX: -512, MinZ: -512, MaxX: 1024, MaxZ: 1024}, 1, 2, ""},
		"terrain = {source = 'height.png', spacing = 1, scale = 1}\nwater.level = 3699": {assets.Rect{MaxX: 300, MaxZ: 100}, 300, 100, ""},
	} {
		p.write("world.toml", text)
		for range 2 {
			world := p.open("world.toml")
			notes := strings.Join(p.notes, "\n")
			if world.Data != want.data || world.StartX != want.startX || world.StartZ != want.startZ || world.Name != "world" ||
				!strings.Contains(notes, want.note) || (notes == "") != (want.note == "") {
				t.Errorf("%q: got %+v and %q", text, world.Info, notes)
			}
		}
	}
}

func TestTheStartLeavesAPitInTheMiddleForAView(t *testing.T) {
	p, ridges := newProject(t), image.NewGray(image.Rect(0, 0, 257, 257))
	for i := range ridges.Pix {
		ridges.Pix[i] = uint8(100 + 90*math.Cos(float64(i%257)/12))
	}
	ridges.Pix[len(ridges.Pix)/2] = 0
	testinput.WritePNG(t, p.path("height.png"), ridges)
	p.write("world.toml", "terrain = {source = 'height.png', spacing = 10, scale = 3}")
	world := p.open("world.toml")
	ahead := (&assets.Transform{Yaw: world.StartYaw}).Forward()
	here, _, _ := world.HeightAt(t.Context(), world.StartX, world.StartZ)
	there, _, _ := world.HeightAt(t.Context(), world.StartX+50*ahead[0], world.StartZ+50*ahead[2])
	if there > here || max(math.Abs(world.StartX-1280), math.Abs(world.StartZ-1280)) > 640 {
		t.Errorf("at %v, %v the ground goes from %v to %v", world.StartX, world.StartZ, here, there)
	}
}

func TestAModelThatCannotBeReadIsAPlaceholderUntilItCan(t *testing.T) {
	p := newProject(t)
	p.write("town/town.csv", "model,x,z\ngone.gltf,1,1\ngone.gltf,2,1\ntorn.gltf,3,1\ntorn.gltf,-3,1\n")
	p.write("town/torn.gltf", "{")
	for range 2 {
		world := p.open("world.toml")
		for i, want := range []string{"gone.gltf", "torn.gltf", "no ground to stand on: row 5"} {
			if len(p.notes) != 3 || !strings.Contains(p.notes[i], want) {
				t.Fatalf("got the notes %q", p.notes)
			}
		}
		_, err := world.Models.Model(t.Context(), "gone.gltf")
		if all := p.placements(world); len(all) != 3 || all[1].Bounds.Radius() == 0 || !errors.Is(err, assets.ErrAbsent) {
			t.Errorf("got %v and %v", all, err)
		}
	}
	p.write("town/gone.gltf", standaloneTriangle())
	if _, err := p.open("world.toml").Models.Model(t.Context(), "gone.gltf"); err != nil || len(p.notes) != 2 {
		t.Errorf("got %v and %q", err, p.notes)
	}
}

func TestAPackOpensByItsFolderOrItsHeader(t *testing.T) {
	p := newProject(t)
	source := p.open("world.toml")
	p.must(bake.Write(t.Context(), source, p.path("town"), bake.Options{}))
	for _, name := range []string{"town", "town/overland.pack"} {
		world := p.open(name)
		if _, err := world.LiveModels.Model(t.Context(), "models/hut.gltf"); err != nil || world.Info != source.Info {
			t.Errorf("%s: got %+v, %v", name, world.Info, err)
		}
	}
}

func TestAWorldThatCannotOpenGivesOneLineThatNamesTheFile(t *testing.T) {
	p := newProject(t)
	p.write("tiles/0/0/0.png", "")
	p.write("dem.tif", "")
	p.write("bad.csv", "model,x,z\na.glb,east,1")
	for _, c := range []struct{ name, text, want string }{
		{"gone.toml", "", "gone.toml: "},
		{".", "", "world.toml?"},
		{"tiles", "", "tiles: the tiles are empty"},
		{"dem.tif", "", "dem.tif: the file is cut short"},
		{"bad.toml", "colour = 1", "bad.toml: line 1: unknown key"},
		{"bad.toml", "terrain.source = 'gone.png'", "gone.png: "},
		{"bad.toml", "imagery.source = 'tiles'", "tiles: the tiles are empty"},
		{"bad.toml", "imagery.source = 'dem.tif'", "dem.tif: the file is cut short"},
		{"bad.toml", "imagery.source = 'http://127.0.0.1/{z}?key=secret'", "127.0.0.1/…: the address has no {x}"},
		{"bad.toml", "placements.source = 'bad.csv'", `bad.csv: row 2: x is "east"`},
		{"bad.toml", "terrain = {source = 'height.png', scale = 1e9}", "height.png: the heights reach"},
		{"bad.toml", "imagery.source = 'colour.png'\nstart.lonlat = [1, 2]", "bad.toml: start.lonlat cannot be placed"},
		{"bad.toml", "terrain.source = ['height.png', 'colour.png']", "height.png: the file has no coordinates"},
		{"bad.toml", "terrain = {source = 'height.png', width = 5}", "height.png: width and byte_order are for"},
		{"bad.toml", "imagery.source = 'colour.png'\nstart.at = [31, 0]", "bad.toml: start.at is outside"},
	} {
		if c.text != "" {
			p.write(c.name, c.text)
		}
		_, err := p.try(c.name, open.Options{})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") || strings.Contains(err.Error(), "secret") || len(p.notes) > 0 {
			t.Errorf("%+v: got %v and %q", c, err, p.notes)
		}
	}
	if _, err := p.try("world.toml", open.Options{Terrain: manifest.Terrain{Flip: true}}); err == nil {
		t.Error("flags were taken with a manifest, and would have been ignored")
	}
}

func TestPugetSound(t *testing.T) {
	data, p := tooltest.RealData(t, "."), newProject(t)
	puget := filepath.Join(data, "elevation", "puget-sound")
	models, _ := filepath.Glob(filepath.Join(data, "models", "kaykit-medieval", "*", "*.gltf"))
	p.write("town/town.csv", "model,x,z\n"+strings.Join(models, ",82000,82000\n")+",82000,82000")
	p.write("world.toml", strings.NewReplacer(
		`"height.png"`, "'"+filepath.Join(puget, "ps_height_1k.png")+"'",
		`"colour.png"`, "'"+filepath.Join(puget, "ps_texture_1k.png")+"'", "spacing = 2", "spacing = 160").Replace(town))
	if textures := packtest.Under(p.visit(), "/textures/"); len(textures) != 1 {
		t.Errorf("the models' one texture is stored as %v", textures)
	}
	world := p.open("world.toml")
	if world.ImageryZoom != 2 || world.ModelCount != len(models) {
		t.Errorf("got %+v", world.Info)
	}
	p.write("palette.toml", "terrain = {source = '"+filepath.Join(puget, "ps-e.lg.png")+"', spacing = 1, scale = 1}")
	for world, points := range map[*assets.World][][3]float64{
		world:                  {{128480, 84640, 4379.8}, {0, 0, 638.7}, {256 * 160, 768 * 160, 135.6}},
		p.open("palette.toml"): {{0, 0, 163}, {128, 384, 72}},
	} {
		if i := slices.IndexFunc(points, func(point [3]float64) bool {
			got, _, _ := world.HeightAt(t.Context(), point[0], point[1])
			return float32(got) != float32(point[2])
		}); i >= 0 {
			t.Errorf("%s does not have %v", world.Name, points[i])
		}
	}
}
