package folder_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/assets/tiles/folder"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
)

func files(contents map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range contents {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func TestOnlyTilesAreListedWhateverTheirSuffix(t *testing.T) {
	store, err := folder.Open(files(map[string]string{
		"2/1/0.png": "a", "2/1/0.png.aux.xml": "", "2/1/1@2x.JPG": "b", "2/1/2.kml": "", "2/1/.DS_Store": "", "2/01/3.png": "", "2/3": "", "2/2/3": "c",
	}), "maps/", "")
	if err != nil {
		t.Fatal(err)
	}
	keys, err := store.List(t.Context(), 2, 10)
	if want := []caches.TileKey{caches.PackTileKey(2, 1, 0), caches.PackTileKey(2, 1, 1), caches.PackTileKey(2, 2, 3)}; err != nil || !slices.Equal(keys, want) {
		t.Fatalf("got %v and %v", keys, err)
	}
	for i, key := range keys {
		if data, err := store.Tile(t.Context(), key); string(data) != "abc"[i:i+1] {
			t.Errorf("%v is %q, with %v", key, data, err)
		}
	}
	if _, err := store.Tile(t.Context(), caches.RootKey); !errors.Is(err, assets.ErrAbsent) || store.TileName(keys[1]) != "maps/2/1/1@2x.JPG" {
		t.Errorf("got %v and %s", err, store.TileName(keys[1]))
	}
}

const tileMap = `<?xml version="1.0" encoding="ISO-8859-1"?><TileMap><Title>a & b</Title><SRS>EPSG:900913</SRS>
<BoundingBox minx="1" miny="2" maxx="3" maxy="4"/><TileSets profile="mercator"/></TileMap>`

func TestTheSchemeComesFromTheCallerOrElseTheMetadata(t *testing.T) {
	for _, test := range []struct {
		file, text string
		given      tiles.Scheme
		row        int
	}{
		{"readme", "", "", 0}, {"readme", "", tiles.TMS, 1}, {"tilemapresource.xml", tileMap, "", 1},
		{"tilemapresource.xml", tileMap, tiles.XYZ, 0}, {"metadata.json", "\ufeff" + `{"scheme": "tms"}`, "", 1},
	} {
		store, err := folder.Open(files(map[string]string{"1/0/0.png": "a", test.file: test.text}), "maps", test.given)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := store.Tile(t.Context(), caches.PackTileKey(1, 0, test.row)); err != nil {
			t.Errorf("%+v: %v", test, err)
		}
	}
}

func TestBadFoldersAreRefusedByName(t *testing.T) {
	for says, contents := range map[string]map[string]string{
		"maps/metadata.json: the source has vector tiles": {"metadata.json": `{"format": "pbf"}`},
		"maps/0/0/0.pbf: the source has vector tiles":     {"0/0/0.pbf": "\x1a\x01"},
		"maps/tilemapresource.xml: the file is not":       {"tilemapresource.xml": "<html></html>"},
		"tile 0/1/0, not Web Mercator":                    {"0/0/0.png": "a", "0/1/0.png": "b"},
	} {
		if _, err := open(t, func() (*folder.Store, error) { return folder.Open(files(contents), "maps", "") }); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func open(t *testing.T, openStore func() (*folder.Store, error)) (*assets.World, error) {
	store, err := openStore()
	if err != nil {
		return nil, err
	}
	pyramid, err := tiles.Open(t.Context(), store, tiles.Options{})
	if err != nil {
		return nil, err
	}
	return tiles.World(t.Context(), tiles.Layers{Imagery: pyramid})
}

func TestWhatGdal2tilesWritesIsReadOrRefused(t *testing.T) {
	// Red rises to the east and green to the south, over 10 to 12° E and 47 to 48° N.
	source := gdaltest.Translate(t, gdaltest.Source(t, 200, 200, 3, func(column, row, band int) float32 {
		return [...]float32{float32(20 + column), float32(20 + row), 90}[band]
	}), "-ot Byte -a_srs EPSG:4326 -a_ullr 10 48 12 47")
	for options, refusal := range map[string]string{
		"-z 0-8": "", "-z 8 --xyz": "", "-z 6-7 --tilesize 512 --tiledriver WEBP": "", "-z 6 -p geodetic": "geodetic", "-p raster": "raster",
	} {
		t.Run(options, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(t.TempDir(), "tiles")
			gdaltest.Run(t, "", "gdal2tiles.py", append(strings.Fields(options), "-q", "-w", "none", source, dir)...)
			world, err := open(t, func() (*folder.Store, error) { return folder.Open(os.DirFS(dir), dir, "") })
			if refusal != "" || err != nil {
				if refusal == "" || err == nil || !strings.Contains(err.Error(), `"`+refusal+`", not Web Mercator`) {
					t.Errorf("got %v", err)
				}
				return
			}
			x, z, _ := world.Geo.FromLonLat(10.5, 47.25)
			for _, key := range []caches.TileKey{caches.RootKey, world.TileAt(world.ImageryZoom, x, z)} {
				tile, err := world.Imagery.Image(t.Context(), key)
				if err != nil {
					t.Fatal(err)
				}
				column, row := world.CellPosition(key, x, z)
				if got := *tile.Pixel(int(column), int(row)); math.Hypot(float64(got[0])-70, float64(got[1])-170) > 5 || world.Extent().Width() > 350e3 {
					t.Errorf("%v shows %v, in data of %+v", key, got, world.Extent())
				}
			}
		})
	}
}

func FuzzTileMap(f *testing.F) {
	f.Add(tileMap, "3/1/2.png")
	f.Fuzz(func(t *testing.T, text, name string) {
		store, err := folder.Open(files(map[string]string{"tilemapresource.xml": text, name: "a"}), "maps", "")
		if err != nil {
			return
		}
		keys, _ := store.List(t.Context(), 3, 10)
		if bounds := store.Metadata().Bounds; len(keys) > 1 || bounds != (tiles.Bounds{}) && !bounds.Valid() {
			t.Errorf("got %v and %+v", keys, bounds)
		}
	})
}
