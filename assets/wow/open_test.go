package wow_test

import (
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

func TestArchivesGiveWhatLooseFilesDoThroughAGateForOne(t *testing.T) {
	tile := plain(home, "red.blp")
	tile.Height, tile.Placements = rough, []wowtest.Placement{{Path: hutPath, Position: [3]float32{16600, 0, 16600}}}
	files, dir := withHut(mapOf(0, tile, plain(east, "green.blp"))), t.TempDir()
	mapOf(0, plain(home, "blue.blp")).Archive(t, filepath.Join(dir, "common.MPQ"), "-M", "1")
	files.Archive(t, filepath.Join(dir, "patch-2.MPQ"))
	loose, _ := open(t, files)
	packed, _ := openWith(t, wow.Options{Data: []string{dir}, Map: strings.ToLower(mapName)})
	ctx, gate := gated(t.Context())
	var loads sync.WaitGroup
	same := func(load func(context.Context, *assets.World) (any, error)) {
		loads.Go(func() {
			got, err := load(ctx, packed)
			if want, _ := load(t.Context(), loose); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("a %T differs, with %v", got, err)
			}
		})
	}
	for zoom := range 9 {
		same(func(ctx context.Context, w *assets.World) (any, error) {
			return w.Imagery.Image(ctx, keyAt(w, zoom, home, 127, 1))
		})
	}
	same(func(ctx context.Context, w *assets.World) (any, error) { return w.LiveModels.Model(ctx, hutPath) })
	same(func(ctx context.Context, w *assets.World) (any, error) {
		height, _, err := w.HeightAt(ctx, 16700, 16700)
		return height, err
	})
	if loads.Wait(); gate.turns.Load() == 0 {
		t.Error("nothing was computed inside the gate")
	}
}

func TestOneLineSumsUpWhatIsMissing(t *testing.T) {
	tile := plain(home, `Tileset\Gone.blp`)
	tile.Placements = []wowtest.Placement{{Path: hutPath, ID: 1}, {Path: "a.wmo", ID: 2}, {Path: "A.WMO", ID: 3}, {Path: "shell.wmo", ID: 4}}
	hut := wowtest.Hut([3]float32{}, [3]float32{1, 2, 3}, "wall.blp")
	files := hut.AddTo(mapOf(0, tile, plain(east, "red.blp")), "shell.wmo")
	hut.Groups = append(hut.Groups, hut.Groups[0])
	hut.AddTo(files, hutPath)
	for _, name := range []string{wowtest.TileFile(mapName, east), `World\wmo\Hut_000.wmo`, "shell_000.wmo"} {
		delete(files, name)
	}
	world, notes := open(t, files)
	want := "Isle: missing 1 tile (Isle_32_31.adt; no ground), 2 textures (such as Gone.blp; grey), 2 WMOs (such as a.wmo; a placeholder), 1 WMO group (Hut_000.wmo; left out)"
	if len(notes) != 1 || notes[0] != want {
		t.Errorf("got %q", notes)
	}
	if model := must(world.LiveModels.Model(t.Context(), hutPath))(t); model.Levels[0].Triangles() != 12 || model.Levels[0].Parts[0].Vertices[0].Color != grey {
		t.Errorf("what is left of the hut is %+v", model)
	}
}

func TestDamagedFilesAreNamedAndTheRestLoads(t *testing.T) {
	tile := plain(home, "red.blp")
	tile.Placements = []wowtest.Placement{{Path: hutPath}}
	// No sketch reads the chunk that is wrong here.
	subtle := wowtest.Tile{At: south}
	subtle.Chunk = func(column, _ int) (chunk wowtest.Chunk) {
		if column == 3 {
			chunk.Layers = []wowtest.Layer{{Texture: 9}}
		}
		return chunk
	}
	files := withHut(mapOf(0, tile, plain(east, "red.blp"), subtle))
	files[wowtest.TileFile(mapName, east)] = files[wowtest.TileFile(mapName, east)][:9000]
	files["red.blp"], files[wowtest.MapFile(mapName, ".wdl")] = []byte("junk"), []byte("junk")
	files[hutPath] = wowtest.Bytes(files[hutPath], wowtest.Tagged("GFID"))
	world, notes := open(t, files)
	for i, want := range []string{"Isle.wdl: the file is not a WDL", "Isle_32_31.adt: damaged data", "red.blp: the file starts with", "Hut.wmo: data from a later version"} {
		if len(notes) != 4 || !strings.Contains(notes[i], want) {
			t.Fatalf("got %q, want %q", notes, want)
		}
	}
	if got := heightAt(t, world, home, 30, 127); got != 0 {
		t.Errorf("beside the damaged tiles the height is %v", got)
	}
	if _, err := world.Terrain.Heights(t.Context(), keyAt(world, 6, south, 1, 1)); err == nil || !strings.Contains(err.Error(), "Isle_31_32.adt: damaged data") {
		t.Errorf("the damaged tile gave %v", err)
	}
}

