package picture_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/jpeg"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/internal/packwrite"
	"github.com/overland-engine/overland/assets/mapframe"
	"github.com/overland-engine/overland/assets/picture"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

// memory is a raster that panics if it is read outside its rows.
type memory struct{ *image.NRGBA }

func noise(width, height int) memory {
	m := memory{image.NewNRGBA(image.Rect(0, 0, width, height))}
	_, _ = rand.NewChaCha8([32]byte{}).Read(m.Pix)
	return m
}

func (m memory) Size() (width, height int) { return m.Rect.Dx(), m.Rect.Dy() }
func (m memory) Frame() *mapframe.Frame    { return nil }
func (m memory) Close() error              { return nil }

func (m memory) ReadRow(pixels []uint8, column, row int) error {
	copy(pixels, m.Pix[row*m.Stride:][:m.Stride:m.Stride][4*column:4*column+len(pixels)])
	return nil
}

func (m memory) clamped(column, row int) [4]uint8 {
	return [4]uint8(m.Pix[m.PixOffset(max(0, min(column, m.Rect.Dx()-1)), max(0, min(row, m.Rect.Dy()-1))):])
}

func within(a, b [4]uint8, tolerance int) bool {
	for c := range a {
		if gap := int(a[c]) - int(b[c]); gap > tolerance || -gap > tolerance {
			return false
		}
	}
	return true
}

func TestAnImageThatFitsComesOutPixelForPixel(t *testing.T) {
	wide, square := noise(700, 300), noise(512, 512)
	for raster, world := range map[memory]assets.Info{
		wide:   picture.FlatWorld(wide, 0.3),
		square: {Size: 512 * 160, Data: assets.Rect{MaxX: 512 * 160, MaxZ: 512 * 160}},
	} {
		imagery := picture.Stretch(raster, world)
		for _, key := range packwrite.Zooms(1 << imagery.Zoom()).Keys(&assets.Info{Size: 1}) {
			_, x, y := key.Unpack()
			tile, err := imagery.Image(t.Context(), key)
			if outside := !image.Pt(256*x, 256*y).In(raster.Rect); outside != errors.Is(err, assets.ErrAbsent) {
				t.Fatalf("tile %v: got %v", key, err)
			}
			for i := 0; err == nil && i < 258*258; i++ {
				if column, row := i%258-1, i/258-1; *tile.Pixel(column, row) != raster.clamped(256*x+column, 256*y+row) {
					t.Fatalf("tile %v differs at %d,%d", key, column, row)
				}
			}
		}
	}
}

func TestACoarserPixelIsTheMeanOfThoseUnderItWeighedByAlpha(t *testing.T) {
	raster := noise(512, 512)
	root, err := picture.Stretch(raster, picture.FlatWorld(raster, 1)).Image(t.Context(), caches.RootKey)
	if err != nil {
		t.Fatal(err)
	}
	for i := range 256 * 256 {
		var sums [4]int
		for corner := range 4 {
			pixel := raster.clamped(2*(i%256)+corner%2, 2*(i/256)+corner/2)
			for c := range 3 {
				sums[c] += int(pixel[c]) * int(pixel[3])
			}
			sums[3] += int(pixel[3])
		}
		want := [4]uint8{uint8(sums[0] / sums[3]), uint8(sums[1] / sums[3]), uint8(sums[2] / sums[3]), uint8(sums[3] / 4)}
		if got := *root.Pixel(i%256, i/256); !within(got, want, 1) {
			t.Fatalf("pixel %d is %v, want %v", i, got, want)
		}
	}
}

func TestASweepGivesTheTilesThatAreMadeOneByOne(t *testing.T) {
	raster := noise(700, 300)
	for i := 3; i < len(raster.Pix); i += 4 {
		raster.Pix[i] |= 0x80
	}
	for _, rect := range []assets.Rect{{MaxX: 700, MaxZ: 300}, {MinX: 300, MinZ: 512, MaxX: 1000, MaxZ: 812}} {
		imagery := picture.Place(raster, assets.Info{Size: 1024}, rect)
		for key, swept := range packtest.Swept(t, imagery, packwrite.DownTo(3).Keys(&assets.Info{Size: 1})) {
			alone, err := imagery.Image(t.Context(), key)
			if (swept == nil) != errors.Is(err, assets.ErrAbsent) {
				t.Fatalf("tile %v alone gave %v", key, err)
			}
			for i := 0; err == nil && i < len(alone.Pixels); i += 4 {
				if got, want := [4]uint8(swept.Pixels[i:]), [4]uint8(alone.Pixels[i:]); !within(got, want, 1) {
					t.Fatalf("pixel %d of tile %v is %v, not %v", i/4, key, got, want)
				}
			}
		}
	}
}

