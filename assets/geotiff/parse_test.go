package geotiff

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/internal/loadcache"
)

// written returns a TIFF of a 4×4 image, whose tags are changed or added to by those given.
func written(pixels string, changes map[tag]any) []byte {
	tags := map[tag]any{
		tagWidth: 4, tagHeight: 4, tagBitsPerSample: 8, tagStripOffsets: 8, tagStripByteCounts: len(pixels),
	}
	maps.Copy(tags, changes)
	order, data := binary.LittleEndian, []byte("II*\x00????"+pixels)
	entries := order.AppendUint16(nil, uint16(len(tags)))
	for _, t := range slices.Sorted(maps.Keys(tags)) {
		kind, count, place := 4, 1, len(data)
		switch value := tags[t].(type) {
		case int:
			place = value
		case string:
			kind, count, data = 2, len(value), append(data, value...)
		case []uint32:
			count = len(value)
			data, _ = binary.Append(data, order, value)
		case []float64:
			kind, count = doubleField, len(value)
			data, _ = binary.Append(data, order, value)
		}
		entries, _ = binary.Append(entries, order, []uint32{uint32(t) | uint32(kind)<<16, uint32(count), uint32(place)})
	}
	order.PutUint32(data[4:], uint32(len(data)))
	return append(append(data, entries...), 0, 0, 0, 0)
}

func parsed(data []byte) (*File, error) {
	return OpenReader("dem.tif", io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), NewCache())
}