func TestRefusesWhatCannotBeAMap(t *testing.T) {
	table, tile := wowtest.MapFile(mapName, ".wdt"), wowtest.TileFile(mapName, home)
	split := wowtest.Bytes(wowtest.Tagged("MVER", 18), wowtest.Tagged("MHDR", make([]byte, 64)))
	for want, files := range map[string]wowtest.Files{
		`there is no World\Maps\Isle\Isle.wdt`:      {},
		"Isle.wdt: the file is not a WDT":           {table: nil},
		"Isle.wdt: data from a later version":       {table: wowtest.Bytes(wowtest.WDT(0), wowtest.Tagged("MAID"))},
		"lists no tile":                             {table: wowtest.WDT(0)},
		"none of the tiles":                         {table: wowtest.WDT(0, home)},
		"Isle_31_31.adt: the file is not an ADT":    {table: wowtest.WDT(0, home), tile: nil},
		"Isle_31_31.adt: data from a later version": {table: wowtest.WDT(0, home, east), tile: split, wowtest.TileFile(mapName, east): plain(east, "").Bytes()},
	} {
		_, err := wow.Open(t.Context(), wow.Options{Data: []string{files.Write(t, t.TempDir())}, Map: mapName})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") || errors.Is(err, wow.ErrLaterVersion) != strings.Contains(want, "later") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALargeMapIsSummarisedOnDemandAndOnce(t *testing.T) {
	var tiles []wowtest.Tile
	for i := range 17 {
		tiles = append(tiles, plain(image.Pt(i, 0), "red.blp"))
	}
	options := wow.Options{Data: []string{mapOf(0, tiles...).Write(t, t.TempDir())}, Map: mapName, CacheDir: t.TempDir()}
	summaries := func() int { return len(must(os.ReadDir(options.CacheDir))(t)) }
	// look returns a colour from afar in a new run, and whether any tile had to be read for it.
	look := func() ([4]uint8, bool) {
		world, _ := openWith(t, options)
		ctx, gate := gated(t.Context())
		return *must(world.Imagery.Image(ctx, caches.PackTileKey(4, 0, 0)))(t).Pixel(9, 9), gate.turns.Load() > 1
	}
	world, _ := openWith(t, options)
	if colourAt(t, world, 0, image.Pt(3, 0), 64, 64) != red || summaries() != 0 || world.MinHeight >= 0 {
		t.Errorf("the root made %d summaries, or the range from %v has no margin", summaries(), world.MinHeight)
	}
	for _, step := range []struct {
		name, dir string
		change    wowtest.Files
		want      [4]uint8
		reads     bool
	}{
		{"at first", "", nil, red, true},
		{"again", "", nil, red, false},
		{"with a new texture", options.Data[0], wowtest.Files{"red.blp": wowtest.Colour(green)}, green, true},
		{"with a new tile", options.Data[0], wowtest.Files{wowtest.TileFile(mapName, image.Pt(0, 0)): plain(image.Pt(0, 0), "blue.blp").Bytes()}, blue, true},
		{"with a damaged summary", options.CacheDir, wowtest.Files{"0_0.summary": []byte("damaged")}, blue, true},
		{"at last", "", nil, blue, false},
	} {
		step.change.Write(t, step.dir)
		if got, reads := look(); got != step.want || reads != step.reads || summaries() != 5 {
			t.Errorf("%s: the colour is %v, reading is %v, and there are %d summaries", step.name, got, reads, summaries())
		}
	}
}

func TestACancelledLoadSpoilsNothing(t *testing.T) {
	world, _ := open(t, mapOf(0, plain(home, "red.blp")))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := world.Imagery.Image(cancelled, keyAt(world, 9, home, 1, 1)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if got := colourAt(t, world, 9, home, 1, 1); got != red {
		t.Errorf("afterwards the ground is %v", got)
	}
}
