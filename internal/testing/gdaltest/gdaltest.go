package gdaltest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overland-engine/overland/internal/testing/testinput"
	"github.com/overland-engine/overland/internal/testing/tooltest"
)

// Run runs one of GDAL's commands and returns what it prints. Without GDAL it skips the test, or fails
// it if OVERLAND_REQUIRE_TOOLS is set.
func Run(tb testing.TB, input, name string, arguments ...string) string {
	tb.Helper()
	tooltest.Need(tb, name, "gdal-bin")
	var complaints bytes.Buffer
	command := exec.CommandContext(tb.Context(), name, arguments...)
	command.Stdin, command.Stderr = strings.NewReader(input), &complaints
	output, err := command.Output()
	if err != nil {
		tb.Fatalf("%v: %v: %s", command, err, &complaints)
	}
	return string(output)
}

// Translate runs gdal_translate with options that are separated by spaces, and returns the new GeoTIFF.
func Translate(tb testing.TB, source, options string) string {
	tb.Helper()
	return TranslateTo(tb, source, filepath.Join(tb.TempDir(), "translated.tif"), strings.Fields(options)...)
}

// Source writes bands of floats in a form that GDAL reads, with no coordinates, and returns the path.
func Source(tb testing.TB, width, height, bands int, value func(column, row, band int) float32) string {
	tb.Helper()
	values := make([]float32, width*height*bands)
	for i := range values {
		values[i] = value(i%width, i/width%height, i/width/height)
	}
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	path := testinput.Write(tb, filepath.Join(tb.TempDir(), "source.bsq"), string(data))
	testinput.Write(tb, path+".hdr", fmt.Sprintf(
		"ENVI\nsamples = %d\nlines = %d\nbands = %d\ndata type = 4\ninterleave = bsq\nbyte order = 0\n", width, height, bands))
	return path
}

// Values returns what GDAL reads from a file, band by band, after the options of gdal_translate.
func Values(tb testing.TB, source, options string) []float32 {
	tb.Helper()
	data, err := os.ReadFile(Translate(tb, source, options+" -of ENVI -ot Float32 -co INTERLEAVE=BSQ"))
	values := make([]float32, len(data)/4)
	if err == nil {
		_, err = binary.Decode(data, binary.NativeEndian, values)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return values
}

// LonLat returns the longitude and latitude of the centres of a file's pixels.
func LonLat(tb testing.TB, path string, pixels ...[2]int) [][2]float64 {
	tb.Helper()
	var input strings.Builder
	for _, pixel := range pixels {
		fmt.Fprintf(&input, "%d.5 %d.5\n", pixel[0], pixel[1])
	}
	output := strings.NewReader(Run(tb, input.String(), "gdaltransform", "-t_srs", "EPSG:4326", "-output_xy", path))
	places := make([][2]float64, len(pixels))
	for i := range places {
		if _, err := fmt.Fscan(output, &places[i][0], &places[i][1]); err != nil {
			tb.Fatal(err)
		}
	}
	return places
}

// RunSuggestedCommand runs the GDAL command at the end of err's message with a shell, as a user who
// pastes it would, in an empty directory. It returns the path of the one TIFF that the command writes.
func RunSuggestedCommand(tb testing.TB, err error) string {
	tb.Helper()
	tooltest.Need(tb, "gdalwarp", "gdal-bin")
	_, arguments, found := strings.Cut(fmt.Sprint(err), " with: gdal")
	if !found {
		tb.Fatalf("error = %v, expected a GDAL command", err)
	}
	command := exec.CommandContext(tb.Context(), "sh", "-c", "gdal"+arguments)
	command.Dir = tb.TempDir()
	output, runErr := command.CombinedOutput()
	paths, _ := fs.Glob(os.DirFS(command.Dir), "*.tif")
	if runErr != nil || len(paths) != 1 {
		tb.Fatalf("gdal%s: error = %v, files = %q, output = %s", arguments, runErr, paths, output)
	}
	return filepath.Join(command.Dir, paths[0])
}

// TranslateTo is [Translate] to path, whose extension selects the format. It returns path.
func TranslateTo(tb testing.TB, source, path string, options ...string) string {
	tb.Helper()
	Run(tb, "", "gdal_translate", append(options, "-q", source, path)...)
	return path
}
