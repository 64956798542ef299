package open_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
)

func jagged(column, row, _ int) float32 { return float32(500 + (column*column*7+row*row*3)%23) }

func heightAtLonLat(t *testing.T, world *assets.World, lonLat [2]float64) float64 {
	t.Helper()
	x, z, known := world.Geo.FromLonLat(lonLat[0], lonLat[1])
	height, found, err := world.HeightAt(t.Context(), x, z)
	if err != nil || !known {
		t.Fatalf("%s at %v: got %v and %v", world.Name, lonLat, known, err)
	}
	if !found {
		return math.NaN()
	}
	return height
}

func colourAt(t *testing.T, world *assets.World, x, z float64) [4]uint8 {
	t.Helper()
	for key := world.TileAt(world.ImageryZoom, x, z); key != 0; key = key.Parent() {
		if tile, err := world.Imagery.Image(t.Context(), key); err == nil {
			column, row := world.CellPosition(key, x, z)
			return *tile.Pixel(int(column), int(row))
		}
	}
	t.Fatalf("there is no imagery at %v, %v", x, z)
	return [4]uint8{}
}

func TestAPixelIsFoundWhereGDALSaysItIs(t *testing.T) {
	source := gdaltest.Source(t, 40, 30, 1, jagged)
	for options, want := range map[string][2]float64{
		"EPSG:32632 -a_ullr 780000 5200000 780400 5199700":  {390, 290},
		"EPSG:32759 -a_ullr 210000 5100000 210400 5099400":  {390, 580},
		"EPSG:26913 -a_ullr 440000 4470000 440548 4469700":  {39 * 13.7, 290},
		"EPSG:21781 -a_ullr 780000 183000 780400 182700":    {390, 290},
		"EPSG:2056 -a_ullr 2500000 1120000 2500400 1119700": {390, 290},
		"EPSG:3035 -a_ullr 2975000 2025000 2975400 2024700": {390, 290},
		"EPSG:3857 -a_ullr 1000000 8400038 1000800 8399438": {390, 290},
		"EPSG:4326 -a_ullr 11 47.015 11.04 46.985":          {39 * 76.06, 29 * 111.2},
		"EPSG:4326 -a_ullr 179.98 -16.985 180.02 -17.015":   {39 * 106.5, 29 * 110.7},
	} {
		t.Run(options, func(t *testing.T) {
			t.Parallel()
			p, path := newProject(t), gdaltest.Translate(t, source, "-a_srs "+options)
			p.write("world.toml", fmt.Sprintf("terrain.source = '%s'", path))
			world, pixels := p.open("world.toml"), [][2]int{{1, 1}, {17, 9}, {38, 28}}
			if math.Abs(world.Data.MaxX-want[0]) > 1e-6 || math.Abs(world.Data.MaxZ-want[1]) > 1e-6 || len(p.notes) > 0 {
				t.Errorf("got %+v and %q", world.Data, p.notes)
			}
			for i, lonLat := range gdaltest.LonLat(t, path, pixels...) {
				if got, want := heightAtLonLat(t, world, lonLat), jagged(pixels[i][0], pixels[i][1], 0); !(math.Abs(got-float64(want)) < 0.01) {
					t.Errorf("pixel %v: got %v, want %v", pixels[i], got, want)
				}
			}
		})
	}
}

func TestAMapInFeetIsInMetresAndSaysWhatItAssumed(t *testing.T) {
	p := newProject(t)
	path := gdaltest.Translate(t, gdaltest.Source(t, 40, 30, 1, jagged), "-a_srs EPSG:2222 -a_ullr 0 300 400 0")
	for keys, scale := range map[string]float64{"": 0.3048, "scale = 1": 1} {
		p.write("world.toml", fmt.Sprintf("[terrain]\nsource = '%s'\n%s", path, keys))
		got, _, err := p.open("world.toml").HeightAt(t.Context(), 5*3.048, 7*3.048)
		if err != nil || math.Abs(got-scale*float64(jagged(5, 7, 0))) > 0.001 || strings.Contains(fmt.Sprint(p.notes), "scale = 0.3048") != (keys == "") {
			t.Errorf("%q: got %v, %v and %q", keys, got, err, p.notes)
		}
	}
}