func TestDeclaredSizesAndPlacesAreCheckedBeforeAnyPixelIsRead(t *testing.T) {
	for want, changes := range map[string]map[tag]any{
		"the limit is 1048576 a side": {tagWidth: 1 << 30},
		"the limit is 512 MiB":        {tagWidth: 1 << 20, tagHeight: 1 << 20, tagCompression: lzwCompression},
		"the limit is 64":             {tagSamplesPerPixel: 60000},
		"counts for 4 strips":         {tagRowsPerStrip: 1},
		"in blocks of 0×0":            {tagTileWidth: 0},
		"cut short":                   {tagStripOffsets: 1 << 30},
		"ColorMap has 0 values":       {tagPhotometric: paletted},
		"gdalwarp":                    {tagTransformation: []float64{1, 1, 0, 0, 1, -1, 15: 1}},
		"pixel size = NaN":            {tagPixelScale: []float64{math.NaN(), 1}, tagTiePoints: make([]float64, 6)},
	} {
		if _, err := parsed(written("0123456789abcdef", changes)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFloatsThatMarkNoDataAreNaNHoweverTheyAreDeclared(t *testing.T) {
	row, _ := binary.Append(nil, binary.LittleEndian, []float32{-math.MaxFloat32, float32(math.Inf(1)), -9999.9, 5})
	file, err := parsed(written(string(row), map[tag]any{tagHeight: 1, tagBitsPerSample: 32, tagSampleFormat: floatSamples, tagGDALNoData: "-9999.9"}))
	values := make([]float32, 4)
	if err == nil {
		err = file.ReadValues(values, 0, 0)
	}
	if first := slices.IndexFunc(values, func(v float32) bool { return !math.IsNaN(float64(v)) }); err != nil || first != 3 || values[3] != 5 {
		t.Errorf("got %v, %v", values, err)
	}
}

func TestAPaletteGivesItsColoursAndIsNoHeightmap(t *testing.T) {
	file, err := parsed(written("\x40", map[tag]any{
		tagHeight: 1, tagBitsPerSample: 1, tagPhotometric: paletted, tagColourMap: []uint32{9 << 8, 200 << 8, 9 << 8, 100 << 8, 9 << 8, 0},
	}))
	if err != nil {
		t.Fatal(err)
	}
	pixels := make([]uint8, 8)
	if err := file.ReadColours(pixels, 0, 0); err != nil || !bytes.Equal(pixels, []uint8{9, 9, 9, 255, 200, 100, 0, 255}) {
		t.Errorf("got %v, %v", pixels, err)
	}
	if err := file.ReadValues(make([]float32, 2), 0, 0); err == nil || !strings.Contains(err.Error(), "column 1, row 0 is not grey") {
		t.Errorf("got %v", err)
	}
}

func TestTheCacheStaysWithinItsLimit(t *testing.T) {
	file, err := parsed(written("0123456789abcdef", nil))
	if err != nil {
		t.Fatal(err)
	}
	const entryBytes = 4 + loadcache.EntryOverheadBytes
	file.cache.blocks.SetLimit(2 * entryBytes)
	for i := range 8 {
		values := make([]float32, 1)
		if err := file.ReadValues(values, 1, i%4); err != nil || values[0] != float32("159d"[i%4]) || file.cache.blocks.Bytes() != int64(min(i+1, 2))*entryBytes {
			t.Fatalf("got %v and %v with %d bytes cached", values, err, file.cache.blocks.Bytes())
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add(written("0123456789abcdef", map[tag]any{
		tagPixelScale: []float64{1, 1, 0}, tagTiePoints: make([]float64, 6), tagGDALNoData: "48.00", tagGeoText: "a (ft) + b|",
		tagGeoKeys:      []uint32{1, 1, 0, 2, 1024, 0, 1, 1, 1026, 34737, 11, 0},
		tagGDALMetadata: `<GDALMetadata><Item role="scale" sample="0">2</Item></GDALMetadata>`,
	}))
	f.Add(written("\xc1a", map[tag]any{
		tagCompression: packBits, tagPhotometric: rgb, tagSamplesPerPixel: 4, tagExtraSamples: premultipliedAlpha, tagPlanar: 1, tagTileWidth: 4, tagTileHeight: 4,
	}))
	for _, compression := range []int{lzwCompression, jpegCompression, zlibCompression, zstdCompression, webpCompression} {
		f.Add(written("\x78\x9c\x63\x60\x40\x05\x00\x00\x10\x00\x01", map[tag]any{tagCompression: compression, tagPredictor: floatPredictor, tagSampleFormat: 1}))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := parsed(data)
		small := func(l *layout) bool { return l == nil || l.rowBytes()*int64(l.blockHeight) < 1<<20 }
		if err == nil && small(file.image) && small(file.mask) {
			width, height := file.Size()
			_ = file.ReadColours(make([]uint8, 4*width), 0, 0)
			err = file.ReadValues(make([]float32, width), 0, height-1)
		}
		if err != nil && (!strings.HasPrefix(err.Error(), "dem.tif: ") || strings.Contains(err.Error(), "\n")) {
			t.Errorf("the error is not one line that names the file: %q", err)
		}
		if err != nil && strings.Contains(err.Error(), "panicked") {
			t.Errorf("the block cache recovered a panic: %v", err)
		}
	})
}

func TestIrregularFilesThatGDALReads(t *testing.T) {
	var oldLZW bytes.Buffer
	writer := lzw.NewWriter(&oldLZW, lzw.LSB, 8)
	_, _ = writer.Write([]byte("0123456789abcdef"))
	_ = writer.Close()
	for name, data := range map[string][]byte{
		"LZW before TIFF 6.0":      written(oldLZW.String(), map[tag]any{tagCompression: lzwCompression}),
		"no StripByteCounts":       written("0123456789abcdef", map[tag]any{tagStripByteCounts: []uint32{}}),
		"tile without its padding": written("\x0f0123456789abcdef", map[tag]any{tagCompression: packBits, tagTileWidth: 4, tagTileHeight: 16}),
		"half floats":              written("\x30\x56", map[tag]any{tagWidth: 1, tagHeight: 1, tagBitsPerSample: 16, tagSampleFormat: floatSamples}),
	} {
		file, err := parsed(data)
		values := make([]float32, 1)
		if err == nil {
			err = file.ReadValues(values, 0, file.image.height-1)
		}
		if err != nil || values[0] != 'c' {
			t.Errorf("%s: value = %v, error = %v, expected 99", name, values[0], err)
		}
	}
}

func TestSystemIsIdentifiedFromKeysAndCitations(t *testing.T) {
	const mercator = `ESRI PE String = PROJCS["x",GEOGCS["GCS_WGS_1984"],PROJECTION["Mercator_Auxiliary_Sphere"],PARAMETER["Central_Meridian",%d],UNIT["Meter",1.0]]`
	for _, c := range []struct {
		citation     string
		keys         map[geoKey]uint32
		expectedEPSG int
		expectedUnit float64
	}{
		{"", map[geoKey]uint32{keyProjectedSystem: 102100}, 3857, 1},
		{"PCS Name = WGS_1984_Web_Mercator_Auxiliary_Sphere", map[geoKey]uint32{keyModelType: userDefined, keyLinearUnit: 9001}, 3857, 1},
		{fmt.Sprintf(mercator, 0), map[geoKey]uint32{keyModelType: userDefined, keyGeographicSystem: 4326}, 3857, 1},
		{fmt.Sprintf(mercator, 150), map[geoKey]uint32{keyModelType: userDefined}, 0, 1},
		{"", map[geoKey]uint32{keyProjectedSystem: userDefined, keyGeographicSystem: 4269, keyConversion: 16013}, 32613, 1},
		{"", map[geoKey]uint32{keyProjectedSystem: 32632, keyLinearUnit: 9002}, 0, 0.3048},
		{"IMAGINE GeoTIFF Support\nUnits = international_feet", map[geoKey]uint32{keyProjectedSystem: 2838}, 0, 0.3048},
		{"IMAGINE GeoTIFF Support\nUnits = feet", map[geoKey]uint32{keyProjectedSystem: 2263}, 2263, 1200.0 / 3937},
		{"", map[geoKey]uint32{keyProjectedSystem: 32632, keyLinearUnit: 1234}, 32632, 0},
	} {
		entries := []uint32{1, 1, 0, uint32(len(c.keys) + 1), uint32(keyProjectedCitation), uint32(tagGeoText), uint32(len(c.citation)), 0}
		for key, value := range c.keys {
			entries = append(entries, uint32(key), 0, 1, value)
		}
		file, err := parsed(written("0123456789abcdef", map[tag]any{
			tagPixelScale: []float64{10, 10}, tagTiePoints: make([]float64, 6), tagGeoKeys: entries, tagGeoText: c.citation + "|    ",
		}))
		if err != nil {
			t.Fatal(err)
		}
		if system := file.Frame.System; system.EPSG != c.expectedEPSG || system.Unit != c.expectedUnit {
			t.Errorf("%+v: system = %#v", c, system)
		}
	}
}

func TestBandUnitTagOverridesVerticalSystem(t *testing.T) {
	file, err := parsed(written("0123456789abcdef", map[tag]any{
		tagGeoKeys:      []uint32{1, 1, 0, 1, uint32(keyVerticalSystem), 0, 1, 5703},
		tagGDALMetadata: `<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">Foot</Item></GDALMetadata>`,
	}))
	if err != nil {
		t.Fatal(err)
	}
	if unit, err := file.Metadata.FindHeightUnit(); err != nil || unit != 0.3048 {
		t.Errorf("unit = %v, error = %v, expected 0.3048", unit, err)
	}
}

type failingReader struct{ data []byte }

func (r failingReader) ReadAt(buffer []byte, offset int64) (int, error) {
	const pixelOffset = 8
	if offset == pixelOffset {
		return 0, os.ErrDeadlineExceeded
	}
	return copy(buffer, r.data[offset:]), nil
}

func TestReadFailureIsNotReportedAsCorruption(t *testing.T) {
	for _, compression := range []int{uncompressed, lzwCompression, zlibCompression, zstdCompression, packBits} {
		data := written("0123456789abcdef", map[tag]any{tagCompression: compression})
		file, err := OpenReader("dem.tif", io.NewSectionReader(failingReader{data}, 0, int64(len(data))), NewCache())
		if err == nil {
			err = file.ReadValues(make([]float32, 1), 0, 0)
		}
		if !errors.Is(err, os.ErrDeadlineExceeded) || strings.Contains(err.Error(), "corrupt") {
			t.Errorf("compression %d: error = %v, expected the reader's", compression, err)
		}
	}
}
