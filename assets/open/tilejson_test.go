package open_test

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/testinput"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

const valleyFields = `"bounds": [11.251, 47.28, 11.6, 47.515], "attribution": "<b>Survey</b>"`

// serveDocument serves text at /secret/tiles.json and /secret/dem, and directory at /secret/tiles/. Every
// request needs the key.
func serveDocument(t *testing.T, text, directory string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Query().Get("key") != "secret":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/secret/tiles.json", r.URL.Path == "/secret/dem":
			_, _ = w.Write([]byte(text))
		default:
			http.StripPrefix("/secret/tiles", http.FileServer(http.Dir(directory))).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/secret/"
}

func TestTileJSONOpensAsAWorldFromAFileOrAURL(t *testing.T) {
	t.Parallel()
	formatDocument := func(template, fields string) string {
		return fmt.Sprintf(`{"tilejson": "3.0.0", "tiles": [%q], "minzoom": 10, "maxzoom": 11, %s}`, template, fields)
	}
	writeDocument := func(directory, text string) string {
		return testinput.Write(t, filepath.Join(directory, "tiles.json"), text)
	}
	directory, flipped := valleyHills().Folder(t, tiles.XYZ), valleyHills().Folder(t, tiles.TMS)
	template := valleyHills().Serve(t, tiles.XYZ, nil).Template
	const relative, query = "tiles/{z}/{x}/{y}.png", "?key=secret"
	runConcurrently(t, map[string]string{
		"file with a URL":           writeDocument(t.TempDir(), formatDocument(template, valleyFields)),
		"file with a center":        writeDocument(t.TempDir(), formatDocument(template, `"center": [11.4, 47.4, 10], "bounds": [-180, -85.0511, 180, 85.0511], "attribution": "Survey"`)),
		"file with a relative path": writeDocument(directory, "\ufeff"+formatDocument("{z}/{x}/{y}.png", valleyFields)),
		"file with TMS":             writeDocument(flipped, formatDocument("./{z}/{x}/{y}.png", valleyFields+`, "scheme": "tms"`)),
		"URL with a URL":            serveDocument(t, formatDocument(template, valleyFields), t.TempDir()) + "tiles.json" + query,
		"URL with a relative URL":   serveDocument(t, formatDocument(relative, valleyFields), directory) + "tiles.json" + query,
		"URL with an absolute path": serveDocument(t, formatDocument("/secret/"+relative+query, valleyFields), directory) + "tiles.json" + query,
		"URL with TMS":              serveDocument(t, formatDocument(relative, valleyFields+`, "scheme": "tms"`), flipped) + "tiles.json" + query,
		"URL with no extension":     serveDocument(t, formatDocument(relative, valleyFields), directory) + "dem" + query,
	}, func(t *testing.T, source string) {
		world := mustOpenSource(t, source, t.TempDir(), manifest.Terrain{})
		expectInn(t, world, true, false)
		if world.Attribution != "Survey" || world.Extent().Width() > 27_000 || world.Name == "" {
			t.Errorf("Info = %+v; expected a name, the attribution Survey and the extent of one tile of zoom 10", world.Info)
		}
	})
}

func TestTileJSONLayersAreRequestedOnlyWithinTheirZooms(t *testing.T) {
	p := newProject(t)
	terrain := tiletest.Paint(256, tiletest.Terrarium(tiletest.Hills(10)), tiletest.Under(valley, 10, 12)...).Serve(t, tiles.XYZ, nil)
	p.write("terrain.json", fmt.Sprintf(`{"tilejson": "2.2.0", "tiles": [%q], "minzoom": "11", "maxzoom": 11, "encoding": "terrarium", %s}`, terrain.Template, valleyFields))
	imagery := serveDocument(t, `{"tiles": ["tiles/{z}/{x}/{y}{ratio}.png"], "maxzoom": 12, "vector_layers": [], "encoding": "utf-8"}`, valleyLabels().Folder(t, tiles.XYZ))
	expectInn(t, p.openText("terrain.source = 'terrain.json'\nimagery.source = %q", imagery+"dem?key=secret"), true, true)
	for key := range terrain.Asked() {
		if key.Zoom() != 11 || key.Parent() != valley {
			t.Errorf("tile %v was requested, outside the document's zooms or bounds", key)
		}
	}
}