func TestImageryIsAlignedByItsCoordinates(t *testing.T) {
	p := newProject(t)
	terrain := gdaltest.Translate(t, gdaltest.Source(t, 101, 101, 1, jagged), "-a_srs EPSG:32632 -a_ullr 995 2005 2005 995")
	ramps := gdaltest.Source(t, 200, 200, 3, func(column, row, band int) float32 { return float32([]int{column, row, 9}[band]) })
	image := func(place string) string {
		return fmt.Sprintf("imagery.source = '%s'\n", gdaltest.Translate(t, ramps, "-ot Byte -co PHOTOMETRIC=RGB -a_srs "+place))
	}
	overNorthWest, withTerrain := image("EPSG:32632 -a_ullr 900 2200 1300 1600"), fmt.Sprintf("terrain.source = '%s'\n", terrain)
	p.write("world.toml", withTerrain+overNorthWest)
	world := p.open("world.toml")
	for at, want := range map[[2]float64][4]uint8{{1, 2.5}: {50, 67, 9, 255}, {297, 395.5}: {198, 198, 9, 255}, {303, 100}: {}, {100, 404}: {}, {900, 900}: {}} {
		if got := colourAt(t, world, at[0], at[1]); got != want && got[3]|want[3] != 0 {
			t.Errorf("at %v got %v, want %v", at, got, want)
		}
	}

	p.write("world.toml", overNorthWest)
	world = p.open("world.toml")
	x, z := world.Geo.FromCoordinates(900+2*50.5, 2200-3*67.5)
	if got := colourAt(t, world, x, z); got != [4]uint8{50, 67, 9, 255} || world.Data != (assets.Rect{MaxX: 400, MaxZ: 600}) || len(p.notes) > 0 {
		t.Errorf("alone it gives %v in %+v, and %q", got, world.Data, p.notes)
	}

	for text, want := range map[string]string{
		withTerrain + image("EPSG:32633 -a_ullr 900 2200 1300 1600"):                                                        `"WGS 84 / UTM zone 33N" (EPSG:32633), but that of ` + terrain + ` is "WGS 84 / UTM zone 32N" (EPSG:32632); convert the file with: gdalwarp`,
		withTerrain + image("EPSG:32632 -a_ullr 0 200 200 0"):                                                               "covers no part of " + terrain,
		fmt.Sprintf("imagery.source = '%s'", terrain):                                                                       "-ot Byte -scale",
		fmt.Sprintf("terrain.source = ['%s', '%s']", terrain, gdaltest.Translate(t, terrain, "-a_srs EPSG:2056")):           "the coordinate system is",
		fmt.Sprintf("terrain.source = ['%s', '%s']", terrain, gdaltest.Translate(t, terrain, "-a_ullr 2000 2005 3010 995")): "out of step",
	} {
		p.write("world.toml", text)
		if _, err := p.try("world.toml", open.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAdjoiningGeoTIFFsAreOneTerrainAndAMissingOneIsNoGround(t *testing.T) {
	p := newProject(t)
	whole := gdaltest.Translate(t, gdaltest.Source(t, 40, 30, 1, jagged), "-a_srs EPSG:32632 -a_ullr 0 300 400 0")
	part := func(window string) string { return gdaltest.Translate(t, whole, "-srcwin "+window) }
	p.write("world.toml", fmt.Sprintf("terrain.source = ['%s', '%s', '%s']", part("20 15 20 15"), part("0 15 20 15"), part("20 0 20 15")))
	reader := assets.HeightReader{World: p.open("world.toml")}
	for i := range 40 * 30 {
		column, row := i%40, i/40
		got, found, err := reader.At(t.Context(), float64(10*column), float64(10*row))
		if err != nil || found != (column >= 20 || row >= 15) || found && got != float64(jagged(column, row, 0)) {
			t.Fatalf("at %d,%d got %v, %v, %v", column, row, got, found, err)
		}
	}
}

func TestTheStartAndPlacementsMayGiveLonAndLat(t *testing.T) {
	p := newProject(t)
	p.write("N00E010.hgt", strings.Repeat("\x00\x05", 11*11))
	p.write("world.toml", "terrain.source = 'N00E010.hgt'\nplacements.source = 'town/town.csv'\nstart.lonlat = [10.5, 0.9]")
	p.write("town/town.csv", "Model;Longitude;Latitude\nmodels/hut.gltf;10.200;0.700")
	world := p.open("world.toml")
	side := world.Data.MaxX
	if hut := p.placements(world)[side/5].Position; hut[1] != 5 || hut[2] != side*3/10 || world.StartX != side/2 || world.StartZ != side/10 {
		t.Errorf("got %v and %+v", p.placements(world), world.Info)
	}
	for text, want := range map[string]string{
		"terrain.source = 'N00E010.hgt'\nstart.lonlat = [0.9, 10.5]":         "the longitude goes first",
		"terrain.source = 'height.png'\nplacements.source = 'town/town.csv'": "town.csv: lon and lat cannot be placed",
	} {
		p.write("world.toml", text)
		if _, err := p.try("world.toml", open.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
