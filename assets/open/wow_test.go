package open_test

import (
	"errors"
	"image"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/assets/wow"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

const isle = "[wow]\ndata = ['mod', 'client']\nmap = 'Isle'\n"

// wmoHut has a part of each role.
func wmoHut() wowtest.Model {
	hut := wowtest.Hut([3]float32{}, [3]float32{4, 5, 6}, `Textures\Wall.blp`)
	quads := hut.Groups[0].Quads
	quads[0].Flags, quads[1].Flags, quads[1].Material = wowtest.Detail, wowtest.Barrier, wowtest.Invisible
	return hut
}

// wowProject has one tile at x and z from 1600, with a pond, a hut and a WMO that is missing.
func wowProject(t *testing.T) *project {
	p := &project{t: t, dir: t.TempDir(), cache: t.TempDir()}
	p.write("world.toml", isle)
	tile := wowtest.Tile{At: image.Pt(3, 3), Placements: []wowtest.Placement{
		{Path: `World\Hut.wmo`, ID: 1, Position: [3]float32{1700, 9, 1700}},
		{Path: "gone.wmo", ID: 2, Position: [3]float32{2000, 0, 2000}, Min: [3]float32{1900, 0, 1900}, Max: [3]float32{2100, 9, 2100}},
	}, Chunk: func(column, row int) (chunk wowtest.Chunk) {
		if column+row == 0 {
			chunk.Liquids = []wowtest.Liquid{{Level: 10, Cells: image.Rect(0, 0, 2, 2)}}
		}
		return chunk
	}}
	name := wowtest.TileFile("Isle", tile.At)
	wmoHut().AddTo(wowtest.Files{
		wowtest.MapFile("Isle", ".wdt"): wowtest.WDT(0, tile.At), name: tile.Bytes(), "textures/wall.blp": wowtest.Colour([4]uint8{9, 9, 9, 9}),
	}, "world/hut.wmo").Write(t, p.path("client"))
	tile.Height = func(_, _ float64) float32 { return 9 }
	wowtest.Files{name: tile.Bytes()}.Write(t, p.path("mod"))
	return p
}

func TestAWoWMapOpensBesideABuildingAndTakesTheCommonKeys(t *testing.T) {
	p := wowProject(t)
	world := p.open("world.toml")
	height, _, err := world.HeightAt(t.Context(), world.StartX, world.StartZ)
	if away := math.Hypot(world.StartX-1702, world.StartZ-1702); err != nil || height != 9 || away < 5 || away > 30 || world.Name != "world" {
		t.Errorf("%q starts %v m from the hut, at the height %v, with %v", world.Name, away, height, err)
	}
	if len(p.notes) != 1 || !strings.Contains(p.notes[0], "missing 1 WMO") || len(packtest.Under(packtest.Files(t, p.cache), ".summary")) != 1 {
		t.Errorf("the notes are %q, or the cache lacks the summary", p.notes)
	}
	p.write("world.toml", isle+"[water]\nlevel = 2\n[start]\nat = [1800, 1900]\nyaw = 7")
	if world = p.open("world.toml"); world.StartZ != 1900 || world.StartYaw != 7 || world.WaterLevel != 2 {
		t.Errorf("got %+v", world.Info)
	}
	for text, want := range map[string]string{
		isle + "[start]\nat = [0, 0]":                 "start.at is outside the world",
		strings.Replace(isle, "Isle", "Azeroth", 1):   "Azeroth.wdt; give the folder",
		strings.Replace(isle, "'mod'", "'absent'", 1): "absent: ",
	} {
		p.write("world.toml", text)
		if _, err := p.try("world.toml", open.Options{}); err == nil || !strings.Contains(err.Error(), want) || len(p.notes) > 0 {
			t.Errorf("got %v and %q, want %q", err, p.notes, want)
		}
	}
}

func TestTheGamesFilesGivenBareLeadToTheManifest(t *testing.T) {
	p := wowProject(t)
	for _, name := range []string{"client/World/Maps/Isle", "client/World/Maps/Isle/Isle.wdt"} {
		if _, err := p.try(name, open.Options{}); err == nil || !strings.Contains(err.Error(), "under [wow]") {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestAWoWMapBakesToAPackOfTheSameWorld(t *testing.T) {
	p := wowProject(t)
	live := p.open("world.toml")
	if zoom := live.Imagery.(bake.Generator).UsualZoom(); zoom != 9 {
		t.Errorf("one tile is baked to zoom %d", zoom)
	}
	p.must(bake.Write(t.Context(), live, p.path("pack"), bake.Options{AllowMissing: true, MaxZoom: new(7), Notify: func(note string) { t.Error(note) }}))
	baked := p.open("pack")
	if baked.PlacementCount != 2 || baked.ModelCount != 2 || baked.ImageryZoom != 7 || baked.StartX != live.StartX {
		t.Errorf("got %+v", baked.Info)
	}
	all := p.placements(baked)
	if len(all) != 3 || all[1600].ID < wow.FirstLiquidID || !reflect.DeepEqual(all, p.placements(live)) {
		t.Fatalf("got %v", all)
	}
	for _, x := range []float64{1600, 1700} {
		want, _ := live.LiveModels.Model(t.Context(), all[x].Path)
		if got, err := baked.Models.Model(t.Context(), all[x].Path); err != nil || !reflect.DeepEqual(got.Levels, want.Levels) {
			t.Errorf("%s differs in the pack, with %v", all[x].Path, err)
		}
	}
	if _, err := baked.LiveModels.Model(t.Context(), all[2000].Path); !errors.Is(err, assets.ErrAbsent) || err.Error() != assets.ErrAbsent.Error() {
		t.Errorf("the placeholder gives %v, which would be reported in play", err)
	}
}

func TestATableMayPlaceAWMOThatIsBakedAgainWhenAFileTurnsUp(t *testing.T) {
	p := newProject(t)
	wmoHut().AddTo(wowtest.Files{}, "town/World/hut.wmo").Write(t, p.dir)
	p.write("town/town.csv", "model,x,z\nWORLD\\HUT.WMO,5,5")
	for textures, rebaked := range []bool{true, true, false} {
		world := p.open("world.toml")
		baked, err := world.Models.Model(t.Context(), "world/hut.wmo")
		p.must(err)
		if len(baked.Textures) != min(textures, 1) || len(p.notes) != 1-min(textures, 1) || p.progressed != rebaked {
			t.Errorf("opening %d: %d textures, the notes %q, and baking is %v", textures, len(baked.Textures), p.notes, p.progressed)
		}
		live, err := world.LiveModels.Model(t.Context(), p.placements(world)[5].Path)
		if err != nil || !reflect.DeepEqual(live.Levels, baked.Levels) || baked.Levels[0].Parts[1].Material.Role != assets.Collider {
			t.Errorf("the live form differs, with %v", err)
		}
		if _, err := os.Stat(p.path("textures")); err != nil {
			wowtest.Files{"textures/wall.blp": wowtest.Colour([4]uint8{})}.Write(t, p.dir)
		}
	}
}
