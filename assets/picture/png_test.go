//go:build !race

// The race detector turns off the optimisations that this counts on.

package picture_test

import (
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/picture"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

func TestAHugePNGIsReadWithoutBeingHeld(t *testing.T) {
	const width, height = 5003, 3361
	grey := func(x, y int) uint8 { return uint8(x*7 + x>>8 + y*13) }
	whole := image.NewGray(image.Rect(0, 0, width, height))
	for i := range whole.Pix {
		whole.Pix[i] = grey(i%width, i/width)
	}
	path := testinput.WritePNG(t, filepath.Join(t.TempDir(), "huge.png"), whole)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	raster, err := picture.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer raster.Close()
	if err := raster.ReadRow(make([]uint8, 4), 0, height-1); err != nil {
		t.Fatal(err)
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > width*height/4 {
		t.Errorf("reading it allocated %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
	for _, from := range []image.Point{{0, height - 1}, {511, 16}, {width - 1, 0}, {1000, 2047}} {
		pixels := make([]uint8, 4*(width-from.X))
		if err := raster.ReadRow(pixels, from.X, from.Y); err != nil {
			t.Fatal(err)
		}
		for i := range width - from.X {
			if want := grey(from.X+i, from.Y); [4]uint8(pixels[4*i:]) != [4]uint8{want, want, want, 255} {
				t.Fatalf("pixel %d, %d is %v, not %d", from.X+i, from.Y, pixels[4*i:][:4], want)
			}
		}
	}

	readLast := func(ctx context.Context) error {
		raster, err := picture.Open(ctx, path)
		if err != nil {
			return err
		}
		defer raster.Close()
		return raster.ReadRow(make([]uint8, 4), 0, height-1)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := readLast(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
	if err := os.Truncate(path, 2000); err != nil {
		t.Fatal(err)
	}
	if err := readLast(t.Context()); err == nil || !strings.HasSuffix(err.Error(), "huge.png: the image is cut short") {
		t.Errorf("half a file gave %v", err)
	}
}
