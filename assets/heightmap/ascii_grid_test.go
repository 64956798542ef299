package heightmap_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

const plainGrid = "ncols 3\nnrows 2\nxllcorner 400000\nyllcorner 300000\ncellsize 2.5\nNODATA_value -9999\n1.5 -2 300\n-9999 0.025 6\n"

func TestASCIIGridSpellingsAreEquivalent(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plainGrid)
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plainGrid) }
	for name, text := range map[string]string{
		"plain.asc":         plainGrid,
		"arcgis.txt":        plainGrid,
		"upper case.ASC":    strings.ToUpper(plainGrid),
		"crlf and bom.asc":  "\ufeff" + replace("\n", "\r\n"),
		"cr and tabs.asc":   replace("\n", "\r", " ", " \t") + "\x1a",
		"utf-16.asc":        utf16,
		"center.asc":        replace("xllcorner 400000", "xllcenter 400001.25", "yllcorner 300000", "yllcenter 300001.25"),
		"dx and dy.asc":     replace("cellsize 2.5", "dx 2.5\ndy 2.5"),
		"wrapped.asc":       replace("-2 300\n", "\n\n-2\n300 ", "6\n", "6"),
		"exponents.asc":     replace("1.5", "+15E-1", "300\n", "3.0e+002\n", "-9999 ", "-9.999e3 "),
		"decimal comma.asc": replace(".", ","),
		"nan.asc":           replace("-9999", "nan"),
		"float minimum.asc": replace("value -9999", "value -3.4028234663852886e+38", "-9999", "-3.40282e+38"),
	} {
		t.Run(name, func(t *testing.T) {
			loaded := mustLoad(t, newKeys(testinput.Write(t, filepath.Join(t.TempDir(), name), text)))
			loaded.checkSamples(t, 3, 2, func(column, row int) float64 { return []float64{1.5, -2, 300, math.NaN(), 0.025, 6}[3*row+column] })
			frame := loaded.facts.Frame
			if frame.Easting != 400001.25 || frame.Northing != 300003.75 || frame.PixelWidth != 2.5 || frame.PixelHeight != 2.5 || loaded.facts.Scale != 1 || strings.Contains(loaded.messages, "no-data") {
				t.Errorf("frame = %+v, scale = %v, messages = %q", frame, loaded.facts.Scale, loaded.messages)
			}
		})
	}
}

// The file is several times the size of the tokenizer's buffer.
func TestASCIIGridAndPRJFromGDAL(t *testing.T) {
	source := gdaltest.Source(t, 150, 100, 1, func(column, row, _ int) float32 { return float32(getHillHeight(column, row)/7 - 3000) })
	path := filepath.Join(t.TempDir(), "grid.asc")
	gdaltest.Run(t, "", "gdal_translate", "-q", "-a_srs", "EPSG:32633", "-a_ullr", "500000", "5000300", "500450", "5000000", source, path)
	expected := gdaltest.Values(t, path, "")
	loaded := mustLoad(t, newKeys(path))
	loaded.checkSamples(t, 150, 100, func(column, row int) float64 { return float64(expected[150*row+column]) })
	if frame := loaded.facts.Frame; frame.System.EPSG != 32633 || frame.Easting != 500001.5 || frame.Northing != 5000298.5 || loaded.messages != "" {
		t.Errorf("frame = %+v, messages = %q", frame, loaded.messages)
	}
}

func TestASCIIGridsJoinByCoordinates(t *testing.T) {
	directory := t.TempDir()
	for i, name := range []string{"d.asc", "a.asc", "C.ASC", "b.asc"} {
		x, y := i%2*20, i/2*10
		testinput.Write(t, filepath.Join(directory, name), formatASCIIGrid(fmt.Sprintf("xllcorner %d\nyllcorner %d\ncellsize 5\n", 1000+5*x, 9000-5*y), 20, 10,
			func(column, row int) float64 { return getHillHeight(x+column, y+row) }))
	}
	mustLoad(t, newKeys(filepath.Join(directory, "*.asc"))).checkSamples(t, 40, 20, getHillHeight)
}

func TestInvalidASCIIGridNamesTheFieldAndValue(t *testing.T) {
	for expected, replacement := range map[string][2]string{
		"the values end at column 2, row 1":          {" 6\n", ""},
		"line 8: the file has more values":           {" 6\n", " 6 7\n"},
		`line 7: the value at column 1, row 0 is "?`: {"-2", "?"},
		`column 2, row 0 is "1,300.5"`:               {" 300\n", " 1,300.5\n"},
		"cannot hold ncols × nrows = 60000 × 60000":  {"3\nnrows 2", "60000\nnrows 60000"},
		"ncols is 3.5":                           {"ncols 3", "ncols 3.5"},
		"the header has no nrows":                {"nrows 2\n", ""},
		"neither cellsize nor dy":                {"cellsize", "dx"},
		"cellsize is -2.5":                       {" 2.5", " -2.5"},
		`line 5: "cellsise" is neither`:          {"cellsize", "cellsise"},
		"line 6: NODATA_value is followed by":    {"value -9999", "value"},
		"a value is longer than":                 {"-2", strings.Repeat("1", 70000)},
		"does not start with an ESRI ASCII grid": {"ncols", "<html>"},
	} {
		path := testinput.Write(t, filepath.Join(t.TempDir(), "a.asc"), strings.Replace(plainGrid, replacement[0], replacement[1], 1))
		checkRefusal(t, newKeys(path), path+": ", expected)
	}
}

func TestDamagedFileLoadsOrIsRefusedByName(t *testing.T) {
	directory := t.TempDir()
	for name, original := range map[string]string{"a.asc": plainGrid, "a.exr": encodeEXR(3, 3, getHillHeight)} {
		rapid.Check(t, func(property *rapid.T) {
			data := []byte(original)
			for range rapid.IntRange(0, 3).Draw(property, "changeCount") {
				data[rapid.IntRange(0, len(data)-1).Draw(property, "position")] = rapid.SampledFrom([]byte("\x00\xff\n -.09e")).Draw(property, "value")
			}
			data = data[:len(data)-rapid.IntRange(0, len(data)).Draw(property, "removedByteCount")]
			path := testinput.Write(t, filepath.Join(directory, name), string(data))
			_, err := loadHeightmap(t, newKeys(path))
			if err != nil && (!strings.HasPrefix(err.Error(), path+": ") || strings.Contains(err.Error(), "\n")) {
				property.Fatalf("the error is not one line that names the file: %q", err)
			}
		})
	}
}
