package tiles_test

import (
	"bytes"
	"image/color"
	"math"
	"net/http"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

var (
	labelled = sync.OnceValue(func() tiletest.Files {
		return tiletest.Paint(256, tiletest.Labels(2), tiletest.Under(caches.RootKey, 0, 2)...)
	})
	// servedPlanet opens in the south-east, so that the north-west is first met while streaming.
	servedPlanet = tiles.Options{Content: tiles.Imagery, MaxZoom: new(2), Near: lonLatOf(key(2, 3, 3))}
)

func (v *view) expectLabels(world *assets.World) {
	v.t.Helper()
	for _, tile := range tiletest.Under(caches.RootKey, 2, 2) {
		for _, at := range [...]float64{0.01, 0.5, 0.99} {
			x, z := place(world, tile, at, at)
			want := tiletest.Labels(2)(onPlanet(world, x, z))
			if got, _ := v.shown(x, z); got != [3]uint8{want.R, want.G, want.B} {
				v.t.Fatalf("tile %v shows %v, want %v", tile, got, want)
			}
		}
	}
}

func TestABusyServerIsWaitedForAsItAsks(t *testing.T) {
	t.Parallel()
	var notBefore atomic.Pointer[time.Time]
	server := labelled().Serve(t, tiles.XYZ, func(w http.ResponseWriter, tile caches.TileKey, asked int) bool {
		switch {
		case tile != key(2, 0, 0):
			return false
		case asked == 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case asked == 2:
			notBefore.Store(new(time.Now().Add(time.Second)))
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case time.Now().Before(*notBefore.Load()):
			t.Error("it was asked again before Retry-After")
		}
		return asked <= 2
	})
	world := worldOf(t, remote(t, server, "", ""), servedPlanet)
	v := lookDown(t, world, 1000)
	v.expectSharp()
	v.expectLabels(world)
	if asked := server.Asked()[key(2, 0, 0)]; asked != 3 {
		t.Errorf("the tile was asked for %d times", asked)
	}
}

func TestASparseOceanIsAskedForOnceAndShowsTheAncestor(t *testing.T) {
	t.Parallel()
	ocean := map[caches.TileKey]int{key(2, 0, 0): 404, key(2, 1, 0): 204, key(2, 0, 1): 410, key(2, 2, 2): 404}
	server := labelled().Serve(t, tiles.XYZ, func(w http.ResponseWriter, tile caches.TileKey, _ int) bool {
		if ocean[tile] != 0 {
			w.WriteHeader(ocean[tile])
		}
		return ocean[tile] != 0
	})
	world := worldOf(t, remote(t, server, "", ""), tiles.Options{Content: tiles.Imagery, Near: servedPlanet.Near})
	v := lookDown(t, world, 1500)
	v.expectSharp()
	v.expectLabels(world)
	for tile := range ocean {
		if _, from := v.shown(place(world, tile, 0.5, 0.5)); from != tile.Parent() {
			t.Errorf("%v is drawn from %v", tile, from)
		}
	}
	for tile, asked := range server.Asked() {
		if asked != 1 {
			t.Errorf("%v was asked for %d times", tile, asked)
		}
	}
}

func TestABadAnswerIsReportedAndNeverCached(t *testing.T) {
	t.Parallel()
	bad := key(2, 0, 0)
	whole := labelled()[bad]
	for name, test := range map[string]struct {
		answer func(w http.ResponseWriter)
		says   string
	}{
		"a web page": {func(w http.ResponseWriter) { _, _ = w.Write([]byte("<!DOCTYPE html><p>Log in")) }, "web page"},
		"a dropped connection": {func(w http.ResponseWriter) {
			w.Header().Set("Content-Length", strconv.Itoa(len(whole)))
			_, _ = w.Write(whole[:len(whole)/2])
		}, "cut short"},
		"half of a file": {func(w http.ResponseWriter) { _, _ = w.Write(whole[:len(whole)/2]) }, "cut short"},
		"a spoilt file": {func(w http.ResponseWriter) {
			_, _ = w.Write(slices.Concat(whole[:100], bytes.Repeat([]byte{7}, 50), whole[150:]))
		}, ": "},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var mended atomic.Bool
			server := labelled().Serve(t, tiles.XYZ, func(w http.ResponseWriter, tile caches.TileKey, _ int) bool {
				if tile != bad || mended.Load() {
					return false
				}
				test.answer(w)
				return true
			})
			cache := t.TempDir()
			world := worldOf(t, remote(t, server, "", cache), servedPlanet)
			v := lookDown(t, world, 1000)
			v.until("reported", func() bool { return len(v.problems) > 0 })
			expectOneLine(t, v.problems[0], "/2/0/0", test.says)
			v.until("past the bad tile", func() bool { p := v.Progress(v.viewer); return p.Wanted-p.Done <= 1 && v.Stats().Loading == 0 })
			if _, from := v.shown(place(world, key(2, 1, 1), 0.5, 0.5)); from != key(2, 1, 1) || len(v.problems) != 1 {
				t.Errorf("its neighbour is drawn from %v, and the problems are %v", from, v.problems)
			}
			v.Close()

			mended.Store(true)
			world = worldOf(t, remote(t, server, "", cache), servedPlanet)
			lookDown(t, world, 1000).expectSharp()
			if asked := server.Asked()[key(2, 1, 1)]; asked != 1 {
				t.Errorf("a good tile was fetched %d times", asked)
			}
		})
	}
}