func TestAnyImageStretchesOverAnyTerrainWithTrueGutters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raster := noise(rapid.IntRange(1, 400).Draw(t, "width"), rapid.IntRange(1, 400).Draw(t, "height"))
		world := assets.Info{Size: 512, Data: assets.Rect{MaxX: rapid.Float64Range(257, 512).Draw(t, "east"), MaxZ: rapid.Float64Range(40, 512).Draw(t, "south")}}
		imagery := picture.Stretch(raster, world)
		zoom := imagery.Zoom()
		load := func(key caches.TileKey) *assets.ImageTile {
			tile, err := imagery.Image(t.Context(), key)
			if err != nil {
				t.Fatal(err)
			}
			return tile
		}
		first := load(caches.PackTileKey(zoom, 0, 0))
		if pixels := world.Data.MaxZ * 256 / world.TileSize(zoom); pixels < 0.99*float64(raster.Rect.Dy()) {
			t.Fatalf("zoom %d has %v rows", zoom, pixels)
		}
		if *first.Pixel(-1, -1) != *first.Pixel(0, 0) || !within(*first.Pixel(0, 0), raster.clamped(0, 0), 60) {
			t.Fatalf("the corner is %v, want about %v", *first.Pixel(0, 0), raster.clamped(0, 0))
		}
		if zoom == 0 {
			return
		}
		east := load(caches.PackTileKey(zoom, 1, 0))
		for row := -1; row <= 256; row++ {
			if !within(*first.Pixel(256, row), *east.Pixel(0, row), 0) || !within(*first.Pixel(255, row), *east.Pixel(-1, row), 0) {
				t.Fatalf("the gutters differ in row %d", row)
			}
		}
	})
}

func TestEveryFormatGivesTheSameColoursAndContrast(t *testing.T) {
	dir, bounds := t.TempDir(), image.Rect(0, 0, 48, 16)
	colours := []color.NRGBA{{0, 0, 0, 255}, {255, 255, 255, 255}, {200, 60, 30, 255}}
	paint := func(canvas draw.Image) image.Image {
		for i, colour := range colours {
			draw.Draw(canvas, image.Rect(16*i, 0, 16*i+16, 16), image.NewUniform(colour), image.Point{}, draw.Src)
		}
		return canvas
	}
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, paint(image.NewRGBA(bounds)), &jpeg.Options{Quality: 95}); err != nil {
		t.Fatal(err)
	}
	for path, lastAlpha := range map[string]uint8{
		testinput.WritePNG(t, filepath.Join(dir, "8.png"), paint(image.NewRGBA(bounds))):                                                                  255,
		testinput.WritePNG(t, filepath.Join(dir, "16.png"), paint(image.NewRGBA64(bounds))):                                                               255,
		testinput.WritePNG(t, filepath.Join(dir, "palette.png"), paint(image.NewPaletted(bounds, append(color.Palette{colours[2]}, palette.WebSafe...)))): 255,
		testinput.Write(t, filepath.Join(dir, "photo.jpg"), photo.String()):                                                                               255,
		"testdata/lossless.webp":    255,
		"testdata/lossy.webp":       255,
		"testdata/lossy-alpha.webp": 102,
	} {
		raster, err := picture.Open(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		row := make([]uint8, 4*33)
		if err := raster.ReadRow(row, 8, 8); err != nil {
			t.Fatal(err)
		}
		for i, want := range [][4]uint8{{0, 0, 0, 255}, {255, 255, 255, 255}, {200, 60, 30, lastAlpha}} {
			if got := [4]uint8(row[64*i:]); !within(got, want, 3) {
				t.Errorf("%s: got %v, want %v", path, got, want)
			}
		}
	}
}
