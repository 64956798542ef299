package open_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

const utmExtent = " -a_ullr 500000 5200300 500400 5200000"

// writeRaster converts source with gdal_translate. In a PROJ string, "_+" stands for " +".
func writeRaster(t *testing.T, source, path, options string) string {
	t.Helper()
	arguments := strings.Fields(options)
	for i, argument := range arguments {
		arguments[i] = strings.ReplaceAll(argument, "_+", " +")
	}
	return gdaltest.TranslateTo(t, source, path, arguments...)
}

// newRampSource returns a 40×30 image whose red is 5 × column and whose green is 5 × row.
func newRampSource(t *testing.T) string {
	return gdaltest.Source(t, 40, 30, 3, func(column, row, band int) float32 { return float32([]int{5 * column, 5 * row, 9}[band]) })
}

func (p *project) tryLayers(terrainPath, imageryPath, keys string) (*assets.World, error) {
	if terrainPath != "" {
		keys += fmt.Sprintf("\nterrain.source = %q", terrainPath)
	}
	if imageryPath != "" {
		keys += fmt.Sprintf("\nimagery.source = %q", imageryPath)
	}
	p.write("layers.toml", keys)
	return p.try("layers.toml", open.Options{})
}

func (p *project) openLayers(terrainPath, imageryPath, keys string) *assets.World {
	p.t.Helper()
	world, err := p.tryLayers(terrainPath, imageryPath, keys)
	p.must(err)
	return world
}

func expectColor(t *testing.T, world *assets.World, x, z float64, expected [4]uint8, tolerance float64) {
	t.Helper()
	actual := colourAt(t, world, x, z)
	for channel := range actual {
		if math.Abs(float64(actual[channel])-float64(expected[channel])) > tolerance && actual[3]|expected[3] != 0 {
			t.Fatalf("color at (%v, %v) = %v, expected %v", x, z, actual, expected)
		}
	}
}

// replaceGeoKey replaces one key of a little-endian GeoTIFF, given as its ID and value.
func replaceGeoKey(t *testing.T, path string, oldKey, newKey [2]uint16) {
	t.Helper()
	encode := func(key [2]uint16) []byte {
		entry, _ := binary.Append(nil, binary.LittleEndian, []uint16{key[0], 0, 1, key[1]})
		return entry
	}
	data, err := os.ReadFile(path)
	if err != nil || !bytes.Contains(data, encode(oldKey)) {
		t.Fatalf("%s has no key %v; error = %v", path, oldKey, err)
	}
	testinput.Write(t, path, string(bytes.ReplaceAll(data, encode(oldKey), encode(newKey))))
}

func TestUnitFollowsFromEPSGCodeAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	path := writeRaster(t, gdaltest.Source(t, 101, 101, 1, jagged), p.path("dem.tif"), "-a_srs EPSG:32632 -co GEOTIFF_VERSION=1.1 -a_ullr 1000000 200000 1001010 198990")
	replaceGeoKey(t, path, [2]uint16{3072, 32632}, [2]uint16{3072, 2263})
	world := p.openLayers(path, "", "")
	if expected := 1000 * 1200.0 / 3937; math.Abs(world.Data.MaxX-expected) > 1e-6 || world.Geo.DescribeCRS() != "EPSG:2263" {
		t.Errorf("width = %v, CRS = %q, expected %v and EPSG:2263", world.Data.MaxX, world.Geo.DescribeCRS(), expected)
	}
}

func TestBandsWithoutColorInterpretationAreRGB(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	source := gdaltest.Source(t, 8, 8, 3, func(_, _, band int) float32 { return 257 * []float32{99, 192, 65}[band] })
	world := p.openLayers("", writeRaster(t, source, p.path("rgb16.tif"), "-ot UInt16 -a_srs EPSG:32632 -a_ullr 0 8 8 0"), "")
	expectColor(t, world, 4, 4, [4]uint8{99, 192, 65, 255}, 0)
	if !strings.Contains(fmt.Sprint(p.notes), "red, green and blue") {
		t.Errorf("warnings = %q, expected the assumed band order", p.notes)
	}
}

