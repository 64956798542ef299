package tiles_test

import (
	"context"
	"errors"
	"image/color"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

// only paints within one tile, and pads the rest as a tiler does.
func only(tile caches.TileKey, inside tiletest.Painter, padding color.NRGBA) tiletest.Painter {
	return func(x, y float64) color.NRGBA {
		if (&assets.Info{Size: 1}).TileAt(tile.Zoom(), x, y) == tile {
			return inside(x, y)
		}
		return padding
	}
}

func paddedValley() tiletest.Files {
	seaLevel := color.NRGBA{128, 0, 0, 255}
	return tiletest.Paint(256, only(valley, tiletest.Terrarium(tiletest.Hills(10)), seaLevel), append(tiletest.Above(valley), tiletest.Under(valley, 10, 11)...)...)
}

func TestTheWorldIsTheDataAndNotItsPadding(t *testing.T) {
	t.Parallel()
	files := paddedValley()
	for name, store := range map[string]tiles.Store{"listed": files.Store(), "searched": remote(t, files.Serve(t, tiles.XYZ, nil), "", "")} {
		t.Run(name, func(t *testing.T) {
			world := worldOf(t, store, tiles.Options{})
			expectData(t, world, valley, valley)
			if x, z := place(world, valley, 0.5, 0.5); math.Hypot(world.StartX-x, world.StartZ-z) > 1 {
				t.Errorf("it starts at %g, %g, want %g, %g", world.StartX, world.StartZ, x, z)
			}
			if want := equator / 1024 * math.Cos(lonLatOf(valley).Lat*math.Pi/180); math.Abs(world.Extent().Width()-want) > 0.01 {
				t.Errorf("it is %g m wide, want %g", world.Extent().Width(), want)
			}
		})
	}
}

func TestAServersPaddingIsTrimmedByItsPixels(t *testing.T) {
	t.Parallel()
	// The ground is 4×2 tiles of zoom 12, astride 3×2 of zoom 11.
	var keys []caches.TileKey
	for i := range 8 {
		tile := key(12, 2177+i%4, 1433+i/4)
		keys = append(append(keys, tile), tiletest.Above(tile)...)
	}
	slices.Sort(keys)
	files := tiletest.Paint(256, func(x, y float64) color.NRGBA {
		if x, y := x*4096-2177, y*4096-1433; x < 0 || x > 4 || y < 0 || y > 2 {
			return color.NRGBA{}
		}
		return tiletest.Labels(12)(x, y)
	}, slices.Compact(keys)...)
	world := worldOf(t, remote(t, files.Serve(t, tiles.XYZ, nil), "", ""), imagery)
	if tile, data := equator/4096*world.Geo.ScaleX, world.Extent(); math.Abs(data.Width()/tile-4.1) > 0.1 || math.Abs(data.Depth()/tile-2.1) > 0.1 {
		t.Errorf("the data is %g by %g tiles", data.Width()/tile, data.Depth()/tile)
	}
}

func TestCoarseGroundBeyondTheDeepTilesIsKept(t *testing.T) {
	t.Parallel()
	deep := key(2, 2, 1)
	world := worldOf(t, tiletest.Paint(256, tiletest.Labels(3), append(tiletest.Above(deep), deep)...).Store(), imagery)
	expectData(t, world, caches.RootKey, caches.RootKey)
	if world.TileAt(2, world.StartX, world.StartZ) != deep {
		t.Errorf("it starts at %g, %g", world.StartX, world.StartZ)
	}
}

func TestAnExtractOfALargerMapIsItsDeepTiles(t *testing.T) {
	t.Parallel()
	world := worldOf(t, tiletest.Paint(256, tiletest.Labels(3), append(tiletest.Above(valley), valley)...).Store(), imagery)
	expectData(t, world, valley, valley)
}

func TestATownOnTheMeridianAndTheEquatorHasASmallRoot(t *testing.T) {
	t.Parallel()
	corners := []caches.TileKey{key(14, 8191, 8191), key(14, 8192, 8191), key(14, 8191, 8192), key(14, 8192, 8192)}
	world := worldOf(t, tiletest.Paint(256, tiletest.Labels(14), corners...).Store(), imagery)
	expectData(t, world, corners[0], corners[3])
	expectRootShows(t, world, tiletest.Labels(14), corners)
}

func expectRootShows(t *testing.T, world *assets.World, paint tiletest.Painter, over []caches.TileKey) {
	t.Helper()
	root := must(world.Imagery.Image(t.Context(), caches.RootKey))
	for _, tile := range over {
		x, z := place(world, tile, 0.5, 0.5)
		column, row := world.CellPosition(caches.RootKey, x, z)
		if got, want := *root.Pixel(int(column), int(row)), paint(onPlanet(world, x, z)); got != [4]uint8{want.R, want.G, want.B, want.A} {
			t.Fatalf("the root has %v over %v, want %v", got, tile, want)
		}
	}
}

func TestMissingAncestorsAreMade(t *testing.T) {
	t.Parallel()
	var keys []caches.TileKey
	for i := range 15 {
		keys = append(keys, key(13, 4351+i%5, 2866+i/5))
	}
	for _, side := range []int{256, 512} {
		files := tiletest.Paint(side, tiletest.Labels(13), keys...)
		for _, store := range []tiles.Store{files.Store(), remote(t, files.Serve(t, tiles.XYZ, nil), "", "")} {
			world := worldOf(t, store, tiles.Options{Near: lonLatOf(keys[0])})
			expectData(t, world, keys[0], keys[14])
			expectRootShows(t, world, tiletest.Labels(13), keys)
		}
	}
}

func TestAHugeTopZoomIsSketchedFromAFewTiles(t *testing.T) {
	t.Parallel()
	paint := func(_, _ float64) color.NRGBA { return color.NRGBA{10, 120, 30, 255} }
	files, tile := tiletest.Files{}, tiletest.Paint(256, paint, valley)[valley]
	keys := tiletest.Under(valley, 16, 16)
	for _, key := range keys[:len(keys)-1] {
		files[key] = tile
	}
	store := files.Store()
	pyramid := openPyramid(t, store, imagery)
	world := layered(t, tiles.Layers{Imagery: pyramid})
	expectRootShows(t, world, paint, keys[:len(keys)-1])
	expectRootShows(t, world, func(_, _ float64) color.NRGBA { return color.NRGBA{} }, keys[len(keys)-1:])
	if reads := store.Reads.Load(); reads > 80 || len(pyramid.Notes) != 1 {
		t.Errorf("it read %d of %d tiles, and noted %q", reads, len(files), pyramid.Notes)
	}
}

// endless has every tile of the planet down to zoom 18.
type endless struct{ *tiletest.Store }

func (e endless) Tile(ctx context.Context, _ caches.TileKey) ([]byte, error) {
	return e.Store.Tile(ctx, caches.RootKey)
}

func (endless) List(_ context.Context, zoom, limit int) (keys []caches.TileKey, err error) {
	for i := 0; zoom <= 18 && i < min(limit, 1<<(2*zoom)); i++ {
		keys = append(keys, key(zoom, i%(1<<zoom), i>>zoom))
	}
	return keys, nil
}

func TestAWholePlanetOpensFromAFewTiles(t *testing.T) {
	t.Parallel()
	store := endless{tiletest.Paint(256, tiletest.Labels(1), caches.RootKey).Store()}
	world := worldOf(t, store, imagery)
	expectData(t, world, caches.RootKey, caches.RootKey)
	if world.ImageryZoom != 18 || world.StartX != 0 || world.StartZ != 0 || store.Reads.Load() > 8 {
		t.Errorf("got %+v after %d reads", world.Info, store.Reads.Load())
	}
	if got := *must(world.Imagery.Image(t.Context(), key(18, 1<<18-1, 0))).Pixel(256, -1); got != [4]uint8{48, 20, 99, 255} {
		t.Errorf("the gutter at the corner of the planet is %v", got)
	}
}

func TestLayersMayDifferInExtentAndDepth(t *testing.T) {
	t.Parallel()
	town := key(13, 4353, 2865)
	terrain := func() *tiles.Pyramid { return openPyramid(t, paddedValley().Store(), elevation) }
	t.Run("a small deep picture", func(t *testing.T) {
		world := layered(t, tiles.Layers{Terrain: terrain(), Imagery: openPyramid(t, tiletest.Paint(256, tiletest.Labels(13), town).Store(), imagery)})
		expectData(t, world, valley, valley)
		expectRootShows(t, world, only(town, tiletest.Labels(13), color.NRGBA{}), tiletest.Under(valley, 13, 13))
		if x, z := place(world, town, 0.5, 0.5); math.Hypot(world.StartX-x, world.StartZ-z) > 1 || world.ImageryZoom != 3 {
			t.Errorf("got %+v", world.Info)
		}
	})
	t.Run("a coarse planet", func(t *testing.T) {
		world := layered(t, tiles.Layers{Terrain: terrain(), Imagery: openPyramid(t, labelled().Store(), imagery)})
		expectData(t, world, valley, valley)
		expectRootShows(t, world, tiletest.Labels(2), tiletest.Under(valley, 11, 11))
	})
	t.Run("somewhere else", func(t *testing.T) {
		_, err := tiles.World(t.Context(), tiles.Layers{Terrain: terrain(), Imagery: openPyramid(t, tiletest.Paint(256, tiletest.Labels(5), key(5, 3, 3)).Store(), imagery)})
		expectOneLine(t, err, "memory", "none is over the terrain")
	})
}

func TestTilesDrapeOverAWorldInDegrees(t *testing.T) {
	t.Parallel()
	pyramid := openPyramid(t, tiletest.Paint(256, tiletest.Labels(12), tiletest.Under(valley, 11, 12)...).Store(), imagery)
	world := &assets.World{Size: 50_000, Geo: assets.Georeference{EPSG: assets.EPSGDegrees, Easting: 11.2, Northing: 47.6, ScaleX: 75_000, ScaleZ: 111_000}}
	if err := pyramid.Drape(world); err != nil {
		t.Fatal(err)
	}
	for _, tile := range tiletest.Under(valley, 12, 12) {
		_, column, row := tile.Unpack()
		x, z, _ := world.Geo.FromLonLat(lonLatOf(tile).Lon, lonLatOf(tile).Lat)
		if got := colourAt(world, x, z); got != [4]uint8{uint8(20 + 28*(column%8)), uint8(20 + 28*(row%8)), 99, 255} {
			t.Errorf("%v is %v", tile, got)
		}
	}
	world.Geo.EPSG = 32632
	expectOneLine(t, pyramid.Drape(world), "memory", "another projection")
	world.Geo = assets.Georeference{}
	expectOneLine(t, pyramid.Drape(world), "memory", "no coordinates")
}

func TestBoundsAndMaxZoomCutAPyramid(t *testing.T) {
	t.Parallel()
	server := labelled().Serve(t, tiles.XYZ, nil)
	options := tiles.Options{MaxZoom: new(1), Bounds: tiles.Bounds{West: 0, South: 0, East: 180, North: 90}}
	for _, store := range []tiles.Store{labelled().Store(), remote(t, server, "", "")} {
		world := worldOf(t, store, options)
		expectData(t, world, key(1, 1, 0), key(1, 1, 0))
		lookDown(t, world, 1000).expectSharp()
	}
	if asked := slices.Sorted(maps.Keys(server.Asked())); !slices.Equal(asked, []caches.TileKey{caches.RootKey, key(1, 1, 0)}) {
		t.Errorf("it asked for %v", asked)
	}
}

func TestAServerMayRefuseZoomsThatItLacks(t *testing.T) {
	t.Parallel()
	server := labelled().Serve(t, tiles.XYZ, func(w http.ResponseWriter, tile caches.TileKey, _ int) bool {
		if tile.Zoom() > 2 {
			w.WriteHeader(http.StatusBadRequest)
		}
		return tile.Zoom() > 2
	})
	pyramid := openPyramid(t, remote(t, server, "", ""), imagery)
	lookDown(t, layered(t, tiles.Layers{Imagery: pyramid}), 4000).expectSharp()
	if len(pyramid.Notes) != 1 || !strings.Contains(pyramid.Notes[0], "400") {
		t.Errorf("it noted %q", pyramid.Notes)
	}
}

func TestATileOfAnotherSizeIsStretched(t *testing.T) {
	t.Parallel()
	files, sea := maps.Clone(labelled()), key(2, 0, 0)
	maps.Copy(files, tiletest.Paint(1, func(_, _ float64) color.NRGBA { return color.NRGBA{0, 0, 200, 255} }, sea))
	world := worldOf(t, files.Store(), imagery)
	x, z := place(world, sea, 0.9, 0.9)
	if got := colourAt(world, x, z); got != [4]uint8{0, 0, 200, 255} {
		t.Errorf("got %v", got)
	}
}

func TestEveryNodeThatExistsIsListed(t *testing.T) {
	t.Parallel()
	files := tiletest.Paint(256, tiletest.Terrarium(rough), key(11, 1088, 716), key(11, 1089, 717), key(12, 2176, 1432))
	world := worldOf(t, files.Store(), elevation)
	pyramid := world.Terrain.(interface {
		KeysTo(ctx context.Context, zoom, limit int) ([]caches.TileKey, int, error)
	})
	keys, _, err := pyramid.KeysTo(t.Context(), tiles.MaxZoom, 100)
	if want := slices.Sorted(maps.Keys(nodes(world))); err != nil || !slices.Equal(keys, want) {
		t.Errorf("got %v and %v, want %v", keys, err, want)
	}
	if keys, fits, _ := pyramid.KeysTo(t.Context(), tiles.MaxZoom, len(keys)-1); keys != nil || fits != 11 {
		t.Errorf("over the limit it gave %v, and zoom %d", keys, fits)
	}
	if _, err := world.Terrain.Heights(t.Context(), key(1, 1, 0)); !errors.Is(err, assets.ErrAbsent) {
		t.Errorf("a node with no tile gave %v", err)
	}
}
