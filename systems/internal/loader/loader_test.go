package loader_test

import (
	"context"
	"errors"
	"math"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems/internal/loader"
)

func tileOf(t testing.TB, l *loader.Loader, key caches.TileKey) *assets.ImageTile {
	t.Helper()
	tile, err := l.Tile(context.Background(), key)
	if err != nil {
		t.Fatal(err)
	}
	return tile
}

func TestCoarseImageryIsMagnifiedInPlace(t *testing.T) {
	source := testworld.New(256, 3, 0, 0, func(_, _ float64) float64 { return 0 })
	source.Colour = func(_ caches.TileKey, x, z float64) [4]uint8 {
		return [4]uint8{uint8(int(x) % 32 * 8), uint8(int(z) % 32 * 8), 9, 255}
	}
	tile := tileOf(t, loader.New(source.World(), 4), caches.PackTileKey(3, 2, 5))
	for pixel := 4; pixel < 252; pixel++ {
		// Eight pixels of the tile to each of the image's, whose centres hold multiples of 8.
		want := float64(pixel) - 3.5
		if got := tile.Pixel(pixel, pixel); math.Abs(float64(got[0])-want) > 1 || got[1] != got[0] || got[2] != 9 {
			t.Fatalf("pixel %d is %v, want %g", pixel, got, want)
		}
	}
}

// same allows light to differ by a tenth of a shadow, since shadows are extrapolated into a gutter.
func same(a, b *[4]uint8) bool {
	return [3]uint8(a[:3]) == [3]uint8(b[:3]) && math.Abs(float64(a[3])-float64(b[3])) <= 12
}

func TestAMountainShadesTheTilesAwayFromTheSun(t *testing.T) {
	// A wall 200 m high, just west of a border of every level, casts a shadow 304 m eastwards.
	source := testworld.New(4096, 4, 0, 200, func(x, _ float64) float64 {
		if x > 2000 && x <= 2040 {
			return 200
		}
		return 0
	})
	l := loader.New(source.World(), 4)
	for zoom := 2; zoom <= 4; zoom++ {
		for x, sunny := range map[float64]bool{1950: true, 2100: false, 2300: false, 2390: true} {
			key := source.TileAt(zoom, x, 2040)
			column, row := source.CellPosition(key, x, 2040)
			if light := float64(tileOf(t, l, key).Pixel(int(column), int(row))[3]) / 255 * assets.MaxDaylight; sunny != (light > 0.98) || !sunny && light > 0.65 {
				t.Errorf("at zoom %d, x = %g has daylight %g", zoom, x, light)
			}
		}
	}
}

func TestNeighbouringTilesAgreeInTheirGutters(t *testing.T) {
	for name, imageryZoom := range map[string]int{"coarser imagery": 1, "finer imagery": 5, "no imagery": -1} {
		source := testworld.New(1024, 2, -30, 30, func(x, z float64) float64 { return 30 * math.Sin(x/13) * math.Sin(z/17) })
		if imageryZoom >= 0 {
			source.ImageryZoom = imageryZoom
			source.Colour = func(_ caches.TileKey, x, z float64) [4]uint8 {
				return [4]uint8{uint8(int(x * 9)), uint8(int(z * 7)), 0, 255}
			}
		}
		l := loader.New(source.World(), 4)
		zoom := l.TileZoom()
		middle := 1 << (zoom - 1)
		west, east := tileOf(t, l, caches.PackTileKey(zoom, middle-1, 1)), tileOf(t, l, caches.PackTileKey(zoom, middle, 1))
		for row := range assets.TileCells {
			if !same(west.Pixel(256, row), east.Pixel(0, row)) || !same(west.Pixel(255, row), east.Pixel(-1, row)) {
				t.Fatalf("with %s, row %d has %v %v and %v %v", name, row, west.Pixel(255, row), west.Pixel(256, row), east.Pixel(-1, row), east.Pixel(0, row))
			}
		}
	}
}