func TestInvalidTileJSONIsRefusedByFieldAndValue(t *testing.T) {
	t.Parallel()
	const local = `"tiles": ["{z}/{x}/{y}.png"]`
	directory := valleyHills().Folder(t, tiles.XYZ)
	for text, expected := range map[string]string{
		`{"type": "FeatureCollection", "features": []}`:                  "is a GeoJSON file",
		`{"asset": {"version": "1.1"}, "geometricError": 9, "root": {}}`: "is a 3D Tiles tileset",
		`{"version": 8, "sources": {}, "layers": []}`:                    "is a MapLibre or Mapbox style",
		`{"tilejson": "3.0.0"}`:                                          `field "tiles"`,
		`{"tilejson": "3.0.0", `:                                         "not valid TileJSON",
		`{"tiles": ["{z}/{x}/{y}.pbf?key=secret"]}`:                      "vector tiles",
		`{"tiles": ["{z}/{x}/{y}"], "vector_layers": [{"id": "roads"}]}`: "vector tiles",
		`{"tiles": ["mapbox://secret/{z}/{x}/{y}"]}`:                     `tiles[0]: the URL scheme is "mapbox"`,
		`{"tiles": ["{z}-{x}-{y}.png"]}`:                                 `tiles[0]: the path "{z}-{x}-{y}.png"`,
		`{"tiles": ["gone/{z}/{x}/{y}.png"]}`:                            "gone: no such file",
		`{` + local + `, "maxzoom": 2.5}`:                                `maxzoom is "2.5"`,
		`{` + local + `, "minzoom": 9, "maxzoom": 8}`:                    "minzoom is 9",
		`{` + local + `, "bounds": [12, 47, 11, 48]}`:                    "bounds is [12 47 11 48]",
		`{` + local + `, "scheme": "wmts"}`:                              `scheme is "wmts"`,
		`{` + local + `, "encoding": "lerc"}`:                            `encoding is "lerc"`,
		`{` + local + `, "encoding": "custom", "redFactor": 1}`:          `greenFactor is missing`,
	} {
		_, err := openSource(t, testinput.Write(t, filepath.Join(directory, "tiles.json"), text), t.TempDir(), manifest.Terrain{})
		expectMessage(t, err, "tiles.json: ", expected)
	}
}

// paintBands returns the valley's tile in equal columns of the given colours.
func paintBands(colours ...color.NRGBA) tiletest.Files {
	return tiletest.Paint(256, func(x, _ float64) color.NRGBA {
		return colours[int((x*1024-544)*float64(len(colours)))]
	}, valley)
}

