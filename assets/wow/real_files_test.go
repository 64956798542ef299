package wow_test

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow"
	"github.com/overland-engine/overland/assets/wow/internal/adt"
	"github.com/overland-engine/overland/assets/wow/internal/blp"
	"github.com/overland-engine/overland/assets/wow/internal/chunked"
	"github.com/overland-engine/overland/assets/wow/internal/wmo"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

func fixturePath(t *testing.T, name string) string {
	dir := os.Getenv("OVERLAND_WOW_FIXTURES")
	if dir == "" {
		t.Skip("OVERLAND_WOW_FIXTURES does not name the fixture folder of wowserhq/format")
	}
	return filepath.Join(dir, name)
}

func fixtureBytes(t *testing.T, name string) []byte {
	return must(os.ReadFile(fixturePath(t, name)))(t)
}

func fixture(t *testing.T, name string) *io.SectionReader {
	return chunked.Section(fixtureBytes(t, name))
}

// fixtureMap gives the fixture's one tile its name in the game, and opens the map from an archive.
func fixtureMap(t *testing.T, name string, at image.Point) (table *adt.Map, tile *adt.Tile, world *assets.World, notes []string) {
	tableName, tileName := "map/"+name+".wdt", fmt.Sprintf("map/%s%d%d.adt", name, at.X, at.Y)
	table = must(adt.ReadMap(fixture(t, tableName)))(t)
	tile = must(adt.ReadTile(fixture(t, tileName), table, nil))(t)
	archive := filepath.Join(t.TempDir(), "common.MPQ")
	wowtest.Files{wowtest.MapFile(name, ".wdt"): fixtureBytes(t, tableName), wowtest.TileFile(name, at): fixtureBytes(t, tileName)}.Archive(t, archive)
	world, notes = openWith(t, wow.Options{Data: []string{archive}, Map: name})
	for zoom := range world.ImageryZoom + 1 {
		if got := colourAt(t, world, zoom, at, 64, 64); got[3] != 255 {
			t.Errorf("at zoom %d the ground is %v", zoom, got)
		}
	}
	return table, tile, world, notes
}

func TestRealContinentTile(t *testing.T) {
	at := image.Pt(42, 29)
	table, tile, world, notes := fixtureMap(t, "continent", at)
	if len(table.Tiles) != 687 || len(tile.Placements) != 19 || world.PlacementCount != 19 || world.ModelCount != 11 {
		t.Errorf("%d tiles, and %d placements of %d models", len(table.Tiles), world.PlacementCount, world.ModelCount)
	}
	if len(notes) != 1 || !strings.Contains(notes[0], "686 tiles") || !strings.Contains(notes[0], "16 textures") || !strings.Contains(notes[0], "11 WMOs") {
		t.Errorf("the notes are %q", notes)
	}
	if got := heightAt(t, world, at, 1e-9, 1e-9); !(math.Abs(got-73.611) < 5e-4) {
		t.Errorf("the north-west corner is at %v", got)
	}
	for cell := range 64 {
		column, row := cell%8, cell/8
		hole := 0xA000>>(4*(row/2)+column/2)&1 != 0
		if got := heightAt(t, world, at, float64(8*11+column)+0.4, float64(8*7+row)+0.3); math.IsNaN(got) != hole {
			t.Errorf("cell %d,%d of chunk 11,7 has the height %v", column, row, got)
		}
	}
	chunks := 0
	for range tile.All() {
		chunks++
	}
	all := allPlacements(t, world)
	if sea := all[wow.FirstLiquidID+64*29+42]; chunks != 256 || len(all) != 20 || sea == nil || sea.box().Max[1] != 0 {
		t.Errorf("%d chunks and %d placements, and the sea is %+v", chunks, len(all), sea)
	}
}

func TestRealBattlegroundTile(t *testing.T) {
	at := image.Pt(34, 30)
	_, tile, world, _ := fixtureMap(t, "pvpzone", at)
	if got := heightAt(t, world, at, 1e-9, 1e-9); !(math.Abs(got-210.233) < 5e-4) {
		t.Errorf("the north-west corner is at %v", got)
	}
	bare, wet := 0, 0
	for _, chunk := range tile.All() {
		if wet += len(chunk.Liquids); len(chunk.Layers) == 0 {
			bare++
		}
	}
	if bare != 142 || wet != 16 {
		t.Errorf("%d chunks have no layer, and %d have water", bare, wet)
	}
}

func TestRealInn(t *testing.T) {
	root := must(wmo.ReadRoot(fixture(t, "mapobj/inn.wmo")))(t)
	if len(root.Materials) != 22 || root.Groups != 11 {
		t.Errorf("%d materials and %d groups", len(root.Materials), root.Groups)
	}
	for number, vertices := range map[int]int{0: 2759, 3: 2310} {
		g := must(wmo.ReadGroup(fixture(t, wmo.GroupPath("mapobj/inn.wmo", number)), root))(t)
		if len(g.Batches) != 13 || len(g.Vertices) != vertices || g.Coloured != (number == 3) {
			t.Errorf("group %d has %d batches and %d vertices, and colours: %v", number, len(g.Batches), len(g.Vertices), g.Coloured)
		}
	}
	model, notes, err := wow.ReadFile(t.Context(), fixturePath(t, "mapobj/inn.wmo"))
	if err != nil || model.Validate() != nil || len(notes) != 1 || !strings.Contains(notes[0], "9 WMO groups") {
		t.Fatalf("got %q and %v", notes, err)
	}
	var byRole [3]int
	for _, part := range model.Levels[0].Parts {
		byRole[part.Material.Role] += len(part.Indices) / 3
	}
	if want := [3]int{assets.Solid: 2710, assets.Decoration: 1080, assets.Collider: 160}; byRole != want {
		t.Errorf("its triangles by role are %v, want %v", byRole, want)
	}
}

func TestRealTextures(t *testing.T) {
	firstOfMip1 := map[string]color.NRGBA{"pala0": {196, 147, 114, 255}, "dxt3": {206, 142, 2, 0}, "dxt5": {57, 28, 24, 241}}
	for _, name := range []string{"pala0", "pala1", "pala4", "pala8", "dxt1a", "dxt3", "dxt5", "raw"} {
		texture := must(blp.Open(fixture(t, "blp/"+name+".blp")))(t)
		for level := range texture.Mips() {
			got := must(texture.Mip(level))(t).NRGBAAt(0, 0)
			if want, known := firstOfMip1[name]; known && level == 1 && got != want {
				t.Errorf("%s: got %v, want %v", name, got, want)
			}
		}
	}
}