func TestBareTerrainShowsThroughAndIsColouredByHeightAndSlope(t *testing.T) {
	source := testworld.New(2560, 0, 0, 3000, func(x, _ float64) float64 { return max(0, min(3*(x-1000), 3000)) })
	source.Colour = func(_ caches.TileKey, _, z float64) [4]uint8 {
		return [4]uint8{1, 2, 3, uint8(255 * min(1, int(z/1280)))}
	}
	tile := tileOf(t, loader.New(source.World(), 4), caches.RootKey)
	low, cliff, high, covered := tile.Pixel(10, 10), tile.Pixel(150, 10), tile.Pixel(250, 10), tile.Pixel(10, 200)
	if low[1] < low[0]+20 || cliff[1] > cliff[0] || high[2] < 230 || [3]uint8(covered[:3]) != [3]uint8{1, 2, 3} {
		t.Errorf("lowland is %v, a cliff %v, a summit %v, and imagery %v", low, cliff, high, covered)
	}
	if light := float64(low[3]) / 255 * assets.MaxDaylight; math.Abs(light-1) > 0.01 {
		t.Errorf("level ground has daylight %g, want 1", light)
	}
}

func TestLoadsShareOneReadAndOutliveTheOneThatBeganIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source, answer := testworld.Level(256), make(chan struct{})
		source.Fault = func(ctx context.Context, _ components.Subject) error {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-answer:
				return nil
			}
		}
		l := loader.New(source.World(), 4)
		first, cancel := context.WithCancel(t.Context())
		var loads sync.WaitGroup
		for i, key := range caches.RootKey.Children() {
			ctx := t.Context()
			if i == 0 {
				ctx = first
			}
			loads.Go(func() {
				if _, err := l.Chunk(ctx, key); (i == 0) != errors.Is(err, context.Canceled) || i > 0 && err != nil {
					t.Errorf("load %d gave %v", i, err)
				}
			})
			synctest.Wait()
		}
		cancel()
		synctest.Wait()
		close(answer)
		loads.Wait()
		if asked := source.Asked(components.Subject{Kind: components.KindChunk, Key: caches.RootKey}); asked != 1 {
			t.Errorf("the source was asked %d times, not once", asked)
		}
	})
}

func TestAReadThatInvalidationOvertakesIsNotCached(t *testing.T) {
	for _, firstResponse := range []error{nil, assets.ErrAbsent} {
		synctest.Test(t, func(t *testing.T) {
			source, release := testworld.Level(256), make(chan struct{})
			source.Fault = func(context.Context, components.Subject) error {
				<-release
				return firstResponse
			}
			l := loader.New(source.World(), 4)
			var load sync.WaitGroup
			load.Go(func() {
				if _, err := l.Chunk(t.Context(), caches.RootKey); !errors.Is(err, firstResponse) {
					t.Errorf("first load: error = %v, expected %v", err, firstResponse)
				}
			})
			synctest.Wait()
			l.Invalidate(source.Extent())
			close(release)
			load.Wait()

			source.Fault = nil
			_, err := l.Chunk(t.Context(), caches.RootKey)
			if readCount := source.Asked(components.Subject{Kind: components.KindChunk, Key: caches.RootKey}); err != nil || readCount != 2 {
				t.Errorf("second load: error = %v and read count = %d, expected nil and 2", err, readCount)
			}
		})
	}
}

type fixedTiles struct{ heights *assets.HeightTile }

func (f fixedTiles) Heights(context.Context, caches.TileKey) (*assets.HeightTile, error) {
	return f.heights, nil
}

func BenchmarkTile(b *testing.B) {
	world := testworld.Hills().World()
	heights, err := world.Terrain.Heights(b.Context(), caches.RootKey)
	if err != nil {
		b.Fatal(err)
	}
	world.Terrain = fixedTiles{heights}
	l := loader.New(world, 4)
	for b.Loop() {
		tileOf(b, l, caches.RootKey)
	}
}
