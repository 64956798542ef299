package mbtiles_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/assets/tiles/mbtiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/testinput"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

func open(t *testing.T, path string) *mbtiles.Store {
	store, err := mbtiles.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func TestTilesAndMetadataAreReadFromAnyPath(t *testing.T) {
	small, huge := caches.PackTileKey(3, 5, 1), caches.PackTileKey(4, 0, 0)
	made := tiletest.Files{small: []byte("a"), huge: make([]byte, tiles.MaxTileBytes+1)}.MBTiles(t, map[string]string{"attribution": "<i>Us</i>", "encoding": "terrarium"})
	path := filepath.Join(filepath.Dir(made), "100% #1 map.mbtiles")
	if err := os.Rename(made, path); err != nil {
		t.Fatal(err)
	}
	store := open(t, path)
	if got := store.Metadata(); got != (tiles.Metadata{Label: path, Attribution: "Us", Encoding: tiles.Terrarium}) {
		t.Errorf("got %+v", got)
	}
	if keys, err := store.List(t.Context(), 3, 10); !slices.Equal(keys, []caches.TileKey{small}) {
		t.Errorf("got %v and %v", keys, err)
	}
	for key, want := range map[caches.TileKey]error{small: nil, huge: tiles.ErrTooLarge, caches.RootKey: assets.ErrAbsent} {
		if data, err := store.Tile(t.Context(), key); !errors.Is(err, want) || err == nil && string(data) != "a" {
			t.Errorf("%v gave %d bytes and %v", key, len(data), err)
		}
	}
}

func TestBadFilesAreRefusedByName(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing.mbtiles")
	for path, says := range map[string]string{
		missing: "",
		testinput.Write(t, filepath.Join(t.TempDir(), "text.mbtiles"), strings.Repeat("text", 999)): "not an MBTiles file",
		testinput.Write(t, filepath.Join(t.TempDir(), "empty.mbtiles"), ""):                         "not an MBTiles file",
		tiletest.Files{}.MBTiles(t, map[string]string{"format": "pbf"}):                             "vector tiles",
		tiletest.Files{}.MBTiles(t, map[string]string{"crs": "EPSG:4326"}):                          "not Web Mercator",
	} {
		if _, err := mbtiles.Open(t.Context(), path); err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	if _, err := os.Stat(missing); err == nil {
		t.Error("opening a missing file made it")
	}
}

func TestWhatGDALWritesLiesWhereItSays(t *testing.T) {
	source := gdaltest.Source(t, 300, 300, 3, func(_, row, band int) float32 { return [...]float32{200, float32(row / 2), 90}[band] })
	placed := gdaltest.Translate(t, source, "-ot Byte -a_srs EPSG:3857 -a_ullr 1000000 6000000 1090000 5910000")
	path := filepath.Join(t.TempDir(), "gdal.mbtiles")
	gdaltest.Run(t, "", "gdal_translate", "-q", "-of", "MBTiles", placed, path)
	pyramid, err := tiles.Open(t.Context(), open(t, path), tiles.Options{})
	if err != nil {
		t.Fatal(err)
	}
	world, err := tiles.World(t.Context(), tiles.Layers{Imagery: pyramid, Latitude: new(0.0)})
	if err != nil {
		t.Fatal(err)
	}
	if data, want := world.Extent(), (assets.Rect{MinX: 1000000, MinZ: -6000000, MaxX: 1090000, MaxZ: -5910000}); want.Padded(400).Intersect(data) != data {
		t.Errorf("the data is %+v", data)
	}
	root, err := world.Imagery.Image(t.Context(), caches.RootKey)
	if err != nil {
		t.Fatal(err)
	}
	column, row := world.CellPosition(caches.RootKey, 1045000, -5940000)
	if got := root.Pixel(int(column), int(row)); got[0] != 200 || got[1] < 98 || got[1] > 102 {
		t.Errorf("two thirds of the way south it shows %v", got)
	}
}
