package heightmap_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/testinput"
	"github.com/overland-engine/overland/internal/testing/tooltest"
)

func newPlain(height float64) heightFunc { return func(int, int) float64 { return height } }

func TestSuggestedWarpCommandJoinsTheFiles(t *testing.T) {
	tooltest.Need(t, "gdalwarp", "gdal-bin")
	// The two zones meet at 12° E, which is at these eastings near 47° N.
	const west, east = "-a_ullr 726200 5210000 728150 5208050", "-a_ullr 271850 5210000 273800 5208050"
	writeWest := func(t *testing.T, options string) string {
		return moveFile(t, writeGeoTIFF(t, "-ot Int16 "+west+" "+options, func(column, row int) float64 { return min(addVoid(-9999)(column, row), 100) }), `-it's "west" $HOME.tif`)
	}
	writeEast := func(t *testing.T, options string) string {
		return moveFile(t, writeGeoTIFF(t, options, newPlain(200)), "east side/joined.tif")
	}
	for name, writeFiles := range map[string]func(t *testing.T) []string{
		"two zones": func(t *testing.T) []string {
			return []string{writeWest(t, "-a_srs EPSG:32632"), writeEast(t, east+" -a_srs EPSG:32633")}
		},
		"no EPSG code": func(t *testing.T) []string {
			testinput.Write(t, "custom.txt", "+proj=tmerc +lon_0=9.001 +k=0.9996 +x_0=500000 +datum=WGS84")
			return []string{writeWest(t, "-a_srs custom.txt"), writeEast(t, east+" -a_srs EPSG:32633")}
		},
		"prj file": func(t *testing.T) []string {
			testinput.Write(t, "east side/joined.prj", gdaltest.Run(t, "", "gdalsrsinfo", "--single-line", "-o", "wkt_esri", "EPSG:32633"))
			return []string{writeWest(t, "-a_srs EPSG:32632"), writeEast(t, east)}
		},
		"other pixel size": func(t *testing.T) []string {
			return []string{writeWest(t, "-a_srs EPSG:32632"), writeEast(t, "-a_srs EPSG:32632 -a_ullr 728150 5210000 729150 5209000")}
		},
		"misaligned, no system": func(t *testing.T) []string {
			return []string{writeWest(t, ""), writeEast(t, "-a_ullr 728160 5210000 730110 5208050")}
		},
		"archives": func(t *testing.T) []string {
			return []string{
				testinput.Write(t, "my tile.zip", zipped("a/N00E000.hgt", samples[int16](binary.BigEndian, 1201, 1201, newPlain(100)))),
				testinput.Write(t, "N00E001.hgt.gz", gzipped(samples[int16](binary.BigEndian, 1201, 1201, newPlain(100)))),
				writeEast(t, "-a_srs EPSG:4326 -a_ullr 2 1 2.1 0.9"),
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			testinput.Write(t, "joined.tif", "an unrelated file")
			runSuggestedCommand(t, newKeys(writeFiles(t)...))
			loaded := mustLoad(t, newKeys("joined-2.tif"))
			counts := map[float64]int{}
			for _, value := range loaded.values {
				if !math.IsNaN(float64(value)) {
					counts[math.Round(float64(value)/10)*10]++
				}
			}
			for height := range counts {
				if height < 100 || height > 200 {
					t.Errorf("the joined file has a height of %v, outside those of the inputs", height)
				}
			}
			if unrelated, _ := os.ReadFile("joined.tif"); counts[100] < 3000 || counts[200] < 3000 || string(unrelated) != "an unrelated file" {
				t.Errorf("sample counts by height = %v, joined.tif = %.20q", counts, unrelated)
			}
		})
	}
}

func TestMosaicConvertsUnitsOfHeight(t *testing.T) {
	metres := writeGeoTIFF(t, "-a_srs EPSG:32633 -a_ullr 0 65 65 0", newPlain(120))
	decimetres := writeGeoTIFF(t, "-ot Int16 -a_scale 0.1 -a_offset 50 -a_srs EPSG:32633 -a_ullr 65 65 130 0", newPlain(700))
	mustLoad(t, newKeys(metres, decimetres)).checkSamples(t, 130, 65, newPlain(120))
}

