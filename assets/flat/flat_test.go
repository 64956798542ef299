package flat_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/flat"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/internal/sweep"
	"github.com/overland-engine/overland/caches"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func speckle(x, y int) color.NRGBA {
	hash := uint32(x)*0x9e3779b1 ^ uint32(y)*0x85ebca77
	hash = (hash ^ hash>>15) * 0x2c1b3c6d
	return color.NRGBA{uint8(hash >> 24), uint8(hash >> 16), uint8(hash >> 8), uint8(hash>>4) | 1}
}

func painted(r image.Rectangle, colour flat.PixelFunc) *image.NRGBA {
	pixels := image.NewNRGBA(r)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			pixels.SetNRGBA(x, y, colour(x, y))
		}
	}
	return pixels
}

func chunksOf(width, height int, colour flat.PixelFunc) flat.Chunks {
	return flat.Chunks{Size: image.Pt(width, height), Load: func(_ context.Context, column, row int) (image.Image, error) {
		return painted(image.Rect(0, 0, width, height).Add(image.Pt(column*width, row*height)), colour), nil
	}}
}

func file(width, height int) *fstest.MapFile {
	var data bytes.Buffer
	if err := png.Encode(&data, painted(image.Rect(0, 0, width, height), speckle)); err != nil {
		panic(err)
	}
	return &fstest.MapFile{Data: data.Bytes()}
}

// under returns the world's pixels that one of a tile's stands for.
func under(world *assets.World, key caches.TileKey, column, row int) image.Rectangle {
	rect, side := world.TileRect(key), 1<<(world.ImageryZoom-key.Zoom())
	return image.Rect(0, 0, side, side).Add(image.Pt(int(rect.MinX)+column*side, int(rect.MinZ)+row*side))
}

func trueMean(r image.Rectangle) [4]uint8 {
	var total [4]float64
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			c := speckle(x, y)
			for i, value := range [4]uint8{c.R, c.G, c.B, 1} {
				total[i] += float64(value) * float64(c.A)
			}
		}
	}
	round := func(value float64) uint8 { return uint8(math.Round(value)) }
	return [4]uint8{round(total[0] / total[3]), round(total[1] / total[3]), round(total[2] / total[3]), round(total[3] / float64(r.Dx()*r.Dy()))}
}

func TestNearLevelsAreTheExactMeanOfTheSource(t *testing.T) {
	options := flat.Options{Bounds: image.Rect(-301, -77, 410, 333)}
	for name, c := range map[string]struct {
		world  *assets.World
		levels int
	}{
		"pixels":        {must(flat.FromPixels(speckle, options)), 2},
		"oblong chunks": {must(flat.FromChunks(chunksOf(101, 67, speckle), options)), 3},
		"large chunks":  {must(flat.FromChunks(chunksOf(512, 512, speckle), options)), 3},
	} {
		for zoom := c.world.ImageryZoom; zoom > c.world.ImageryZoom-c.levels; zoom-- {
			for _, key := range []caches.TileKey{c.world.TileAt(zoom, -300, -70), c.world.TileAt(zoom, 400, 330)} {
				tile := must(c.world.Imagery.Image(t.Context(), key))
				for i := range assets.ImageSide * assets.ImageSide {
					column, row := i%assets.ImageSide-1, i/assets.ImageSide-1
					if r := under(c.world, key, column, row).Intersect(options.Bounds); !r.Empty() && *tile.Pixel(column, row) != trueMean(r) {
						t.Fatalf("%s: pixel %d, %d of %v is %v, not %v", name, column, row, key, *tile.Pixel(column, row), trueMean(r))
					}
				}
			}
		}
	}
}

