package geotiff_test

import (
	"cmp"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/geotiff"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

const (
	width, height = 75, 53
	tiles         = " -co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=16"
	bigEndian     = " -co ENDIANNESS=BIG"
)

// hills is rough, reaches below 0 and above 255, and has a patch of 7 that fills whole tiles.
func hills(column, row, band int) float32 {
	if column < 40 && row < 20 {
		return 7
	}
	return float32(120 + 170*math.Sin(float64(column+9*band)/11)*math.Cos(float64(row)/7) + float64(column*row%5)/3)
}

func mustOpen(t *testing.T, path string) *geotiff.File {
	t.Helper()
	file, err := geotiff.Open(path, geotiff.NewCache())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

// inParallel runs a test for each case, since starting GDAL takes longer than any of them.
func inParallel[T any](t *testing.T, cases map[string]T, test func(t *testing.T, options string, want T)) {
	for options, want := range cases {
		t.Run(options, func(t *testing.T) {
			t.Parallel()
			test(t, options, want)
		})
	}
}

func TestHeightsInEveryFormAreWhatWasWritten(t *testing.T) {
	source := gdaltest.Source(t, width, height, 2, hills)
	same := func(v float64) float64 { return v }
	whole := func(low, high float64) func(float64) float64 {
		return func(v float64) float64 { return max(low, min(math.Round(v), high)) }
	}
	without7 := func(v float64) float64 {
		if v == 7 {
			return math.NaN()
		}
		return v
	}
	const lzw, deflate = " -co COMPRESS=LZW -co PREDICTOR=", " -co COMPRESS=DEFLATE -co PREDICTOR="
	inParallel(t, map[string]func(float64) float64{
		"-b 1":                                                                          same,
		"-b 1 -co BLOCKYSIZE=53" + bigEndian:                                            same,
		"-co INTERLEAVE=BAND -co BLOCKYSIZE=10":                                         same,
		"-co INTERLEAVE=PIXEL" + deflate + "3":                                          same,
		"-b 1 -co BIGTIFF=YES" + tiles:                                                  same,
		"-b 1 -co BLOCKYSIZE=10" + lzw + "3":                                            same,
		"-b 1" + lzw + "2" + tiles + bigEndian:                                          same,
		"-b 1 -ot Float64" + deflate + "3" + tiles:                                      same,
		"-b 1 -ot Float64" + deflate + "2":                                              same,
		"-b 1 -co COMPRESS=ZSTD -co BLOCKYSIZE=10":                                      same,
		"-b 1 -of COG -co BLOCKSIZE=64":                                                 same,
		"-b 1 -ot Byte -co COMPRESS=PACKBITS":                                           whole(0, 255),
		"-b 1 -ot Byte" + lzw + "2":                                                     whole(0, 255),
		"-b 1 -b 1 -b 1 -ot Byte -co PHOTOMETRIC=RGB":                                   whole(0, 255),
		"-b 1 -ot Byte -co NBITS=4 -scale -256 512 0 12":                                func(v float64) float64 { return math.Round((v + 256) / 64) },
		"-ot UInt16" + lzw + "2" + bigEndian:                                            whole(0, 1e9),
		"-b 1 -ot UInt32" + deflate + "1":                                               whole(0, 1e9),
		"-b 1 -ot Int16" + deflate + "2" + tiles:                                        whole(-1e9, 1e9),
		"-ot Int32 -co BIGTIFF=YES -co INTERLEAVE=BAND" + lzw + "2" + tiles + bigEndian: whole(-1e9, 1e9),
		"-ot UInt16 -co NBITS=12" + bigEndian + tiles:                                   whole(0, 4095),
		"-b 1 -ot Byte -co NBITS=7 -scale -256 512 0 12":                                func(v float64) float64 { return math.Round((v + 256) / 64) },
		"-b 1 -a_nodata 7 -co PROFILE=BASELINE":                                         without7,
		"-b 1 -a_nodata 7":                                                              without7,
		"-b 1 -a_nodata 7 -co SPARSE_OK=YES" + tiles:                                    without7,
	}, func(t *testing.T, options string, want func(float64) float64) {
		file := mustOpen(t, gdaltest.Translate(t, source, options))
		for row := range height {
			first := row % 40
			values := make([]float32, width-first)
			if err := file.ReadValues(values, first, row); err != nil {
				t.Fatal(err)
			}
			for i, value := range values {
				if got, want := float64(value), want(float64(hills(first+i, row, 0))); math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 0 {
					t.Fatalf("at %d,%d got %v, want %v", first+i, row, got, want)
				}
			}
		}
	})
}

func TestColoursInEveryFormAreWhatGDALReads(t *testing.T) {
	source := gdaltest.Source(t, width, height, 4, hills)
	const (
		rgb, rgba   = "-ot Byte -b 1 -b 2 -b 3 -co PHOTOMETRIC=RGB", "-ot Byte -co PHOTOMETRIC=RGB -colorinterp red,green,blue,alpha"
		three, four = "-b 1 -b 2 -b 3 -b mask", "-b 1 -b 2 -b 3 -b 4"
		grey, jpeg  = "-b 1 -b 1 -b 1 -b mask", " -co COMPRESS=JPEG"
	)
	type reading struct {
		options   string
		tolerance float64
	}
	inParallel(t, map[string]reading{
		rgb + " -co COMPRESS=LZW -co PREDICTOR=2":                                                  {three, 0},
		rgb + " -co INTERLEAVE=BAND" + tiles:                                                       {three, 0},
		rgb + " -mask 4 --config GDAL_TIFF_INTERNAL_MASK YES":                                      {three, 0},
		rgba + " -co COMPRESS=DEFLATE":                                                             {four, 0},
		rgba + " -ot UInt16 -scale 0 255 0 65535" + bigEndian:                                      {four + " -scale 0 65535 0 255", 1},
		"-ot Byte -b 1 -a_nodata 7":                                                                {grey, 0},
		"-ot Byte -b 1 -b 2 -co ALPHA=YES":                                                         {"-b 1 -b 1 -b 1 -b 2", 0},
		"-ot Byte -b 1 -scale -60 300 0 3 -co NBITS=2 -co PHOTOMETRIC=MINISWHITE":                  {"-expand rgba", 0},
		"-ot Byte -b 1 -co PHOTOMETRIC=PALETTE":                                                    {"-expand rgba", 0},
		"-ot Byte -b 1" + jpeg:                                                                     {grey, 2},
		rgb + jpeg + " -co BLOCKYSIZE=16":                                                          {three, 2},
		rgba + jpeg + tiles:                                                                        {four, 2},
		"-ot Byte -b 1 -b 1 -b 1 -co PHOTOMETRIC=YCBCR" + jpeg + tiles:                             {three, 2},
		"-ot Byte -b 1 -b 2 -b 3 -co PHOTOMETRIC=MINISBLACK -colorinterp blue,green,red":           {"-b 3 -b 2 -b 1 -b mask", 0},
		"-ot Byte -co PHOTOMETRIC=MINISBLACK -colorinterp undefined,blue,red,green":                {"-b 3 -b 4 -b 2 -b mask", 0},
		"-ot Byte -co PHOTOMETRIC=MINISBLACK -colorinterp alpha,red,green,blue":                    {"-b 2 -b 3 -b 4 -b 1", 0},
		"-ot Byte -co PHOTOMETRIC=RGB -colorinterp red,green,blue,undefined":                       {three, 0},
		"-ot UInt16 -b 1 -b 2 -b 3 -scale 0 255 0 65535":                                           {three + " -scale_1 0 65535 0 255 -scale_2 0 65535 0 255 -scale_3 0 65535 0 255 -scale_4 0 255 0 255", 1},
		rgb + " -co COMPRESS=WEBP -co WEBP_LOSSLESS=YES":                                           {three, 0},
		rgba + " -co COMPRESS=WEBP -co WEBP_LOSSLESS=YES" + tiles:                                  {four, 0},
		"-ot Byte -b 1 -b 1 -b 1 -of COG -co BLOCKSIZE=64 -co COMPRESS=WEBP":                       {three, 2},
		"-ot Byte -b 1 -b 1 -b 1 -b 4 -colorinterp red,green,blue,alpha -co COMPRESS=WEBP" + tiles: {four, 2},
		// The two decoders spread the chroma differently.
		"-ot Byte -b 1 -b 2 -b 3 -scale -900 1100 -co PHOTOMETRIC=YCBCR" + jpeg: {three, 12},
		rgb + " -scale -900 1100 -co COMPRESS=WEBP":                             {three, 12},
	}, func(t *testing.T, options string, gdal reading) {
		path := gdaltest.Translate(t, source, options)
		file, want := mustOpen(t, path), gdaltest.Values(t, path, gdal.options)
		for row := range height {
			first := row % 40
			pixels := make([]uint8, 4*(width-first))
			if err := file.ReadColours(pixels, first, row); err != nil {
				t.Fatal(err)
			}
			for i, got := range pixels {
				if want := want[(i%4*height+row)*width+first+i/4]; math.Abs(float64(got)-float64(want)) > gdal.tolerance {
					t.Fatalf("at %d,%d channel %d is %v, want %v", first+i/4, row, i%4, got, want)
				}
			}
		}
	})
}

func TestCoordinatesAndUnitsAreRead(t *testing.T) {
	source := gdaltest.Source(t, 4, 2, 1, func(_, row, _ int) float32 { return float32(row) })
	const corners, surveyFoot = " -a_ullr 10 50 18 44", 1200.0 / 3937
	type facts struct {
		epsg                            int
		unit, heightUnit, scale, offset float64
		northRow                        float32
	}
	inParallel(t, map[string]facts{
		"-a_srs EPSG:32632" + corners:                                {32632, 1, 0, 1, 0, 0},
		"-a_srs EPSG:32632 -mo AREA_OR_POINT=Point" + corners:        {32632, 1, 0, 1, 0, 0},
		"-a_srs EPSG:32632 -a_ullr 10 44 18 50":                      {32632, 1, 0, 1, 0, 1},
		"-a_srs EPSG:32632 -a_scale 0.5 -a_offset 9" + corners:       {32632, 1, 0, 0.5, 9, 0},
		"-a_srs EPSG:32632+5773 -a_scale 0.5 -a_offset 9" + corners:  {32632, 1, 1, 0.5, 9, 0},
		"-a_srs EPSG:4269" + corners:                                 {4269, 1, 0, 1, 0, 0},
		"-a_srs EPSG:2222" + corners:                                 {2222, 0.3048, 0, 1, 0, 0},
		"-a_srs EPSG:2232+6360" + corners:                            {2232, surveyFoot, surveyFoot, 1, 0, 0},
		"-a_srs EPSG:2232+5703" + corners:                            {2232, surveyFoot, 1, 1, 0, 0},
		"-a_srs EPSG:32632+8051" + corners:                           {32632, 1, 0.3048, 1, 0, 0},
		"-a_srs EPSG:2314 -co GEOTIFF_VERSION=1.1" + corners:         {2314, 0.3047972654, 0, 1, 0, 0},
		"-a_srs ESRI:102100" + corners:                               {3857, 1, 0, 1, 0, 0},
		"-a_srs ESRI:102113" + corners:                               {3857, 1, 0, 1, 0, 0},
		"-a_srs EPSG:900913" + corners:                               {3857, 1, 0, 1, 0, 0},
		"-a_srs EPSG:3785" + corners:                                 {3857, 1, 0, 1, 0, 0},
		"-a_srs EPSG:3857 -co GEOTIFF_KEYS_FLAVOR=ESRI_PE" + corners: {3857, 1, 0, 1, 0, 0},
		"-a_srs EPSG:2263 -co PROFILE=BASELINE" + corners:            {2263, surveyFoot, 0, 1, 0, 0},
		corners: {0, 1, 0, 1, 0, 0},
	}, func(t *testing.T, options string, expected facts) {
		file := mustOpen(t, gdaltest.Translate(t, source, options))
		values := make([]float32, 1)
		heightUnit, unitErr := file.Metadata.FindHeightUnit()
		if err := errors.Join(unitErr, file.ReadValues(values, 0, 0)); err != nil {
			t.Fatal(err)
		}
		frame, band := file.Frame, file.Metadata.Bands[0]
		actual := facts{frame.System.EPSG, frame.System.Unit, heightUnit, *cmp.Or(band.Scale, new(1.0)), *cmp.Or(band.Offset, new(0.0)), values[0]}
		if actual != expected || [4]float64{frame.Easting, frame.Northing, frame.PixelWidth, frame.PixelHeight} != [4]float64{11, 48.5, 2, 3} {
			t.Errorf("facts = %+v, expected %+v; frame = %#v", actual, expected, *frame)
		}
	})
}

func TestADamagedFileGivesItsNameAndTheMend(t *testing.T) {
	whole, err := os.ReadFile(gdaltest.Translate(t, gdaltest.Source(t, width, height, 1, hills), "-co COMPRESS=DEFLATE -co BLOCKYSIZE=53"))
	if err != nil {
		t.Fatal(err)
	}
	half := len(whole) / 2
	for text, want := range map[string]string{
		"<html>not found</html>":                               "not a TIFF but a",
		string(whole[:half]):                                   "cut short",
		string(whole[:half]) + "junk" + string(whole[half+4:]): "corrupt; copy or export the file again",
	} {
		path := testinput.Write(t, filepath.Join(t.TempDir(), "dem.tif"), text)
		file, err := geotiff.Open(path, geotiff.NewCache())
		if err == nil {
			err = file.ReadValues(make([]float32, width), 0, 0)
			_ = file.Close()
		}
		if err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestExternalMaskRemovesSamples(t *testing.T) {
	source := gdaltest.Source(t, 3, 1, 2, func(column, _, band int) float32 { return [2][3]float32{{5, 6, 7}, {255, 0, 255}}[band][column] })
	file := mustOpen(t, gdaltest.Translate(t, source, "-b 1 -mask 2 --config GDAL_TIFF_INTERNAL_MASK NO"))
	values := make([]float32, 3)
	if err := file.ReadValues(values, 0, 0); err != nil || values[0] != 5 || !math.IsNaN(float64(values[1])) || values[2] != 7 {
		t.Errorf("values = %v, error = %v, expected [5 NaN 7]", values, err)
	}
}