func TestCustomEncodings(t *testing.T) {
	t.Parallel()
	const gsiFields = `"encoding": "custom", "redFactor": 655.36, "greenFactor": 2.56, "blueFactor": 0.01`
	noGround := math.NaN()
	// 97,500 is 0x017cdc, 1,097,500 is 0x10bf1c, and −400 is 0xfffe70 in 24 bits.
	gsi := paintBands(color.NRGBA{0x01, 0x7c, 0xdc, 255}, color.NRGBA{0xff, 0xfe, 0x70, 255}, color.NRGBA{0, 0, 0, 255}, color.NRGBA{128, 0, 0, 255})
	gsiHeights := []float64{975, -4, 0, noGround}
	shifted := paintBands(color.NRGBA{0x10, 0xbf, 0x1c, 255}, color.NRGBA{0, 0, 0, 255})
	shiftedHeights := []float64{975, noGround}
	reversed := paintBands(color.NRGBA{207, 3, 9, 255}, color.NRGBA{0, 0, 0, 255})
	withMetadata := func(files tiletest.Files, fields string) string {
		directory := files.Folder(t, tiles.XYZ)
		testinput.Write(t, filepath.Join(directory, "metadata.json"), "{"+fields+"}")
		return directory
	}
	database := shifted.MBTiles(t, map[string]string{"format": "png", "encoding": "custom", "redFactor": "655.36", "greenFactor": "2.56", "blueFactor": "0.01", "baseShift": "10000"})
	type testCase struct {
		source   string
		keys     manifest.Terrain
		expected []float64
	}
	runConcurrently(t, map[string]testCase{
		"GSI by factors":      {withMetadata(gsi, gsiFields+`, "baseShift": 0`), manifest.Terrain{}, gsiHeights},
		"GSI by metadata":     {withMetadata(gsi, `"encoding": "GSI"`), manifest.Terrain{}, gsiHeights},
		"GSI by key":          {withMetadata(gsi, `"encoding": "unknown"`), manifest.Terrain{Encoding: "gsi"}, gsiHeights},
		"GSI by pixels":       {gsi.Folder(t, tiles.XYZ), manifest.Terrain{}, gsiHeights},
		"metadata.json":       {withMetadata(shifted, gsiFields+`, "baseShift": 10000`), manifest.Terrain{}, shiftedHeights},
		"MBTiles":             {database, manifest.Terrain{}, shiftedHeights},
		"PMTiles":             {strings.TrimSuffix(database, "mbtiles") + "pmtiles", manifest.Terrain{}, shiftedHeights},
		"TileJSON":            {filepath.Join(withMetadata(shifted, gsiFields+`, "baseShift": 1e4, "tiles": ["{z}/{x}/{y}.png"]`), "metadata.json"), manifest.Terrain{}, shiftedHeights},
		"raster-dem":          {filepath.Join(withMetadata(paintBands(color.NRGBA{131, 207, 0, 255}), `"type": "raster-dem", "tiles": ["{z}/{x}/{y}.png"]`), "metadata.json"), manifest.Terrain{}, []float64{975}},
		"factors in the keys": {withMetadata(reversed, gsiFields), manifest.Terrain{Encoding: "custom", EncodingFactors: []float64{1, 256, 0, 0}}, []float64{975, 0}},
	}, func(t *testing.T, test testCase) {
		if strings.HasSuffix(test.source, ".pmtiles") {
			if err := tiletest.ConvertToPMTiles(t.Context(), database, test.source); errors.Is(err, exec.ErrNotFound) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
		}
		world := mustOpenSource(t, test.source, t.TempDir(), test.keys)
		for index, expected := range test.expected {
			x, z, _ := world.Geo.FromLonLat((544+(float64(index)+0.5)/float64(len(test.expected)))/1024*360-180, 47.4)
			height, found, err := world.HeightAt(t.Context(), x, z)
			if world.Terrain == nil || err != nil || found == math.IsNaN(expected) || math.Abs(height-expected) > 0.001 {
				t.Errorf("band %d: height = %g, %v, %v; expected %g", index, height, found, err, expected)
			}
		}
	})
}

func TestInvalidEncodingIsRefused(t *testing.T) {
	t.Parallel()
	directory := tiletest.Paint(256, tiletest.Terrarium(tiletest.Hills(0)), caches.RootKey).Folder(t, tiles.XYZ)
	for expected, keys := range map[string]manifest.Terrain{
		"set encoding_factors":              {Encoding: "custom"},
		"encoding_factors is [1 2 3]":       {EncodingFactors: []float64{1, 2, 3}},
		"encoding_factors is [0 0 0 5]":     {EncodingFactors: []float64{0, 0, 0, 5}},
		`encoding is "gsi", but encoding_f`: {Encoding: "gsi", EncodingFactors: []float64{1, 2, 3, 4}},
		`heights only as "terrarium"`:       {Encoding: "gsi"},
	} {
		_, err := openSource(t, directory, t.TempDir(), keys)
		expectMessage(t, err, expected)
	}
	testinput.Write(t, filepath.Join(directory, "metadata.json"), `{"encoding": "Normal-Map"}`)
	_, err := openSource(t, directory, t.TempDir(), manifest.Terrain{})
	expectMessage(t, err, `metadata.json: encoding is "Normal-Map"`)
}