func TestEveryLevelOfAWorldWithNoEndTakesBoundedWorkAndHasTrueGutters(t *testing.T) {
	var calls atomic.Int64
	counted := func(x, y int) color.NRGBA {
		calls.Add(1)
		return speckle(x, y)
	}
	chunks := chunksOf(64, 64, counted)
	chunks.Samples = 8
	for most, world := range map[int64]*assets.World{
		4 * 258 * 258:     must(flat.FromPixels(counted, flat.Options{})),
		10 * 10 * 64 * 64: must(flat.FromChunks(chunks, flat.Options{})),
	} {
		for _, zoom := range []int{2, 9, 20, 21, world.ImageryZoom} {
			tileAt := func(east, south float64) *assets.ImageTile {
				calls.Store(0)
				key := world.TileAt(zoom, (east-1)*world.TileSize(zoom), (south-1)*world.TileSize(zoom))
				tile := must(world.Imagery.Image(t.Context(), key))
				if calls.Load() > most {
					t.Errorf("%v took %d pixels of the source", key, calls.Load())
				}
				return tile
			}
			own, west, north := tileAt(1, 1), tileAt(0, 1), tileAt(1, 0)
			for i := -1; i <= 256; i++ {
				if *own.Pixel(-1, i) != *west.Pixel(255, i) || *own.Pixel(0, i) != *west.Pixel(256, i) || *own.Pixel(i, -1) != *north.Pixel(i, 255) || own.Pixel(i, i)[3] == 0 {
					t.Fatalf("at zoom %d the gutters differ at %d, or the tile is empty", zoom, i)
				}
			}
		}
	}
}

func TestFarLevelsShowTheLandAndNotTheOutlinesOfATileMap(t *testing.T) {
	land := func(x, y int) color.NRGBA {
		switch {
		case x&15 == 0 || y&15 == 0:
			return color.NRGBA{A: 255}
		case x < 0:
			return color.NRGBA{R: 255, A: 255}
		}
		return color.NRGBA{B: 255, A: 255}
	}
	options := flat.Options{Bounds: image.Rect(-1<<16, -1<<16, 1<<16, 1<<16)}
	for _, world := range []*assets.World{must(flat.FromPixels(land, options)), must(flat.FromChunks(chunksOf(256, 256, land), options))} {
		root := must(world.Imagery.Image(t.Context(), caches.RootKey))
		var red, blue float64
		for row := range 256 {
			red, blue = red+float64(root.Pixel(127, row)[0])/256, blue+float64(root.Pixel(128, row)[2])/256
		}
		if want := 255.0 * 15 * 15 / 256; math.Abs(red-want) > 8 || math.Abs(blue-want) > 8 {
			t.Errorf("the west is %.0f red and the east %.0f blue, not %.0f", red, blue, want)
		}
	}
}

func TestAChunkSourcesAnswersReachTheEngineAndForgetAsksAgain(t *testing.T) {
	var answer func() (image.Image, error)
	world := must(flat.FromChunks(flat.Chunks{Size: image.Pt(8, 8), Load: func(context.Context, int, int) (image.Image, error) { return answer() }},
		flat.Options{Bounds: image.Rect(0, 0, 8, 8)}))
	ask := func(with func() (image.Image, error)) (*assets.ImageTile, error) {
		answer = with
		flat.Forget(world)
		return world.Imagery.Image(t.Context(), caches.RootKey)
	}
	if tile := must(ask(func() (image.Image, error) { return nil, assets.ErrAbsent })); tile.Pixel(0, 0)[3] != 0 {
		t.Error("an absent chunk is not transparent")
	}
	if tile := must(ask(func() (image.Image, error) { return image.NewGray(image.Rect(3, 3, 7, 7)), nil })); tile.Pixel(3, 3)[3] != 255 || tile.Pixel(4, 4)[3] != 0 {
		t.Error("a small chunk is not at the top left of its place")
	}
	later := &assets.TryAgainError{}
	if _, err := ask(func() (image.Image, error) { return nil, later }); !errors.Is(err, later) {
		t.Errorf("try again became %v", err)
	}
	for want, with := range map[string]func() (image.Image, error){
		"panicked: no":     func() (image.Image, error) { panic("no") },
		"neither":          func() (image.Image, error) { return nil, nil },
		"the image is 9×8": func() (image.Image, error) { return image.NewGray(image.Rect(0, 0, 9, 8)), nil },
	} {
		if _, err := ask(with); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("wanted %q, got %v", want, err)
		}
	}
}

