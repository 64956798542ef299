package open_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/testinput"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

// The valley is one tile of zoom 10, from 11.25 to 11.60° E and 47.28 to 47.52° N. The inn is in it.
const innLon, innLat = 11.3, 47.5

var (
	valley      = caches.PackTileKey(10, 544, 358)
	valleyHills = sync.OnceValue(func() tiletest.Files {
		return tiletest.Paint(256, tiletest.Terrarium(tiletest.Hills(10)), tiletest.Under(valley, 10, 11)...)
	})
	valleyLabels = sync.OnceValue(func() tiletest.Files {
		return tiletest.Paint(256, tiletest.Labels(12), tiletest.Under(valley, 11, 12)...)
	})
	innHeight = tiletest.Hills(10)(innLon/360+0.5, 0.5-math.Asinh(math.Tan(innLat*math.Pi/180))/2/math.Pi)
	innColour = [4]uint8{20, 20, 99, 255}
)

// openAny is for a URL or a path outside the project.
func (p *project) openAny(path string, keys manifest.Terrain) (*assets.World, error) {
	p.notes = nil
	world, err := open.World(p.t.Context(), path, open.Options{Terrain: keys, CacheDir: p.cache, Notify: func(note string) { p.notes = append(p.notes, note) }})
	if err == nil {
		p.t.Cleanup(func() { p.must(world.Close()) })
	}
	return world, err
}

func (p *project) openText(format string, values ...any) *assets.World {
	p.t.Helper()
	p.write("tiles.toml", fmt.Sprintf(format, values...))
	return p.open("tiles.toml")
}

func expectInn(t *testing.T, world *assets.World, terrain, imagery bool) {
	t.Helper()
	x, z, _ := world.Geo.FromLonLat(innLon, innLat)
	if (world.Terrain != nil) != terrain || (world.Imagery != nil) != imagery || !world.Extent().Contains(x, z) {
		t.Fatalf("got %+v", world)
	}
	if height, _, err := world.HeightAt(t.Context(), x, z); terrain && math.Abs(height-innHeight) > 0.1 {
		t.Errorf("the inn is at %g m, with %v; want %g m", height, err, innHeight)
	}
	if !imagery {
		return
	}
	key := world.TileAt(world.ImageryZoom, x, z)
	tile, err := world.Imagery.Image(t.Context(), key)
	for ; errors.Is(err, assets.ErrAbsent) && key != 0; tile, err = world.Imagery.Image(t.Context(), key) {
		key = key.Parent()
	}
	if column, row := world.CellPosition(key, x, z); err != nil || *tile.Pixel(int(column), int(row)) != innColour {
		t.Errorf("the inn is not its colour in %v: %v", key, err)
	}
}

func serveFolder(t *testing.T, dir string, before func(http.ResponseWriter, *http.Request) bool) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if before == nil || !before(w, r) {
			http.StripPrefix("/secret", http.FileServer(http.Dir(dir))).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/secret/"
}

func TestABareSourceIsTerrainOrImageryByItsPixels(t *testing.T) {
	p := newProject(t)
	for isTerrain, files := range map[bool]tiletest.Files{true: valleyHills(), false: valleyLabels()} {
		for source, keys := range map[string]manifest.Terrain{
			files.Folder(t, tiles.XYZ):                      {},
			files.Folder(t, tiles.TMS) + "/{z}/{x}/{y}.png": {Scheme: "tms"},
			files.MBTiles(t, nil):                           {},
			files.Serve(t, tiles.XYZ, nil).Template:         {Bounds: []float64{11.25, 47.28, 11.6, 47.515}},
		} {
			world, err := p.openAny(source, keys)
			p.must(err)
			expectInn(t, world, isTerrain, !isTerrain)
			if len(p.notes) != 1 || !strings.Contains(p.notes[0], "latitude = 47.39") || world.Name == "" {
				t.Errorf("%q noted %q", world.Name, p.notes)
			}
		}
	}
	if baked := packtest.Under(packtest.Files(t, p.cache), "bakes"); len(baked) > 0 {
		t.Errorf("it baked %q", baked)
	}
}

func TestAnArchiveOpensFromDiskOrByURL(t *testing.T) {
	p, path := newProject(t), valleyHills().PMTiles(t)
	for _, source := range []string{path, serveFolder(t, strings.TrimSuffix(path, "made.pmtiles"), nil) + "made.pmtiles?key=secret"} {
		world, err := p.openAny(source, manifest.Terrain{})
		p.must(err)
		if expectInn(t, world, true, false); world.Name != "made" || world.Attribution != "Made" {
			t.Errorf("got %+v", world.Info)
		}
	}
}

