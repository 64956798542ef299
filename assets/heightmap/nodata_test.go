package heightmap_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

const utmOptions = " -a_srs EPSG:32633 -a_ullr 500000 5000000 501950 4998050"

// addVoid returns heights from 100 to 228, with value in a square of 5×5 samples.
func addVoid(value float64) heightFunc {
	return func(column, row int) float64 {
		if column/5 == 3 && row/5 == 3 {
			return value
		}
		return float64(100 + column + row)
	}
}

func writeGeoTIFF(t *testing.T, options string, getHeight heightFunc) string {
	t.Helper()
	return gdaltest.Translate(t, gdaltest.Source(t, 65, 65, 1, func(column, row, _ int) float32 { return float32(getHeight(column, row)) }), options)
}

func TestUndeclaredNoDataHasNoGroundAndCausesAWarning(t *testing.T) {
	for options, value := range map[string]float64{
		"-ot Int16": -32767, "-ot Float32": -9999, "-ot Float64": -32768, "-ot Int32": math.MinInt32, "-ot UInt16": 65535, "-ot Int16 -a_nodata -32768": -9999,
	} {
		loaded := mustLoad(t, newKeys(writeGeoTIFF(t, options+utmOptions, addVoid(value))))
		loaded.checkSamples(t, 65, 65, addVoid(math.NaN()))
		loaded.checkMessage(t, fmt.Sprintf("samples of %.0f are treated as undeclared no-data", value))
	}
	for options, value := range map[string]float64{"-ot Int16": -32768, "-ot Float32": -3.4e38, "-ot Float64": math.NaN()} {
		loaded := mustLoad(t, newKeys(writeGeoTIFF(t, options+utmOptions, addVoid(value))))
		loaded.checkSamples(t, 65, 65, addVoid(math.NaN()))
		loaded.checkMessage(t, "undeclared no-data")
	}
	if declared := mustLoad(t, newKeys(writeGeoTIFF(t, "-a_nodata nan"+utmOptions, addVoid(math.NaN())))); declared.messages != "" {
		t.Errorf("messages = %q for a declared no-data value", declared.messages)
	}
	for _, name := range []string{"a.r32", "a.exr", "a.asc"} {
		for _, value := range []float64{-9999, -3.4e38, 1.70141e38, math.NaN(), math.Inf(-1)} {
			loaded := mustLoad(t, newKeys(writeHeightmap(t, filepath.Join(t.TempDir(), name), 65, 65, addVoid(value))))
			loaded.checkSamples(t, 65, 65, addVoid(math.NaN()))
			loaded.checkMessage(t, "undeclared no-data")
		}
	}
}

func TestUndeclaredNoDataIsMaskedBeforeFilesAreJoinedOrResampled(t *testing.T) {
	first := writeGeoTIFF(t, "-ot Int16"+utmOptions, addVoid(-32767))
	second := writeGeoTIFF(t, "-ot Int16"+utmOptions, addVoid(150))
	mustLoad(t, newKeys(first, second)).checkSamples(t, 65, 65, addVoid(150))

	oblong := mustLoad(t, newKeys(writeGeoTIFF(t, "-a_srs EPSG:4326 -a_ullr 10 47.01 10.01 47", addVoid(-9999))))
	for _, value := range oblong.values {
		if value < 100 {
			t.Fatalf("a resampled height is %v, below the minimum of 100", value)
		}
	}
}

func TestGenuineExtremesAreKept(t *testing.T) {
	newRamp := func(low, high float64) heightFunc {
		return func(column, _ int) float64 { return math.Round(low + (high-low)*float64(column)/64) }
	}
	for name, c := range map[string]struct {
		options   string
		getHeight heightFunc
	}{
		"unsigned full range":       {"-ot UInt16" + utmOptions, newRamp(0, 65535)},
		"signed full range":         {"-ot Int16", newRamp(-32768, 32767)},
		"bathymetry to -9999":       {"-ot Int16" + utmOptions, newRamp(-9999, -20)},
		"bathymetry through -9999":  {"-ot Float32" + utmOptions, newRamp(-10999, 53001)},
		"plain at -9999":            {"-ot Int16" + utmOptions, newRamp(-9999, -9999)},
		"pit that is no sentinel":   {"-ot Int16" + utmOptions, addVoid(-8000)},
		"white wall, no coordinate": {"-ot UInt16", addVoid(65535)},
	} {
		t.Run(name, func(t *testing.T) {
			loaded := mustLoad(t, newKeys(writeGeoTIFF(t, c.options, c.getHeight)))
			loaded.checkSamples(t, 65, 65, c.getHeight)
			if strings.Contains(loaded.messages, "no-data") {
				t.Errorf("messages = %q", loaded.messages)
			}
		})
	}
	keys := newKeys(writeGeoTIFF(t, "-ot Int16", addVoid(-32768)))
	keys.HeightRange = []float64{0, 100}
	mustLoad(t, keys).checkSamples(t, 65, 65, addVoid(-32768))
}

func TestNoDataKeyAppliesToEveryFormat(t *testing.T) {
	directory := t.TempDir()
	paths := []string{writeGeoTIFF(t, "-ot Int16"+utmOptions, addVoid(7))}
	for _, name := range []string{"a.png", "a.r16", "a.r32", "a.exr", "a.asc"} {
		paths = append(paths, writeHeightmap(t, filepath.Join(directory, name), 65, 65, addVoid(7)))
	}
	paths = append(paths, testinput.Write(t, filepath.Join(directory, "N00E000.hgt"), samples[int16](binary.BigEndian, 65, 65, addVoid(7))))
	for _, path := range paths {
		keys := newKeys(path)
		keys.NoData = new(7.0)
		mustLoad(t, keys).checkSamples(t, 65, 65, addVoid(math.NaN()))
		keys.NoData = new(8.0)
		mustLoad(t, keys).checkMessage(t, "terrain.nodata is 8, but no sample has that stored value")
	}
	keys := newKeys(paths[1])
	for _, value := range []float64{-9999, 0.5, 65536} {
		keys.NoData = &value
		checkRefusal(t, keys, paths[1], fmt.Sprintf("terrain.nodata is %g, but the samples are integers from 0 to 65535", value))
	}
	keys = newKeys(writeHeightmap(t, filepath.Join(directory, "pit.r32"), 65, 65, addVoid(-9999)))
	keys.NoData = new(math.NaN())
	mustLoad(t, keys).checkSamples(t, 65, 65, addVoid(-9999))
}