func TestAGridOfFilesFarApartHasFewTilesAndStartsOnOne(t *testing.T) {
	files := fstest.MapFS{"m[1]/-0900/r-2.png": file(40, 30), "m[1]/800000/r5.png": file(17, 9), "m[1]/0/rough.png": {}}
	world := must(flat.FromFiles(files, "./m[1]/{x}/r{y}.png", flat.Options{PixelSize: 2}))
	if want := (assets.Rect{MinX: -72000, MinZ: -120, MaxX: 64000034, MaxZ: 318}); world.Data != want || world.StartX != -71960 {
		t.Errorf("the data is %v, not %v, and the start is at %v", world.Data, want, world.StartX)
	}
	lister, _ := world.Imagery.(bake.Lister)
	if keys := must(lister.Keys(t.Context())); len(keys) > 12*world.ImageryZoom {
		t.Errorf("it has %d tiles on %d levels", len(keys), world.ImageryZoom)
	}
	for key, swept := range packtest.Swept(t, world.Imagery.(sweep.Source[assets.ImageTile]), must(lister.Keys(t.Context()))) {
		if alone, err := world.Imagery.Image(t.Context(), key); (alone == nil) != (swept == nil) || err == nil && *alone != *swept {
			t.Errorf("tile %v differs when it is made alone: %v", key, err)
		}
	}
}

func TestABadGridIsOneLineThatNamesTheFile(t *testing.T) {
	good := file(8, 8)
	for want, files := range map[string]fstest.MapFS{
		"c/{x}_{y}.png: no file has such a name":            {"c/0-0.png": good},
		"c/1_0.png: c/01_0.png is also column 1":            {"c/01_0.png": good, "c/1_0.png": good},
		"c/1_0.png: the image is 7×8, but c/0_0.png is 8×8": {"c/0_0.png": good, "c/1_0.png": file(7, 8), "c/2_0.png": good},
		"c/0_1.png: the image is 8×9, but c/0_0.png is 8×8": {"c/0_0.png": good, "c/0_1.png": file(8, 9)},
		"c/0_0.png: the file is not a whole PNG":            {"c/0_0.png": {Data: []byte("text")}},
		"c/0_0.png: the image is 4097×1":                    {"c/0_0.png": file(4097, 1)},
		"c/-99999999_0.png: the file lies over":             {"c/-99999999_0.png": good},
		"c/0_99999999999999999999.png: the file lies over":  {"c/0_99999999999999999999.png": good},
		"c/0_0.png: png: invalid format: not enough pixel":  {"c/0_0.png": {Data: good.Data[:60]}},
	} {
		world, err := flat.FromFiles(files, "c/{x}_{y}.png", flat.Options{})
		if err == nil {
			_, err = world.Imagery.Image(t.Context(), caches.RootKey)
		}
		if text := fmt.Sprint(err); !strings.HasPrefix(text, want) || strings.Contains(text, "\n") {
			t.Errorf("wanted %q, got %v", want, err)
		}
	}
	if _, err := flat.Find(fstest.MapFS{}, "c/{x}.png"); !strings.Contains(fmt.Sprint(err), "{x} and {y} once each") {
		t.Errorf("half a pattern gave %v", err)
	}
}

func TestOptionsThatNoWorldCanHaveAreRefused(t *testing.T) {
	for _, options := range []flat.Options{{PixelSize: -1}, {PixelSize: math.NaN()}, {Bounds: image.Rect(5, 5, 5, 9)}, {Bounds: image.Rect(0, 0, flat.Reach+1, 1)}} {
		if _, err := flat.FromPixels(speckle, options); err == nil {
			t.Errorf("%+v was taken", options)
		}
	}
	if _, err := flat.FromChunks(flat.Chunks{}, flat.Options{}); err == nil {
		t.Error("chunks of no size were taken")
	}
}

func BenchmarkTile(b *testing.B) {
	options := flat.Options{Bounds: image.Rect(0, 0, 1<<17, 1<<17)}
	for name, world := range map[string]*assets.World{
		"pixels": must(flat.FromPixels(speckle, options)),
		"chunks": must(flat.FromChunks(chunksOf(256, 256, speckle), options)),
	} {
		for _, zoom := range []int{0, world.ImageryZoom} {
			b.Run(fmt.Sprint(name, "/zoom=", zoom), func(b *testing.B) {
				for b.Loop() {
					flat.Forget(world)
					must(world.Imagery.Image(b.Context(), world.TileAt(zoom, 5000, 5000)))
				}
			})
		}
	}
}