func TestPlacementsStandOnTilesByLongitudeAndLatitude(t *testing.T) {
	p := newProject(t)
	server := valleyHills().Serve(t, tiles.XYZ, func(w http.ResponseWriter, key caches.TileKey, asked int) bool {
		busy := key.Zoom() == 11 && asked == 1
		if busy {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		return busy
	})
	p.write("town/town.csv", fmt.Sprintf("model,lon,lat\nmodels/hut.gltf,%v,%v\n", innLon, innLat))
	const text = "terrain = {source = %q, attribution = 'Survey'}\nimagery.source = %q\nplacements.source = 'town/town.csv'\nstart.lonlat = [11.5, 47.3]\n"
	pictures := valleyLabels().MBTiles(t, map[string]string{"attribution": "<b>Camera</b>"})
	world := p.openText(text, server.Template, pictures)
	expectInn(t, world, true, true)
	x, z, _ := world.Geo.FromLonLat(innLon, innLat)
	cell, err := world.Placements.Cell(t.Context(), world.CellFor(assets.Box{Min: [3]float64{x, 0, z}, Max: [3]float64{x + 1, 3, z}}))
	if p.must(err); cell.Placements[0].Position.Sub([3]float64{x, innHeight, z}).Len() > 0.1 {
		t.Errorf("the inn is at %v", cell.Placements[0].Position)
	}
	if x, z, _ := world.Geo.FromLonLat(11.5, 47.3); world.StartX != x || world.StartZ != z || world.Attribution != "Survey; Camera" || !strings.HasSuffix(p.notes[0], "latitude = 47.3") {
		t.Errorf("got %+v, and notes %q", world.Info, p.notes)
	}
	if again := p.openText("latitude = 47.3\n"+text, server.Template, pictures); again.Info != world.Info || p.progressed || len(p.notes) > 0 {
		t.Errorf("with the latitude stated it is %+v, with notes %q", again.Info, p.notes)
	}

	p.must(bake.Write(t.Context(), world, p.path("pack"), bake.Options{MaxZoom: new(12)}))
	for name, text := range packtest.Files(t, p.cache) {
		if strings.Contains(name+text, "secret") {
			t.Errorf("%s holds the key", name)
		}
	}
	if strings.Contains(fmt.Sprint(packtest.Files(t, p.path("pack"))), "secret") {
		t.Error("the pack holds the key")
	}
	expectInn(t, p.open("pack"), true, true)
}

func TestTilesMixWithSingleFiles(t *testing.T) {
	p := newProject(t)
	hills, labels := valleyHills().Folder(t, tiles.XYZ), valleyLabels().Serve(t, tiles.XYZ, nil).Template
	flat := func(bands int, values ...float32) string {
		return gdaltest.Source(t, 40, 40, bands, func(_, _, band int) float32 { return values[band] })
	}
	for _, system := range []string{"EPSG:4326 -a_ullr 11.26 47.51 11.4 47.4", "EPSG:3857 -a_ullr 1253000 6026000 1263000 6016000"} {
		heightmap := gdaltest.Translate(t, flat(1, float32(innHeight)), "-a_srs "+system)
		expectInn(t, p.openText("terrain.source = %q\nimagery.source = %q", heightmap, labels), true, true)
	}
	photo := gdaltest.Translate(t, flat(3, 20, 20, 99), "-ot Byte -a_srs EPSG:3857 -a_ullr 1257000 6025000 1259000 6023000")
	world := p.openText("terrain.source = %q\nimagery.source = %q", hills, photo)
	if x, z := world.Geo.FromCoordinates(1258000, 6024000); math.Hypot(world.StartX-x, world.StartZ-z) > 1 {
		t.Errorf("it starts at %g, %g, away from the photograph", world.StartX, world.StartZ)
	}
	expectInn(t, world, true, true)

	plain := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	copy(plain.Pix, innColour[:])
	expectInn(t, p.openText("terrain.source = %q\nimagery.source = %q", hills, testinput.WritePNG(t, p.path("plain.png"), plain)), true, true)

	const swiss = "-ot Byte -a_srs EPSG:2056 -a_ullr 2600000 1200400 2600400 1200000"
	for _, layers := range [][2]string{{hills, gdaltest.Translate(t, flat(3, 1, 2, 3), swiss)}, {gdaltest.Translate(t, flat(1, 9), swiss), labels}} {
		p.write("tiles.toml", fmt.Sprintf("terrain.source = %q\nimagery.source = %q", layers[0], layers[1]))
		if _, err := p.try("tiles.toml", open.Options{}); err == nil || !strings.Contains(err.Error(), " -t_srs EPSG:3857 ") {
			t.Errorf("got %v", err)
		}
	}
}

func TestTilesThatCannotBeUsedGiveOneLine(t *testing.T) {
	p := newProject(t)
	p.must(os.Rename(valleyLabels().Folder(t, tiles.XYZ), p.path("labels")))
	p.must(os.Rename(valleyHills().MBTiles(t, nil), p.path("hills.mbtiles")))
	for text, want := range map[string]string{
		"terrain.source = 'labels'":                                        "labels: the elevation encoding is not stated",
		"terrain.source = 'town'":                                          "town: the directory has no tiles",
		"terrain.source = 'gone.pmtiles'":                                  "names this path in terrain.source",
		"terrain.source = ['height.png', 'labels']":                        "cannot be one of a list",
		"terrain = {source = 'hills.mbtiles', spacing = 2}":                "tiles have their own units",
		"terrain = {source = 'hills.mbtiles', scheme = 'tms'}":             "terrain.scheme is for a folder",
		"terrain = {source = 'hills.mbtiles', bounds = [1, 2, 3, 4]}":      "no tiles within bounds",
		"terrain = {source = 'height.png', encoding = 'terrarium'}":        "the terrain is not tiles",
		"imagery = {source = 'labels', pixel_size = 1}":                    "tiles have their own scale",
		"latitude = 3\nterrain.source = 'height.png'":                      "latitude sets the scale of tiles",
		"terrain.source = 'height.png'\nimagery.source = 'labels'":         "height.png: tiles cannot be laid over terrain that has no coordinates",
		"imagery.source = 'labels'\nstart.lonlat = [47.5, 11.3]":           "the longitude goes first",
		"imagery.source = 'http://127.0.0.1/secret/colour.png?key=secret'": "imagery.source is a URL",
		"imagery.source = 'http://127.0.0.1/secret/{z}/{x}/{y}":            "line 1",
	} {
		p.write("bad.toml", text)
		if _, err := p.try("bad.toml", open.Options{}); err == nil || !strings.Contains(err.Error(), want) || strings.ContainsAny(err.Error(), "\n") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

func TestAPyramidBakesWholeOrToOneOfItsOwnZooms(t *testing.T) {
	p := newProject(t)
	source := p.openText("terrain.source = %q\nimagery.source = %q", valleyHills().Folder(t, tiles.XYZ), valleyLabels().Folder(t, tiles.XYZ))
	p.must(bake.Write(t.Context(), source, p.path("whole"), bake.Options{}))
	expectInn(t, p.open("whole"), true, true)
	p.must(bake.Write(t.Context(), source, p.path("coarse"), bake.Options{MaxZoom: new(10)}))
	if coarse := p.open("coarse"); coarse.TerrainZoom != 0 || coarse.ImageryZoom != 0 {
		t.Errorf("to zoom 10 it is %+v", coarse.Info)
	}

	server := tiletest.Paint(256, tiletest.Labels(1), tiletest.Under(caches.RootKey, 0, 1)...).Serve(t, tiles.XYZ, nil)
	planet, err := p.openAny(server.Template, manifest.Terrain{})
	p.must(err)
	if err := bake.Write(t.Context(), planet, p.path("planet"), bake.Options{}); err == nil || !strings.Contains(err.Error(), "--max-zoom is needed") {
		t.Errorf("got %v", err)
	}
	p.must(bake.Write(t.Context(), planet, p.path("planet"), bake.Options{MaxZoom: new(1)}))
	if _, err := p.open("planet").Imagery.Image(t.Context(), caches.PackTileKey(1, 1, 1)); err != nil {
		t.Error(err)
	}
}

func TestAPackOpensByURLWithPlainRequests(t *testing.T) {
	p := newProject(t)
	p.must(bake.Write(t.Context(), packtest.Source{}.World(), p.path("pack"), bake.Options{}))
	var spoil atomic.Bool
	address := serveFolder(t, p.dir, func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Range") != "" {
			t.Errorf("%v was asked for by range", r.URL)
		}
		w.Header().Set("Cache-Control", "max-age=3600")
		if !spoil.Load() || !strings.Contains(r.URL.Path, "/terrain/") {
			return false
		}
		data, _ := os.ReadFile(p.path(strings.TrimPrefix(r.URL.Path, "/secret/")))
		data[len(data)-1]++
		_, _ = w.Write(data)
		return true
	})
	spoil.Store(true)
	world, err := p.openAny(address+"pack", manifest.Terrain{})
	p.must(err)
	if err := bake.Write(t.Context(), world, p.path("copy"), bake.Options{}); err == nil || !strings.Contains(err.Error(), "/…/terrain/") || strings.Contains(err.Error(), "secret") {
		t.Errorf("a spoilt file gave %v", err)
	}
	spoil.Store(false)
	for _, name := range []string{"pack/", "pack/overland.pack?key=secret"} {
		world, err := p.openAny(address+name, manifest.Terrain{})
		p.must(err)
		packtest.Source{}.Check(t, world)
	}
	if _, err := p.openAny(address+"town", manifest.Terrain{}); err == nil || !strings.Contains(err.Error(), "not a pack") || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}

func TestCancellingALoadEndsItsRequestForAPacksFile(t *testing.T) {
	p := newProject(t)
	p.must(bake.Write(t.Context(), packtest.Source{}.World(), p.path("pack"), bake.Options{}))
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	world, err := p.openAny(serveFolder(t, p.path("pack"), func(_ http.ResponseWriter, r *http.Request) bool {
		hangs := strings.Contains(r.URL.Path, "/index/")
		if hangs {
			cancel()
			<-r.Context().Done()
			close(ended)
		}
		return hangs
	}), manifest.Terrain{})
	p.must(err)
	if _, err := world.Terrain.Heights(ctx, caches.RootKey); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	<-ended
}
