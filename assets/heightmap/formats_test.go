package heightmap_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/heightmap"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

// rolling is from 0 to 1.
func rolling(column, row int) float64 {
	return 0.5 + 0.4*math.Sin(float64(column)/17)*math.Cos(float64(row)/23)
}

func samples[T uint8 | uint16 | int16 | float32](order binary.ByteOrder, width, height int, value func(column, row int) float64) string {
	values := make([]T, width*height)
	for i := range values {
		values[i] = T(value(i%width, i/width))
	}
	data, _ := binary.Append(nil, order, values)
	return string(data)
}

func times(scale float64) func(column, row int) float64 {
	return func(column, row int) float64 { return scale * rolling(column, row) }
}

func mustOpen(t *testing.T, keys *manifest.Terrain) heightmap.Raster {
	t.Helper()
	raster, err := heightmap.Open(keys)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = raster.Close() })
	return raster
}

func TestARAWFileGivesItsShapeAndDepth(t *testing.T) {
	little, big := binary.LittleEndian, binary.BigEndian
	widened := func(column, row int) float64 { return 257 * math.Floor(255*rolling(column, row)) }
	for name, c := range map[string]struct {
		data          string
		keys          manifest.Terrain
		width, height int
		scale         float64
		guessed       bool
	}{
		"unity.raw":        {samples[uint16](little, 65, 65, times(65535)), manifest.Terrain{}, 65, 65, 65535, false},
		"mac.RAW":          {samples[uint16](big, 64, 64, times(65535)), manifest.Terrain{ByteOrder: "big"}, 64, 64, 65535, false},
		"odd bytes.raw":    {samples[uint8](little, 65, 65, times(255)), manifest.Terrain{}, 65, 65, 255, false},
		"even bytes.raw":   {samples[uint8](little, 64, 64, times(255)), manifest.Terrain{}, 64, 64, 255, true},
		"floats.raw":       {samples[float32](little, 65, 65, rolling), manifest.Terrain{}, 65, 65, 1, true},
		"metres.r32":       {samples[float32](big, 64, 64, times(900)), manifest.Terrain{ByteOrder: "big"}, 64, 64, 900, false},
		"wide.r16":         {samples[uint16](little, 80, 40, times(65535)), manifest.Terrain{Width: new(80)}, 80, 40, 65535, false},
		"wide.raw":         {samples[uint16](little, 80, 40, times(65535)), manifest.Terrain{Width: new(80)}, 80, 40, 65535, true},
		"wide low.raw":     {samples[uint16](little, 80, 40, times(200)), manifest.Terrain{Width: new(80)}, 80, 40, 200, true},
		"wide widened.raw": {samples[uint16](little, 80, 40, widened), manifest.Terrain{Width: new(80)}, 80, 40, 65535, true},
		"wide bytes.raw":   {samples[uint8](little, 80, 40, times(255)), manifest.Terrain{Width: new(80)}, 80, 40, 255, true},
		"wide floats.raw":  {samples[float32](little, 80, 40, times(900)), manifest.Terrain{Width: new(80)}, 80, 40, 900, true},
	} {
		c.keys.Source = manifest.Files{testinput.Write(t, filepath.Join(t.TempDir(), name), c.data)}
		raster, got := mustOpen(t, &c.keys), make([]float32, 1)
		width, height := raster.Size()
		err := raster.ReadRow(got, 30, 9)
		if err != nil || width != c.width || height != c.height || math.Abs(float64(got[0])/c.scale-rolling(30, 9)) > 0.005 || strings.Contains(fmt.Sprint(raster.Facts().Notes), "bit depth") != c.guessed {
			t.Errorf("%s: got %d×%d, %v, %q and %v", name, width, height, got, raster.Facts().Notes, err)
		}
	}
}

func TestFloatsAreMetresUnlessTheyRunFromZeroToOne(t *testing.T) {
	for scale, asMetres := range map[float64]bool{1: false, 900: true} {
		keys := &manifest.Terrain{Source: manifest.Files{testinput.Write(t, filepath.Join(t.TempDir(), "a.r32"), samples[float32](binary.LittleEndian, 65, 65, times(scale)))}}
		if units, note := survey(t, mustOpen(t, keys)).Units(keys); (units.Scale == 1) != asMetres || !strings.Contains(note, "scale = ") {
			t.Errorf("up to %v: got %+v and %q", scale, units, note)
		}
	}
}

func zipped(files ...string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i := 0; i < len(files); i += 2 {
		file, _ := archive.Create(files[i])
		_, _ = file.Write([]byte(files[i+1]))
	}
	_ = archive.Close()
	return data.String()
}

func gzipped(text string) string {
	var data bytes.Buffer
	archive := gzip.NewWriter(&data)
	_, _ = archive.Write([]byte(text))
	_ = archive.Close()
	return data.String()
}