func TestMosaicContinuesAcrossTheAntimeridian(t *testing.T) {
	var paths []string
	directory := t.TempDir()
	for x, name := range []string{"N00E179.hgt", "N00W180.hgt"} {
		paths = append(paths, testinput.Write(t, filepath.Join(directory, name), samples[int16](binary.BigEndian, 31, 31, func(column, row int) float64 { return float64(30*x + column + row) })))
	}
	loaded := mustLoad(t, newKeys(paths[1], paths[0]))
	loaded.checkSamples(t, 61, 31, func(column, row int) float64 { return float64(column + row) })
	if frame := loaded.facts.Frame; frame.Easting != 179 || !frame.CrossesAntimeridian {
		t.Errorf("frame = %+v", frame)
	}
}

func TestPNGsWithSidecarsFromGDALAreGeoreferenced(t *testing.T) {
	directory := t.TempDir()
	for x, name := range []string{"west.png", "east.png"} {
		source := writeGeoTIFF(t, fmt.Sprintf("-ot UInt16 -a_nodata 7 -a_scale 0.5 -a_srs EPSG:32633 -a_ullr %d 130 %d 0", 130*x, 130*x+130), addVoid(7))
		gdaltest.Run(t, "", "gdal_translate", "-q", "-co", "WORLDFILE=YES", source, filepath.Join(directory, name))
	}
	loaded := mustLoad(t, newKeys(filepath.Join(directory, "*")))
	loaded.checkSamples(t, 130, 65, func(column, row int) float64 { return addVoid(math.NaN())(column%65, row) })
	if frame := loaded.facts.Frame; frame.System.EPSG != 32633 || frame.Easting != 1 || frame.Northing != 129 || frame.PixelWidth != 2 || loaded.facts.Scale != 0.5 {
		t.Errorf("frame = %+v, scale = %v", frame, loaded.facts.Scale)
	}
}

func TestWorldFileWithRowsFromTheSouthReversesThem(t *testing.T) {
	directory := t.TempDir()
	testinput.Write(t, filepath.Join(directory, "a.pgw"), "3\n0\n0\n3\n1000\n2000\n")
	loaded := mustLoad(t, newKeys(writeHeightmap(t, filepath.Join(directory, "a.png"), 5, 4, getHillHeight)))
	loaded.checkSamples(t, 5, 4, func(column, row int) float64 { return getHillHeight(column, 3-row) })
	if northing := loaded.facts.Frame.Northing; northing != 2009 {
		t.Errorf("northing = %v, expected 2009", northing)
	}
}

func TestUnsupportedEXRSuggestsACommandThatConvertsIt(t *testing.T) {
	for name, feature := range map[string]string{"dwaa_half": "DWAA compression", "multi_part": "multi-part", "deep": "deep data"} {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile("../internal/exr/testdata/" + name + ".exr")
			if err != nil {
				t.Fatal(err)
			}
			stem := filepath.Join(t.TempDir(), `it's "#1" {a}`)
			keys := newKeys(testinput.Write(t, stem+".exr", string(data)))
			checkRefusal(t, keys, keys.Source[0], feature, "with: oiiotool")
			if _, err := exec.LookPath("oiiotool"); err != nil {
				t.Skip("the command is not run, because oiiotool is not installed")
			}
			runSuggestedCommand(t, keys)
			mustLoad(t, newKeys(stem+"-converted.exr")).checkSamples(t, 22, 38, func(x, y int) float64 { return float64(x*x/8 + 3*y + x*y%3) })
		})
	}
}

func TestUnsupportedFileIsNamedForWhatItIs(t *testing.T) {
	for name, c := range map[string][2]string{
		"tileset.json": {`{"asset": {"version": "1.0"}, "geometricError": 1, "root": {}}`, "3D Tiles"},
		"towns.json":   {`{"type": "FeatureCollection", "features": []}`, "GeoJSON"},
		"cloud.las":    {"LASF" + string(make([]byte, 200)), "point cloud"},
		"lfs.exr":      {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
		"lfs.r16":      {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
		"page.asc":     {"<!DOCTYPE html><html>", "HTML"},
		"what.xyzzy":   {"?", `".xyzzy"`},
	} {
		path := testinput.Write(t, filepath.Join(t.TempDir(), name), c[0])
		checkRefusal(t, newKeys(path), path+": ", c[1])
	}
}