func TestImageryIsAlignedBySidecarFiles(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	terrain := writeRaster(t, gdaltest.Source(t, 41, 31, 1, jagged), p.path("dem.tif"), "-a_srs EPSG:32632 -a_ullr 500095 5200255 500505 5199945")
	ramp := newRampSource(t)
	projection := gdaltest.Run(t, "", "gdalsrsinfo", "-o", "wkt_esri", "EPSG:25832")
	for name, options := range map[string]string{
		"a.png": "", "b.jpg": "-co QUALITY=100", "c.webp": "-co LOSSLESS=YES", "d.tif": "-co PROFILE=BASELINE",
		"e.png": "-co WORLDFILE=YES --config GDAL_PAM_ENABLED NO", "f.tif": "-co PROFILE=BASELINE -co TFW=YES --config GDAL_PAM_ENABLED NO",
	} {
		p.write(name[:1]+".prj", projection)
		world := p.openLayers(terrain, writeRaster(t, ramp, p.path(name), options+" -ot Byte -a_srs EPSG:25832"+utmExtent), "")
		expectColor(t, world, 105, 55, [4]uint8{100, 50, 9, 255}, 3)
		expectColor(t, world, 350, 55, [4]uint8{}, 0)
	}
	// A new world file takes precedence over e.wld, and must invalidate the bake. Its rows run from the south.
	p.openLayers(terrain, p.path("e.png"), "")
	p.write("e.pgw", "10\n0\n0\n10\n500105\n5200005\n")
	expectColor(t, p.openLayers(terrain, p.path("e.png"), ""), 105, 55, [4]uint8{50, 95, 9, 255}, 3)
}

func TestImageryWrapsAroundTheGlobe(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	heights, ramp := gdaltest.Source(t, 40, 30, 1, jagged), newRampSource(t)
	for _, c := range []struct {
		terrainWest, terrainEast, imageWest, imageEast float64
		redByLongitude                                 map[float64]uint8
	}{
		{280, 290, -90, -50, map[float64]uint8{-74.5: 75, 285.5: 75}},
		{-80, -70, 270, 310, map[float64]uint8{-74.5: 75, 285.5: 75}},
		{160, 200, -180, 180, map[float64]uint8{166.5: 190, -166.5: 5}},
		{-20, 20, 0, 360, map[float64]uint8{-13.5: 190, 13.5: 5}},
		{-4.5, 355.5, -20, 20, map[float64]uint8{-10.5: 45, 10.5: 150, 100: 0}},
	} {
		const extent = "-a_srs EPSG:4326 -a_ullr %g 10 %g -10"
		world := p.openLayers(gdaltest.Translate(t, heights, fmt.Sprintf(extent, c.terrainWest, c.terrainEast)),
			gdaltest.Translate(t, ramp, fmt.Sprintf("-ot Byte "+extent, c.imageWest, c.imageEast)), "terrain.spacing = 10")
		for lon, expected := range c.redByLongitude {
			x, z, _ := world.Geo.FromLonLat(lon, 0)
			if color := colourAt(t, world, x, z); math.Abs(float64(color[0])-float64(expected)) > 2 || (color[3] == 255) != (expected != 0) {
				t.Errorf("%+v: color at longitude %v = %v", c, lon, color)
			}
		}
	}
}

func TestPackKeepsTheNameOfTheCRS(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	path := writeRaster(t, gdaltest.Source(t, 40, 30, 1, jagged), p.path("dem.tif"), "-a_srs ESRI:102003"+utmExtent)
	p.must(bake.Write(t.Context(), p.openLayers(path, "", ""), p.path("pack"), bake.Options{}))
	if actual, expected := p.open("pack").Geo.DescribeCRS(), "USA_Contiguous_Albers_Equal_Area_Conic"; actual != expected {
		t.Errorf("CRS = %q, expected %q", actual, expected)
	}
}

func TestSuggestedCommandConvertsTerrain(t *testing.T) {
	source := gdaltest.Source(t, 40, 30, 1, jagged)
	const baseline = "-co PROFILE=BASELINE --config GDAL_PAM_ENABLED NO"
	for _, c := range []struct{ cause, options, worldFile string }{
		{cause: "LERC", options: "-co COMPRESS=LERC"},
		{cause: "LZMA", options: "-co COMPRESS=LZMA"},
		{cause: "BitsPerSample = 20", options: "-ot UInt32 -co NBITS=20"},
		{cause: "SampleFormat = 6", options: "-ot CFloat32"},
		{cause: "scale -1", options: "-a_scale -1 -a_offset 1022"},
		{cause: "control points", options: "-a_srs EPSG:32632 -gcp 0 0 0 0 -gcp 40 0 70 9 -gcp 0 30 9 -50"},
		{cause: "grads", options: "-a_srs EPSG:4807 -a_ullr 1 50.03 1.04 50"},
		{cause: "from the east", options: "-a_srs EPSG:32632 -a_ullr 400 300 0 0"},
		{cause: "rotation", options: baseline, worldFile: "10 2 2 -10 500000 5200000"},
	} {
		t.Run(c.cause, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			path := writeRaster(t, source, p.path("Bob's $DEM 1.tif"), c.options)
			if c.worldFile != "" {
				p.write("Bob's $DEM 1.tfw", strings.ReplaceAll(c.worldFile, " ", "\n"))
				p.write("Bob's $DEM 1.prj", "EPSG:32632")
			}
			_, err := p.tryLayers(path, "", "")
			if err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), c.cause) {
				t.Fatalf("error = %v", err)
			}
			world := p.openLayers(gdaltest.RunSuggestedCommand(t, err), "", "terrain.scale = 1")
			if world.MinHeight < 499 || world.MaxHeight > 523 || c.worldFile != "" && world.Geo.EPSG != 32632 {
				t.Errorf("heights = %v to %v in %q, expected 500 to 522", world.MinHeight, world.MaxHeight, world.Geo.DescribeCRS())
			}
		})
	}
}

