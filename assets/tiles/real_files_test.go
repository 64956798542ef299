package tiles_test

import (
	"math"
	"os"
	"testing"
	"testing/synctest"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/assets/tiles/folder"
	"github.com/overland-engine/overland/assets/tiles/mbtiles"
	"github.com/overland-engine/overland/assets/tiles/pmtiles"
	"github.com/overland-engine/overland/internal/testing/tooltest"
)

const (
	innsbruck = "elevation/innsbruck-terrain-rgb"
	geography = "tiles/mbtiles-geography-class/"
)

func realFolder(tb testing.TB, name string) *folder.Store {
	return must(folder.Open(os.DirFS(tooltest.RealData(tb, name)), name, ""))
}

func expectHeight(t *testing.T, world *assets.World, x, z, want, within float64) {
	t.Helper()
	if got, found, err := world.HeightAt(t.Context(), x, z); err != nil || !found || math.Abs(got-want) > within {
		t.Errorf("got %g m, %v and %v; want %g m", got, found, err, want)
	}
}

func expectCount(t *testing.T, store tiles.Catalogue, first, last, want int) {
	t.Helper()
	count := 0
	for zoom := range tiles.MaxZoom {
		keys := must(store.List(t.Context(), zoom, 1000))
		if len(keys) > 0 != (zoom >= first && zoom <= last) {
			t.Errorf("zoom %d has %d tiles", zoom, len(keys))
		}
		for _, key := range keys {
			if tiles.IsWhole(must(store.Tile(t.Context(), key))) {
				count++
			}
		}
	}
	if count != want {
		t.Errorf("it has %d whole tiles, want %d", count, want)
	}
}

func TestInnsbruck(t *testing.T) {
	t.Parallel()
	world := worldOf(t, realFolder(t, innsbruck), tiles.Options{})
	x, z, _ := world.Geo.FromLonLat(11.40416, 47.26475)
	expectHeight(t, world, x, z, 588, 2)
	// That place is near the edge of a pixel. The pixel's own height is at its middle.
	x, z = place(world, key(12, 2177, 1436), 386.5/512, 124.5/512)
	expectHeight(t, world, x, z, 588, 0.001)
	expectData(t, world, key(11, 1086, 711), key(11, 1092, 720))
	if x, z := place(world, key(12, 2178, 1436), 0, 0); math.Hypot(world.StartX-x, world.StartZ-z) > 1 || world.Attribution != "AW3D30 (JAXA)" {
		t.Errorf("got %+v", world.Info)
	}
	world.TerrainZoom = 5
	expectBounded(t, world)
}

func TestGrandCanyon(t *testing.T) {
	t.Parallel()
	tile := key(11, 385, 803)
	world := worldOf(t, realFolder(t, "elevation/grand-canyon-terrarium"), tiles.Options{})
	expectData(t, world, tile, tile)
	for pixel, want := range map[[2]float64]float64{{128, 128}: 1179.039, {246, 0}: 2488.953} {
		x, z := place(world, tile, (pixel[0]+0.5)/256, (pixel[1]+0.5)/256)
		expectHeight(t, world, x, z, want, 0.001)
	}
	expectBounded(t, world)
}

func colourOf(world *assets.World, lon, lat float64) [4]uint8 {
	x, z, _ := world.Geo.FromLonLat(lon, lat)
	return colourAt(world, x, z)
}

func TestBlueMarbleHasRowsFromTheSouth(t *testing.T) {
	t.Parallel()
	store := realFolder(t, "tiles/blue-marble-tms")
	expectCount(t, store, 0, 3, 85)
	world := worldOf(t, store, tiles.Options{})
	if sahara, atlantic := colourOf(world, 0, 23), colourOf(world, 0, -23); sahara[0] < 120 || atlantic[0] > 40 || world.Terrain != nil {
		t.Errorf("the Sahara is %v and the South Atlantic %v", sahara, atlantic)
	}
}

func TestGeographyClassIsOneMapInThreeFormats(t *testing.T) {
	t.Parallel()
	var reference *assets.ImageTile
	for _, format := range []string{"png", "jpg", "webp"} {
		store := must(mbtiles.Open(t.Context(), tooltest.RealData(t, geography+"geography-class-"+format+".mbtiles")))
		expectCount(t, store, 0, 1, 5)
		tile := must(worldOf(t, store, tiles.Options{}).Imagery.Image(t.Context(), key(1, 1, 0)))
		if reference == nil {
			reference = tile
		}
		bias := 0.0
		for i, value := range &tile.Pixels {
			bias += (float64(value) - float64(reference.Pixels[i])) / assets.ImageTileBytes
		}
		if math.Abs(bias) > 1.5 {
			t.Errorf("%s is brighter than PNG by %.1f", format, bias)
		}
	}
	_, err := mbtiles.Open(t.Context(), tooltest.RealData(t, geography+"world_cities.mbtiles"))
	expectOneLine(t, err, "world_cities.mbtiles", "vector tiles")
}

func TestMountWhitney(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		store := must(pmtiles.Open(t.Context(), tooltest.RealData(t, "tiles/pmtiles/usgs-mt-whitney-8-15-webp-512.pmtiles")))
		expectCount(t, store, 8, 15, 50)
		world := worldOf(t, store, tiles.Options{})
		x, z, _ := world.Geo.FromLonLat(-118.292, 36.5785)
		if data := world.Extent(); data.Width() > 7000 || math.Hypot(world.StartX-x, world.StartZ-z) > 500 || colourAt(world, x, z)[3] != 255 {
			t.Errorf("got %+v", world.Info)
		}
		lookDown(t, world, 500).expectSharp()
	})
}

func TestStamenTonerHasSharedAndRepeatedTiles(t *testing.T) {
	t.Parallel()
	store := must(pmtiles.Open(t.Context(), tooltest.RealData(t, "tiles/pmtiles/stamen_toner(raster)CC-BY+ODbL_z3.pmtiles")))
	expectCount(t, store, 0, 3, 85)
	world := worldOf(t, store, tiles.Options{})
	if sea, land := colourOf(world, -120, -50), colourOf(world, 110, 68); sea[0] > 30 || land[0] < 220 {
		t.Errorf("the Pacific is %v and Siberia %v", sea, land)
	}
}
