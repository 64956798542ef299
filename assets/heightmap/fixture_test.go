package heightmap_test

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/heightmap"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

func init() { testinput.SeedProperties() }

// heightFunc returns the stored value of a sample.
type heightFunc = func(column, row int) float64

// getHillHeight is a smooth surface of 16-bit integers with no symmetry.
func getHillHeight(column, row int) float64 {
	x, y := float64(column), float64(row)
	return math.Round(20000 + 9000*math.Sin(x/23+y/71) + 6000*math.Cos(y/13-x/97) + 11*x)
}

// loadedHeightmap is all that a bake learns from a heightmap.
type loadedHeightmap struct {
	grid
	facts heightmap.Facts
	// messages has the notes and warnings, one per line.
	messages string
}

func loadHeightmap(t *testing.T, keys manifest.Terrain) (*loadedHeightmap, error) {
	t.Helper()
	files, err := heightmap.FindFiles(keys.Source)
	if err != nil {
		return nil, err
	}
	raster, err := heightmap.OpenFiles(t.Context(), files, &keys, heightmap.Options{})
	if err != nil {
		return nil, err
	}
	defer raster.Close()
	measured, err := heightmap.Survey(t.Context(), raster, func() {})
	if err != nil {
		return nil, err
	}
	loaded := &loadedHeightmap{facts: raster.Facts(), messages: strings.Join(append(raster.Facts().Notes, measured.Warnings...), "\n")}
	loaded.width, loaded.height = raster.Size()
	loaded.values = make([]float32, loaded.width*loaded.height)
	for row := 0; row < loaded.height && err == nil; row++ {
		err = raster.ReadRow(loaded.values[row*loaded.width:][:loaded.width], 0, row)
	}
	return loaded, err
}

func mustLoad(t *testing.T, keys manifest.Terrain) *loadedHeightmap {
	t.Helper()
	loaded, err := loadHeightmap(t, keys)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func newKeys(sources ...string) manifest.Terrain { return manifest.Terrain{Source: sources} }

func (l *loadedHeightmap) checkSamples(t *testing.T, width, height int, expected heightFunc) {
	t.Helper()
	if l.width != width || l.height != height {
		t.Fatalf("size = %d×%d, expected %d×%d; messages: %s", l.width, l.height, width, height, l.messages)
	}
	for i := range l.values {
		if column, row := i%width, i/width; !near(l.at(column, row), expected(column, row)) {
			t.Fatalf("sample %d,%d = %v, expected %v; messages: %s", column, row, l.at(column, row), expected(column, row), l.messages)
		}
	}
}

func (l *loadedHeightmap) checkMessage(t *testing.T, expected string) {
	t.Helper()
	if !strings.Contains(l.messages, expected) {
		t.Errorf("messages = %q, expected %q", l.messages, expected)
	}
}

func checkRefusal(t *testing.T, keys manifest.Terrain, expected ...string) {
	t.Helper()
	_, err := loadHeightmap(t, keys)
	for _, text := range expected {
		if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%v: error = %v, expected one line with %q", keys.Source, err, text)
		}
	}
}

// writeHeightmap writes the format that the extension of path names.
func writeHeightmap(t *testing.T, path string, width, height int, getHeight heightFunc) string {
	t.Helper()
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		pixels := image.NewGray16(image.Rect(0, 0, width, height))
		for i := range width * height {
			pixels.SetGray16(i%width, i/width, color.Gray16{Y: uint16(getHeight(i%width, i/width))})
		}
		return testinput.WritePNG(t, path, pixels)
	case ".r32":
		return testinput.Write(t, path, samples[float32](binary.LittleEndian, width, height, getHeight))
	case ".exr":
		return testinput.Write(t, path, encodeEXR(width, height, getHeight))
	case ".asc":
		return testinput.Write(t, path, formatASCIIGrid("xllcorner 0\nyllcorner 0\ncellsize 2\n", width, height, getHeight))
	}
	return testinput.Write(t, path, samples[uint16](binary.LittleEndian, width, height, getHeight))
}

func formatASCIIGrid(header string, width, height int, getHeight heightFunc) string {
	text := fmt.Appendf(nil, "ncols %d\nnrows %d\n%s", width, height, header)
	for row := range height {
		for column := range width {
			text = fmt.Appendf(text, " %g", getHeight(column, row))
		}
		text = append(text, '\n')
	}
	return string(text)
}

// encodeEXR returns an uncompressed OpenEXR file with the float channel R.
func encodeEXR(width, height int, getHeight heightFunc) string {
	encode := func(value any) string {
		data, _ := binary.Append(nil, binary.LittleEndian, value)
		return string(data)
	}
	formatAttribute := func(name, typeName, value string) string {
		return name + "\x00" + typeName + "\x00" + encode(int32(len(value))) + value
	}
	header := encode([]int32{20000630, 2}) +
		formatAttribute("channels", "chlist", "R\x00"+encode([]int32{2, 0, 1, 1})+"\x00") +
		formatAttribute("compression", "compression", "\x00") +
		formatAttribute("dataWindow", "box2i", encode([]int32{0, 0, int32(width - 1), int32(height - 1)})) + "\x00"
	var offsets, chunks strings.Builder
	for row := range height {
		offsets.WriteString(encode(int64(len(header) + 8*height + chunks.Len())))
		chunks.WriteString(encode([]int32{int32(row), int32(4 * width)}))
		chunks.WriteString(samples[float32](binary.LittleEndian, width, 1, func(column, _ int) float64 { return getHeight(column, row) }))
	}
	return header + offsets.String() + chunks.String()
}

// runSuggestedCommand runs the command at the end of the error for keys in a shell.
func runSuggestedCommand(t *testing.T, keys manifest.Terrain) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the test uses a POSIX shell")
	}
	_, err := loadHeightmap(t, keys)
	_, command, hasCommand := strings.Cut(fmt.Sprint(err), " with: ")
	if !hasCommand {
		t.Fatalf("error = %v, expected a command", err)
	}
	if output, err := exec.CommandContext(t.Context(), "sh", "-c", command).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", command, err, output)
	}
}

func moveFile(t *testing.T, source, destination string) string {
	t.Helper()
	data, err := os.ReadFile(source)
	if err == nil {
		err = os.Remove(source)
	}
	if err != nil {
		t.Fatal(err)
	}
	return testinput.Write(t, destination, string(data))
}
