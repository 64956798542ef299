package manifest_test

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

const whole = `[terrain]
source = 'maps\height.png'
size = 4096
height_range = [0, 600.5]
flip = true

[imagery]
source = "../colour.png"
attribution = "© Us"

[water]

[placements]
source = "town.csv"

[start]
at = [1, 2]
yaw = 90
`

func TestReadGivesEveryKeyWithPathsBesideTheManifest(t *testing.T) {
	dir := t.TempDir()
	got, err := manifest.Read(testinput.Write(t, filepath.Join(dir, "world", "Isle.toml"), "\ufeff"+strings.ReplaceAll(whole, "\n", "\r\n")))
	want := &manifest.Manifest{
		Name: "Isle",
		Terrain: &manifest.Terrain{
			Source: manifest.Files{filepath.Join(dir, "world", "maps", "height.png")}, Size: new(4096.0), HeightRange: []float64{0, 600.5}, Flip: true,
		},
		Imagery:    &manifest.Imagery{Source: filepath.Join(dir, "colour.png"), Attribution: "© Us"},
		Water:      &manifest.Water{},
		Placements: &manifest.Placements{Source: filepath.Join(dir, "world", "town.csv")},
		Start:      &manifest.Start{At: []float64{1, 2}, Yaw: new(90.0)},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestABadManifestGivesOneLineWithTheCause(t *testing.T) {
	const terrain = "[terrain]\nsource = 'h.png'\n"
	for text, want := range map[string]string{
		terrain + "spaceing = 2":                                `line 3: unknown key "terrain.spaceing"; [terrain] takes source,`,
		"\n[terain]\nsource = 'h.png'":                          `line 2: unknown key "terain"; a manifest takes name,`,
		terrain + "encoding = 'mapbox'":                         `the value must be "terrarium" or "terrain-rgb"`,
		terrain + "scheme = 'wmts'":                             `the value must be "xyz" or "tms"`,
		terrain + "bounds = [12, 47, 11, 48]":                   "terrain.bounds must be west, south, east and north",
		terrain + "bounds = 1":                                  "line 3: terrain.bounds must be west",
		terrain + "max_zoom = -1":                               "must not be negative",
		"latitude = 89":                                         "latitude is 89",
		"[wow]\nmap = 'Azeroth'":                                "[wow] needs data",
		"[wow]\ndata = 'Data'":                                  "[wow] needs a map",
		"[wow]\ndata = 'Data'\nmap = 'Maps/Azeroth'":            "[wow] needs a map",
		"[wow]\nfolder = 'Data'":                                "line 2: unknown key \"wow.folder\"; [wow] takes data, map",
		terrain + "[wow]":                                       "[wow] takes the place of",
		"[imagery]\nsource = ['a.tif', 'b.tif']":                "line 2: imagery.source must be one file",
		"[terrain]\nsource = ['a.hgt', 2]":                      "line 2: terrain.source must be text in quotes, or a list",
		"[terrain]\nsource = []":                                "[terrain] needs a source",
		terrain + "width = 2.5":                                 "line 3: terrain.width must be a whole number",
		terrain + "width = 0":                                   "terrain.width is 0",
		terrain + "byte_order = 'mac'":                          `expected "little" or "big"`,
		"[start]\nat = [1, 2]\nlonlat = [1, 2]":                 "not both",
		"[start]\nlonlat = [40, -105]":                          "a longitude and then a latitude",
		terrain + "spacing = '2'":                               "line 3: terrain.spacing must be a number",
		"terrain = 'h.png'":                                     "line 1: terrain must be a section",
		"[start]\nat = 5":                                       "line 2: start.at must be two numbers",
		"[start]\nat = []":                                      "start.at must be two numbers, not 0",
		"[start]\nat = [1, 2, 3]":                               "start.at must be two numbers, not 3",
		"name = 'a'\nname = 'b'":                                "line 2: ",
		"[terrain]\nsource = \"C:\\data\\h.png\"":               "single quotes",
		"[terrain]\nsource = \"maps\\terrain.png\"":             "single quotes",
		"[terrain]\nspacing = 2":                                "[terrain] needs a source",
		terrain + "spacing = 0":                                 "terrain.spacing is 0",
		terrain + "offset = nan":                                "terrain.offset is NaN",
		terrain + "spacing = 1\nsize = 2":                       "not both",
		terrain + "scale = 1\nheight_range = [0, 1]":            "not both",
		terrain + "height_range = [1, 0]":                       "lower height first",
		terrain + "[imagery]\nsource = 'c.png'\npixel_size = 1": "no terrain",
		strings.Repeat("\n", manifest.MaxBytes+1):               "limit",
	} {
		if _, err := manifest.Parse(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(whole)
	f.Add("terrain.source.x = 1\n[[water]]")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := manifest.Parse(strings.NewReader(text)); err != nil && strings.Contains(err.Error(), "\n") {
			t.Errorf("the error is not one line: %q", err)
		}
	})
}
