package tiles_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/assets/tiles/template"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/testinput"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

func TestMain(m *testing.M) {
	testinput.SeedProperties()
	m.Run()
}

var (
	key = caches.PackTileKey
	// valley is a tile in the Alps.
	valley = key(10, 544, 358)

	elevation = tiles.Options{Content: tiles.Elevation}
	imagery   = tiles.Options{Content: tiles.Imagery}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openPyramid(tb testing.TB, store tiles.Store, options tiles.Options) *tiles.Pyramid {
	tb.Helper()
	pyramid, err := tiles.Open(tb.Context(), store, options)
	if err != nil {
		tb.Fatal(err)
	}
	return pyramid
}

func layered(tb testing.TB, layers tiles.Layers) *assets.World {
	tb.Helper()
	world, err := tiles.World(tb.Context(), layers)
	if err == nil {
		err = world.Validate()
	}
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = world.Close() })
	return world
}

func worldOf(tb testing.TB, store tiles.Store, options tiles.Options) *assets.World {
	tb.Helper()
	pyramid := openPyramid(tb, store, options)
	if pyramid.Content() == tiles.Elevation {
		return layered(tb, tiles.Layers{Terrain: pyramid})
	}
	return layered(tb, tiles.Layers{Imagery: pyramid})
}

func remote(tb testing.TB, server *tiletest.Server, scheme tiles.Scheme, cacheDir string) tiles.Store {
	client := web.NewClient(web.Options{CacheDir: cacheDir})
	tb.Cleanup(client.Close)
	return must(template.Open(client, server.Template, scheme))
}

const equator = 2 * math.Pi * assets.EarthRadius

// place returns where a share of a tile's width and height is in a world.
func place(world *assets.World, tile caches.TileKey, across, down float64) (x, z float64) {
	zoom, column, row := tile.Unpack()
	side := equator / float64(int(1)<<zoom)
	return world.Geo.FromCoordinates((float64(column)+across)*side-equator/2, equator/2-(float64(row)+down)*side)
}

func onPlanet(world *assets.World, x, z float64) (float64, float64) {
	return 0.5 + x/world.Geo.ScaleX/equator, 0.5 + z/world.Geo.ScaleZ/equator
}

func lonLatOf(tile caches.TileKey) *tiles.LonLat {
	zoom, column, row := tile.Unpack()
	x, y := math.Ldexp(float64(column)+0.5, -zoom), math.Ldexp(float64(row)+0.5, -zoom)
	return &tiles.LonLat{Lon: 360*x - 180, Lat: math.Atan(math.Sinh(math.Pi*(1-2*y))) * 180 / math.Pi}
}

func expectData(t *testing.T, world *assets.World, northWest, southEast caches.TileKey) {
	t.Helper()
	var want assets.Rect
	want.MinX, want.MinZ = place(world, northWest, 0, 0)
	want.MaxX, want.MaxZ = place(world, southEast, 1, 1)
	got := world.Extent()
	if gap := math.Abs(got.MinX-want.MinX) + math.Abs(got.MinZ-want.MinZ) + math.Abs(got.MaxX-want.MaxX) + math.Abs(got.MaxZ-want.MaxZ); gap > want.Width()/1000 {
		t.Errorf("the data is %+v, want %+v", got, want)
	}
	if side := max(got.Width(), got.Depth()); world.Size > 4*side || !got.Contains(world.StartX, world.StartZ) {
		t.Errorf("the root is %g m and the start is %g, %g, for data %+v", world.Size, world.StartX, world.StartZ, got)
	}
}

// expectOneLine fails unless there is an error of one line with all these parts, and no key.
func expectOneLine(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil || strings.Contains(err.Error(), "\n") || strings.Contains(err.Error(), "secret") {
		t.Fatalf("got %v, want one line with %q", err, parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q lacks %q", err, part)
		}
	}
}

// colourAt reads the deepest image that exists at a point.
func colourAt(world *assets.World, x, z float64) [4]uint8 {
	for node := world.TileAt(world.ImageryZoom, x, z); ; node = node.Parent() {
		tile, err := world.Imagery.Image(context.Background(), node)
		if !errors.Is(err, assets.ErrAbsent) || node == 0 {
			column, row := world.CellPosition(node, x, z)
			return *must(tile, err).Pixel(int(column), int(row))
		}
	}
}

// nodes visits every height tile that exists.
func nodes(world *assets.World) map[caches.TileKey]*assets.HeightTile {
	found := map[caches.TileKey]*assets.HeightTile{}
	for _, node := range tiletest.Under(caches.RootKey, 0, world.TerrainZoom) {
		if tile, err := world.Terrain.Heights(context.Background(), node); !errors.Is(err, assets.ErrAbsent) {
			found[node] = must(tile, err)
		}
	}
	return found
}

func isNaN(height float32) bool { return math.IsNaN(float64(height)) }
