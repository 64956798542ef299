package tiles_test

import (
	"image/color"
	"net/http"
	"os"
	"strings"
	"testing"
	"unicode"

	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

func grey(_, _ float64) color.NRGBA { return color.NRGBA{50, 50, 50, 255} }

func TestWhatIsNotATileIsRefusedByName(t *testing.T) {
	t.Parallel()
	for says, data := range map[string][]byte{
		"vector tiles":    []byte("\x1f\x8b\x08\x00\x00"),
		"render them":     []byte("\x1a\x20\x78\x02"),
		"AVIF":            []byte("\x00\x00\x00\x1cftypavif"),
		"web page":        []byte("<html>"),
		"not a PNG":       []byte("II*\x00"),
		"258×258":         tiletest.Paint(258, grey, valley)[valley],
		"2048×2048":       tiletest.Paint(2048, grey, valley)[valley],
		"tiles are empty": {},
	} {
		_, err := tiles.Open(t.Context(), tiletest.Files{valley: data}.Store(), tiles.Options{})
		expectOneLine(t, err, "memory", says)
	}
	_, err := tiles.Open(t.Context(), tiletest.Files{}.Store(), tiles.Options{})
	expectOneLine(t, err, "memory: the source has no tiles")
}

func TestAServerWithNothingSaysWhatToSet(t *testing.T) {
	t.Parallel()
	empty := tiletest.Files{}.Serve(t, tiles.XYZ, nil)
	_, err := tiles.Open(t.Context(), remote(t, empty, "", ""), tiles.Options{})
	expectOneLine(t, err, "127.0.0.1", "start.lonlat")
	_, err = tiles.Open(t.Context(), remote(t, empty, "", ""), tiles.Options{Near: &tiles.LonLat{Lon: 11, Lat: 47}})
	expectOneLine(t, err, "no tile at 11.0000, 47.0000")

	locked := labelled().Serve(t, tiles.XYZ, func(w http.ResponseWriter, _ caches.TileKey, _ int) bool {
		w.WriteHeader(http.StatusForbidden)
		return true
	})
	_, err = tiles.Open(t.Context(), remote(t, locked, "", ""), tiles.Options{})
	expectOneLine(t, err, "403", "key")
}

func TestMetadataBecomesPlainText(t *testing.T) {
	t.Parallel()
	for markup, want := range map[string]string{
		`<a href=\"https://example.org/?a>b\">AW3D30 (JAXA)</a>`: "AW3D30 (JAXA)",
		`&copy; One<br>Two &amp; <b>Th</b>ree`:                   "© One Two & Three",
		`<script>alert(1)</script>a < b \u001b[31m\n c`:          "a < b [31m c",
		`Ann <ann@example.org>`:                                  "Ann <ann@example.org>",
	} {
		var m tiles.Metadata
		if err := m.ReadJSON([]byte(`{"attribution": "` + markup + `"}`)); err != nil || m.Attribution != want {
			t.Errorf("%s gave %q and %v, want %q", markup, m.Attribution, err, want)
		}
	}
}

func TestMetadataIsReadInEitherSpelling(t *testing.T) {
	t.Parallel()
	want := tiles.Metadata{Encoding: tiles.TerrainRGB, Scheme: tiles.TMS, Bounds: tiles.Bounds{West: -1.5, South: 2, East: 3, North: 4}}
	for _, bounds := range []string{`"-1.5,2, 3,4"`, `[-1.5, 2, 3, 4]`} {
		var m tiles.Metadata
		if err := m.ReadJSON([]byte(`{"encoding": "mapbox", "scheme": "TMS", "crs": "EPSG:3857", "profile": "mercator", "bounds": ` + bounds + `}`)); err != nil || m != want {
			t.Errorf("got %+v and %v", m, err)
		}
	}
	for text, says := range map[string]string{`{"format": "pbf"}`: "vector", `{"crs": "EPSG:2056"}`: `"epsg:2056"`, `{"profile": "geodetic"}`: "geodetic", `[`: "JSON"} {
		if err := new(tiles.Metadata).ReadJSON([]byte(text)); err == nil || !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(says)) {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func TestMetadataAcceptsDuplicateNamesAndInvalidUTF8(t *testing.T) {
	t.Parallel()
	const text = `{"bounds": "0,0,1,1", "bounds": [1, 2, 3, 4], "name": "Z` + "\xfc" + `rich"}`
	expected := tiles.Metadata{Name: "Z\ufffdrich", Bounds: tiles.Bounds{West: 1, South: 2, East: 3, North: 4}}
	var metadata tiles.Metadata
	if err := metadata.ReadJSON([]byte(text)); err != nil || metadata != expected {
		t.Errorf("metadata = %+v, %v; expected %+v", metadata, err, expected)
	}
}

func FuzzMetadata(f *testing.F) {
	f.Add([]byte(`{"name": "<b>a</b>", "attribution": "&#27;<a href='x'>b", "bounds": [1, 2, 3, 4], "encoding": "terrarium"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var m tiles.Metadata
		if m.ReadJSON(data) == nil && (strings.ContainsFunc(m.Name+m.Attribution, unicode.IsControl) || m.Bounds != (tiles.Bounds{}) && !m.Bounds.Valid()) {
			t.Errorf("got %+v", m)
		}
	})
}

func FuzzTile(f *testing.F) {
	f.Add(tiletest.Paint(4, tiletest.Terrarium(rough), valley)[valley])
	f.Add(must(os.ReadFile("testdata/halves.webp")))
	f.Add([]byte("\xff\xd8\xff\xda\xff\xd9"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if tiles.IsWhole(data) && len(data) < 4 {
			t.Errorf("%q is taken for a whole picture", data)
		}
		if pyramid, err := tiles.Open(t.Context(), tiletest.Files{valley: data}.Store(), elevation); err == nil {
			for _, tile := range nodes(layered(t, tiles.Layers{Terrain: pyramid})) {
				if err := tile.Validate(); err != nil {
					t.Error(err)
				}
			}
		}
	})
}