func TestSuggestedCommandReprojectsImagery(t *testing.T) {
	const albers = "+proj=aea_+lat_1=40_+lat_2=50_+lat_0=46.95_+lon_0=9_+x_0=500000_+y_0=5200000_+ellps=intl"
	heights := gdaltest.Source(t, 40, 30, 1, jagged)
	plain := gdaltest.Source(t, 40, 30, 3, func(_, _, _ int) float32 { return 200 })
	for _, c := range []struct{ terrainOptions, imageName, imageOptions string }{
		{"EPSG:32632", "a photo.tif", "-a_srs EPSG:4326"},
		{"EPSG:32632", "no system.tif", ""},
		{"EPSG:32632", "a photo.png", "-co WORLDFILE=YES --config GDAL_PAM_ENABLED NO"},
		{"EPSG:32632", "palette.tif", "-a_srs EPSG:4326 -b 1 -co PHOTOMETRIC=PALETTE"},
		{"EPSG:23032", "a photo.tif", "-a_srs EPSG:4326"},
		{albers, "a photo.tif", "-a_srs EPSG:4326"},
		{albers + " -co GEOTIFF_KEYS_FLAVOR=ESRI_PE", "a photo.tif", "-a_srs EPSG:4326"},
		{albers + " -co PROFILE=BASELINE", "a photo.tif", "-a_srs EPSG:4326"},
		{"+proj=omerc_+lat_0=46.95_+lonc=9_+alpha=30_+x_0=500000_+y_0=5200000_+datum=WGS84 -co PROFILE=BASELINE", "a photo.tif", "-a_srs EPSG:4326"},
	} {
		t.Run(c.terrainOptions+" "+c.imageName, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			terrain := writeRaster(t, heights, p.path("my dem.tif"), "-a_srs "+c.terrainOptions+utmExtent)
			image := writeRaster(t, plain, p.path(c.imageName), "-ot Byte -a_ullr 8.9 47 9.1 46.9 "+c.imageOptions)
			if filepath.Ext(image) == ".png" {
				p.write("a photo.prj", gdaltest.Run(t, "", "gdalsrsinfo", "-o", "wkt_esri", "EPSG:4326"))
			}
			_, err := p.tryLayers(terrain, image, "")
			expectColor(t, p.openLayers(terrain, gdaltest.RunSuggestedCommand(t, err), ""), 200, 150, [4]uint8{200, 200, 200, 255}, 0)
		})
	}
}

func TestSuggestedCommandConvertsFloatImagery(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	_, err := p.tryLayers("", writeRaster(t, gdaltest.Source(t, 2, 1, 1, func(column, _, _ int) float32 { return float32(column) }), p.path("a b.tif"), ""), "")
	expectColor(t, p.openLayers("", gdaltest.RunSuggestedCommand(t, err), ""), 1.5, 0.5, [4]uint8{255, 255, 255, 255}, 0)
}

func TestUnsupportedImageIsNamedForItsFormat(t *testing.T) {
	p := newProject(t)
	for _, name := range []string{"photo.png", "photo.tif"} {
		p.write(name, "GIF89a and the rest of the file")
		if _, err := p.tryLayers("", p.path(name), ""); err == nil || !strings.Contains(err.Error(), name+": ") || !strings.Contains(err.Error(), "a GIF image") {
			t.Errorf("error = %v, expected the name and \"a GIF image\"", err)
		}
	}
}

func TestBandUnitScalesHeights(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	path := writeRaster(t, gdaltest.Source(t, 40, 30, 1, jagged), p.path("dem.tif"), "-a_srs EPSG:32632 -a_scale 2 -a_offset 10"+utmExtent)
	for unitName, metres := range map[string]float64{"ft": 0.3048, "US survey foot": 1200.0 / 3937, "dm": 0.1, "meters above sea level": 1} {
		p.write("dem.tif.aux.xml", `<PAMDataset><PAMRasterBand band="1"><UnitType>`+unitName+`</UnitType></PAMRasterBand></PAMDataset>`)
		height, _, err := p.openLayers(path, "", "").HeightAt(t.Context(), 50, 70)
		if expected := (10 + 2*float64(jagged(5, 7, 0))) * metres; err != nil || math.Abs(height-expected) > 0.001 {
			t.Errorf("%s: height = %v, error = %v, expected %v", unitName, height, err, expected)
		}
	}
}