func TestEverySampleOfAdjoiningSRTMTilesKeepsItsHeightAtAnyLatitude(t *testing.T) {
	const cells = 30
	jagged := func(column, row int) float64 {
		if column == 12 && row == 17 {
			return math.MinInt16
		}
		return float64((column*column*31+row*row*17+column*row)%400 - 100)
	}
	tile := func(x, y int) string {
		return samples[int16](binary.BigEndian, cells+1, cells+1, func(column, row int) float64 { return jagged(x*cells+column, y*cells+row) })
	}
	for middle, degreeWidth := range map[int]float64{1: 111303, 20: 104647, 47: 76056, 60: 55800, 75: 28902} {
		dir := t.TempDir()
		keys := &manifest.Terrain{Source: manifest.Files{
			testinput.Write(t, filepath.Join(dir, "tile.zip"), zipped(fmt.Sprintf("a/N%02dE000.hgt", middle), tile(1, 0), "__MACOSX/a/._N.hgt", "")),
			testinput.Write(t, filepath.Join(dir, fmt.Sprintf("n%02dw001.SRTMGL3.HGT", middle)), tile(0, 0)),
			testinput.Write(t, filepath.Join(dir, fmt.Sprintf("N%02dW001.hgt.gz", middle-1)), gzipped(tile(0, 1))),
		}}
		measured := survey(t, mustOpen(t, keys))
		units, note := measured.Units(keys)
		terrain := measured.Terrain(units)
		world := &assets.World{Info: terrain.Info(), Terrain: terrain}
		if math.Abs(world.Data.MaxX/2/degreeWidth-1) > 0.005 || math.Abs(world.Data.MaxZ/2/111200-1) > 0.005 || note != "" || world.MinHeight < -100 || world.MaxHeight > 299 {
			t.Errorf("at %d°: got %+v and %q", middle, world.Info, note)
		}
		reader := assets.HeightReader{World: world}
		for i := range (2*cells + 1) * (2*cells + 1) {
			column, row := i%(2*cells+1), i/(2*cells+1)
			x, z, _ := world.Geo.FromLonLat(float64(column)/cells-1, float64(middle+1)-float64(row)/cells)
			got, found, err := reader.At(t.Context(), x, z)
			want := jagged(column, row)
			if wanted := want != math.MinInt16 && min(column, row) <= cells; err != nil || found != wanted || found && math.Abs(got-want) > 0.001 {
				t.Fatalf("at %d°, sample %d,%d: got %v, %v, %v, want %v", middle, column, row, got, found, err, want)
			}
		}
	}
}

func TestABadRAWOrSRTMFileGivesItsNameAndTheMend(t *testing.T) {
	dir, tile := t.TempDir(), string(make([]byte, 2*11*11))
	testinput.Write(t, filepath.Join(dir, "N00E000.hgt"), tile)
	for _, c := range []struct {
		name, data, want string
		keys             manifest.Terrain
	}{
		{"a.raw", "1234567", "set terrain.width", manifest.Terrain{}},
		{"empty.r16", "", "set terrain.width", manifest.Terrain{}},
		{"a.r16", tile, "check terrain.width", manifest.Terrain{Width: new(7)}},
		{"long.r8", string(make([]byte, 1<<18)), "2×131072 samples", manifest.Terrain{Width: new(2)}},
		{"alps.hgt", tile, "such as N47E011.hgt", manifest.Terrain{}},
		{"N01E001.hgt", tile[2:], "download the file again", manifest.Terrain{}},
		{"a.zip", "<html>", "download the file again", manifest.Terrain{}},
		{"two.zip", zipped("N00E000.hgt", tile, "N00E001.hgt", tile), "has 2 .hgt files", manifest.Terrain{}},
		{"N00E001.hgt", string(make([]byte, 2*21*21)), "gdalwarp", manifest.Terrain{Source: manifest.Files{filepath.Join(dir, "N00E000.hgt")}}},
	} {
		path := testinput.Write(t, filepath.Join(dir, c.name), c.data)
		c.keys.Source = append(c.keys.Source, path)
		if _, err := heightmap.Open(&c.keys); err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzOpen(f *testing.F) {
	tile, names := samples[int16](binary.BigEndian, 4, 4, times(900)), []string{"a.raw", "a.r32", "N47E011.hgt", "a.zip", "S80W001.hgt.gz"}
	for i, data := range []string{tile + tile, tile + tile, tile, zipped("N10E010.hgt", tile), gzipped(tile)} {
		f.Add(data, uint8(i), uint8(0))
	}
	f.Fuzz(func(t *testing.T, data string, name, width uint8) {
		path := testinput.Write(t, filepath.Join(t.TempDir(), names[int(name)%len(names)]), data)
		keys := &manifest.Terrain{Source: manifest.Files{path}}
		if width > 1 {
			keys.Width = new(int(width))
		}
		raster, err := heightmap.Open(keys)
		if err != nil {
			if !strings.HasPrefix(err.Error(), path+": ") || strings.Contains(err.Error(), "\n") {
				t.Errorf("the error is not one line that names the file: %q", err)
			}
			return
		}
		defer raster.Close()
		columns, rows := raster.Size()
		if err := raster.ReadRow(make([]float32, columns), 0, rows-1); err != nil {
			t.Error(err)
		}
	})
}