func TestEitherSchemeAndEitherTileSizeDrawTheSamePicture(t *testing.T) {
	t.Parallel()
	large := tiletest.Paint(512, tiletest.Labels(2), tiletest.Under(caches.RootKey, 0, 1)...)
	var first *assets.World
	for _, files := range []tiletest.Files{labelled(), large} {
		for _, scheme := range []tiles.Scheme{tiles.XYZ, tiles.TMS} {
			world := worldOf(t, remote(t, files.Serve(t, scheme, nil), scheme, ""), imagery)
			v := lookDown(t, world, 1000)
			v.expectSharp()
			v.expectLabels(world)
			if first == nil {
				first = world
			}
			for _, node := range tiletest.Under(caches.RootKey, 0, 2) {
				if *must(world.Imagery.Image(t.Context(), node)) != *must(first.Imagery.Image(t.Context(), node)) {
					t.Errorf("%v differs with %d tiles as %s", node, len(files), scheme)
				}
			}
		}
	}
}

func TestACarryBetweenChannelsMakesNoPits(t *testing.T) {
	t.Parallel()
	// At 3,107.2 m red goes from 1 to 2, and green and blue from 255 to 0.
	slope := func(x, y float64) float64 { return 3100 + 8*(x*1024-544) + 8*(y*1024-358) }
	files := tiletest.Paint(256, tiletest.TerrainRGB(slope), tiletest.Under(valley, 11, 11)...)
	world := worldOf(t, remote(t, files.Serve(t, tiles.XYZ, nil), "", ""), tiles.Options{Content: tiles.Elevation, MaxZoom: new(11), Near: lonLatOf(valley)})
	for node, tile := range nodes(world) {
		rect := world.TileRect(node)
		for row := range assets.TileCells + 1 {
			for column := range assets.TileCells + 1 {
				want := slope(onPlanet(world, rect.MinX+rect.Width()*float64(column)/256, rect.MinZ+rect.Depth()*float64(row)/256))
				if got := tile.At(column, row); !(math.Abs(float64(got)-want) < 0.12) {
					t.Fatalf("%v has %g m at %d, %d; want %g", node, got, column, row, want)
				}
			}
		}
	}
	expectGround(t, world, slope, 0.2, tiletest.Under(valley, 12, 12)...)
}

// expectGround compares the engine's ground with the truth, near the corners of tiles.
func expectGround(t *testing.T, world *assets.World, truth func(x, y float64) float64, within float64, over ...caches.TileKey) {
	t.Helper()
	v := lookDown(t, world, 1000)
	v.expectSharp()
	for _, tile := range over {
		for _, at := range [...][2]float64{{0.001, 0.001}, {0.999, 0.001}, {0.001, 0.999}, {0.999, 0.999}} {
			x, z := place(world, tile, at[0], at[1])
			if got, want := v.Ground(x, z), truth(onPlanet(world, x, z)); !(math.Abs(got.Height-want) <= within) {
				t.Errorf("the ground at %v of %v is %+v, want %g m", at, tile, got, want)
			}
		}
	}
}

func TestNodataAndAMissingTileMakeNoPillars(t *testing.T) {
	t.Parallel()
	hills, quarters := tiletest.Hills(10), valley.Children()
	for name, gap := range map[string]color.NRGBA{"transparent": {}, "black": {A: 255}, "white": {255, 255, 255, 255}} {
		paint := func(x, y float64) color.NRGBA {
			if math.Hypot(x*1024-544.25, y*1024-358.25) < 0.1 {
				return gap
			}
			return tiletest.Terrarium(hills)(x, y)
		}
		for _, present := range [][]caches.TileKey{quarters[:3], append(quarters[:3:3], valley)} {
			t.Run(name+" in "+strconv.Itoa(len(present)), func(t *testing.T) {
				server := tiletest.Paint(256, paint, present...).Serve(t, tiles.XYZ, nil)
				world := worldOf(t, remote(t, server, "", ""), tiles.Options{Content: tiles.Elevation, MaxZoom: new(11), Near: lonLatOf(quarters[0])})
				for node, tile := range nodes(world) {
					if i := slices.IndexFunc(tile.Samples[:], func(h float32) bool { return h < 199 || h > 1801 }); i >= 0 {
						t.Fatalf("%v reaches %g m", node, tile.Samples[i])
					}
				}
				hasGround := func(tile caches.TileKey) bool {
					x, z := place(world, tile, 0.5, 0.5)
					_, found, err := world.HeightAt(t.Context(), x, z)
					return must(found, err)
				}
				if hasGround(quarters[0]) || !hasGround(quarters[1]) || hasGround(quarters[3]) != (len(present) == 4) {
					t.Error("there is ground in a gap, or none beside it")
				}
				expectGround(t, world, hills, 8, quarters[:3]...)
			})
		}
	}
}

func TestLossyWebPHasTheContrastOfPNG(t *testing.T) {
	t.Parallel()
	// The file is black on the left and white on the right.
	halves := func(x, _ float64) color.NRGBA {
		grey := uint8(255 * math.Round(x))
		return color.NRGBA{grey, grey, grey, 255}
	}
	for name, files := range map[string]tiletest.Files{
		"PNG":  tiletest.Paint(256, halves, caches.RootKey),
		"WebP": {caches.RootKey: must(os.ReadFile("testdata/halves.webp"))},
	} {
		world := worldOf(t, remote(t, files.Serve(t, tiles.XYZ, nil), "", ""), imagery)
		v := lookDown(t, world, 256)
		v.expectSharp()
		black, _ := v.shown(place(world, caches.RootKey, 0.25, 0.5))
		white, _ := v.shown(place(world, caches.RootKey, 0.75, 0.5))
		if slices.Max(black[:]) > 2 || slices.Min(white[:]) < 253 {
			t.Errorf("%s shows %v and %v", name, black, white)
		}
	}
}