func TestUnknownUnitIsRefusedUntilItsKeyIsSet(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	source := gdaltest.Source(t, 40, 30, 1, jagged)
	unknownCode := writeRaster(t, source, p.path("code.tif"), "-ot UInt16 -a_srs EPSG:32632 -co GEOTIFF_VERSION=1.1"+utmExtent)
	replaceGeoKey(t, unknownCode, [2]uint16{3072, 32632}, [2]uint16{3072, 19999})
	noSystem := writeRaster(t, source, p.path("none.tif"), "-a_ullr 10 50 14 47")
	unknownBandUnit := writeRaster(t, source, p.path("band.tif"), "-a_srs EPSG:32632"+utmExtent)
	p.write("band.tif.aux.xml", `<PAMDataset><PAMRasterBand band="1"><UnitType>cubit</UnitType></PAMRasterBand></PAMDataset>`)
	for _, c := range []struct {
		path, cause, keyName string
		spacing, scale       float64
	}{
		{unknownCode, "EPSG:19999", "terrain.spacing", 3, 1},
		{noSystem, "0.1 could be metres or degrees", "terrain.spacing", 3, 1},
		{unknownBandUnit, `"cubit"`, "terrain.scale", 10, 3},
	} {
		if _, err := p.tryLayers(c.path, "", ""); err == nil || !strings.Contains(err.Error(), c.cause) || !strings.Contains(err.Error(), c.keyName) {
			t.Errorf("error = %v, expected %s and %s", err, c.cause, c.keyName)
		}
		height, _, err := p.openLayers(c.path, "", c.keyName+" = 3").HeightAt(t.Context(), 5*c.spacing, 7*c.spacing)
		if expected := c.scale * float64(jagged(5, 7, 0)); err != nil || height != expected {
			t.Errorf("%s: height = %v, error = %v, expected %v", c.path, height, err, expected)
		}
	}
	if _, err := p.tryLayers("", unknownCode, ""); err == nil || !strings.Contains(err.Error(), "imagery.pixel_size") {
		t.Errorf("error = %v, expected imagery.pixel_size", err)
	}
	if width := p.openLayers("", unknownCode, "imagery.pixel_size = 3").Data.MaxX; width != 120 {
		t.Errorf("width = %v, expected 120", width)
	}
}

func TestImageryIsReadFromACOGByURL(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	server := httptest.NewServer(http.FileServer(http.Dir(p.dir)))
	defer server.Close()
	ramp := newRampSource(t)
	for bandOptions, expected := range map[string][4]uint8{"-b 1 -b 2 -b 3": {100, 50, 9, 255}, "-b 2 -b 1 -b 3": {50, 100, 9, 255}} {
		data, err := os.ReadFile(gdaltest.Translate(t, ramp, bandOptions+" -ot Byte -of COG -co COMPRESS=WEBP -co QUALITY=100 -a_srs EPSG:32632"+utmExtent))
		p.must(err)
		p.write("photo.tif", string(data))
		expectColor(t, p.openLayers("", server.URL+"/photo.tif?key=secret", ""), 205, 105, expected, 0)
	}
	p.write("page.tif", "GIF89a and the rest of the file")
	if _, err := p.tryLayers("", server.URL+"/page.tif?key=secret", ""); err == nil || strings.Contains(err.Error(), "secret") || !strings.Contains(err.Error(), "GIF") {
		t.Errorf("error = %v, expected the format and no key", err)
	}
}

func TestTilesAreDrapedOverLongitudesBeyond180(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	terrain := gdaltest.Translate(t, gdaltest.Source(t, 40, 30, 1, jagged), "-a_srs EPSG:4326 -a_ullr 280 40.03 280.04 40")
	tile := image.NewNRGBA(image.Rect(0, 0, 256, 256))
	draw.Draw(tile, tile.Bounds(), image.NewUniform(color.NRGBA{R: 200, A: 255}), image.Point{}, draw.Src)
	testinput.WritePNG(t, p.path("tiles/1/0/0.png"), tile) // the north-west quarter of the globe
	expectColor(t, p.openLayers(terrain, p.path("tiles"), ""), 1000, 1000, [4]uint8{200, 0, 0, 255}, 0)
}
