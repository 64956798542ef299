package exr_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/overland-engine/overland/assets/internal/exr"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

func TestMain(m *testing.M) {
	testinput.SeedProperties()
	m.Run()
}

var supportedFixtures = []string{
	"none_half", "rle_uint", "zips_float_decreasing", "zip_half_rgba", "zip_half_subsampled", "zip_half_mipmap",
	"piz_float_rgb", "piz_half_subsampled", "piz_float_tiled",
}

func readFixture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".exr"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decodeFile(data []byte) (samples []float32, err error) {
	image, err := exr.Open(bytes.NewReader(data), int64(len(data)))
	for i := 0; err == nil && i < image.GetBandCount(); i++ {
		var band []float32
		band, err = image.DecodeBand(i)
		samples = append(samples, band...)
	}
	return samples, err
}

func TestDecodeEveryCompressionAndLayout(t *testing.T) {
	for _, name := range supportedFixtures {
		samples, err := decodeFile(readFixture(t, name))
		if err != nil || len(samples) != 22*38 {
			t.Fatalf("%s: %d samples, error %v", name, len(samples), err)
		}
		for i, actual := range samples {
			x, y := i%22, i/22
			if expected := float32(x*x/8 + 3*y + x*y%3); actual != expected {
				t.Fatalf("%s: sample %d,%d = %v, expected %v", name, x, y, actual, expected)
			}
		}
	}
}

// With over 2¹⁴ distinct words in a chunk, PIZ uses its modular wavelet.
func TestDecodeEveryHalfValue(t *testing.T) {
	samples, err := decodeFile(readFixture(t, "piz_every_half"))
	if err != nil || len(samples) != 1<<16 {
		t.Fatalf("%d samples, error %v", len(samples), err)
	}
	for half, actual := range samples {
		exponent, fraction := half>>10&31, float64(half&1023)
		expected := math.Ldexp(1024+fraction, exponent-25)
		switch exponent {
		case 0:
			expected = math.Ldexp(fraction, -24)
		case 31:
			expected = math.Inf(1)
		}
		if half >= 1<<15 {
			expected = -expected
		}
		if isNaN := exponent == 31 && fraction != 0; isNaN != math.IsNaN(float64(actual)) || !isNaN && float64(actual) != expected {
			t.Fatalf("half %#04x = %v, expected %v", half, actual, expected)
		}
	}
}

func TestUnsupportedFeatureIsNamed(t *testing.T) {
	for name, expected := range map[string]string{"dwaa_half": "DWAA compression", "multi_part": "multi-part layout", "deep": "deep data"} {
		_, err := decodeFile(readFixture(t, name))
		if unsupported, ok := errors.AsType[*exr.UnsupportedError](err); !ok || unsupported.Feature != expected {
			t.Errorf("%s: error = %v, expected %q", name, err, expected)
		}
	}
}

func TestAmbiguousChannelsAreListed(t *testing.T) {
	data := bytes.Replace(readFixture(t, "zips_float_decreasing"), []byte("R\x00\x02\x00\x00\x00"), []byte("U\x00\x02\x00\x00\x00"), 1)
	if _, err := decodeFile(data); err == nil || !strings.Contains(err.Error(), `["G" "U"]`) {
		t.Errorf("error = %v, expected the channel names", err)
	}
}

func TestOversizedDataWindowIsRefusedBeforeAllocation(t *testing.T) {
	for size, expected := range map[uint32]string{1 << 19: "truncated", 1 << 30: "the limit is"} {
		data := readFixture(t, "piz_float_rgb")
		_, window, _ := bytes.Cut(data, []byte("dataWindow\x00box2i\x00\x10\x00\x00\x00"))
		binary.LittleEndian.PutUint32(window[8:], size)
		binary.LittleEndian.PutUint32(window[12:], size)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := decodeFile(data)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), expected) || allocated > 1<<20 {
			t.Errorf("size %d: error = %v after allocating %d bytes, expected %q", size, err, allocated, expected)
		}
	}
}

func TestTruncatedFileIsRefused(t *testing.T) {
	for _, name := range []string{"none_half", "zips_float_decreasing", "piz_float_tiled"} {
		data := readFixture(t, name)
		for length := 8; length < len(data); length += 7 {
			if _, err := decodeFile(data[:length]); err == nil || !strings.Contains(err.Error(), "truncated") {
				t.Fatalf("%s at %d of %d bytes: error = %v", name, length, len(data), err)
			}
		}
	}
}

func TestCorruptFileGivesAnErrorOrWholeRows(t *testing.T) {
	for _, name := range supportedFixtures {
		original := readFixture(t, name)
		rapid.Check(t, func(t *rapid.T) {
			data := bytes.Clone(original)
			for range rapid.IntRange(1, 4).Draw(t, "changeCount") {
				// Hashing spreads the positions, since rapid favors small numbers.
				data[rapid.Uint32().Draw(t, "position")*2654435761%uint32(len(data))] = rapid.Byte().Draw(t, "value")
			}
			samples, err := decodeFile(data)
			if err != nil {
				return
			}
			if image, _ := exr.Open(bytes.NewReader(data), int64(len(data))); len(samples) != image.Width*image.Height {
				t.Fatalf("%d samples for %d×%d pixels", len(samples), image.Width, image.Height)
			}
		})
	}
}
