package open_test

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

func TestTileImageryWrapsOverATerrainThatCrossesTheAntimeridian(t *testing.T) {
	// These two tiles of zoom 6 meet at 180°, from 16.6 to 21.9° S.
	westKey, eastKey := caches.PackTileKey(6, 63, 35), caches.PackTileKey(6, 0, 35)
	westColor, eastColor := color.NRGBA{200, 0, 0, 255}, color.NRGBA{0, 0, 200, 255}
	imagery := tiletest.Paint(256, func(x, _ float64) color.NRGBA {
		if x > 0.5 {
			return westColor
		}
		return eastColor
	}, slices.Concat(tiletest.Under(westKey, 6, 7), tiletest.Under(eastKey, 6, 7))...)
	heights := gdaltest.Source(t, 60, 40, 1, func(_, _, _ int) float32 { return 100 })
	dem := gdaltest.Translate(t, heights, "-a_srs EPSG:4326 -a_ullr 178.3 -18 181.3 -20")
	for _, source := range []string{imagery.Folder(t, tiles.XYZ), imagery.Serve(t, tiles.XYZ, nil).Template} {
		world := newProject(t).openText("terrain.source = %q\nimagery.source = %q", dem, source)
		for lon, expected := range map[float64]color.NRGBA{178.5: westColor, 179.97: westColor, -179.97: eastColor, -178.9: eastColor} {
			x, z, _ := world.Geo.FromLonLat(lon, -19)
			for zoom := range 2 {
				key := world.TileAt(zoom, x, z)
				tile, err := world.Imagery.Image(t.Context(), key)
				if err != nil {
					t.Fatalf("%s, longitude %g, tile %v: %v", source, lon, key, err)
				}
				column, row := world.CellPosition(key, x, z)
				if actual := *tile.Pixel(int(math.Floor(column)), int(row)); actual != [4]uint8{expected.R, expected.G, expected.B, expected.A} {
					t.Errorf("%s, longitude %g, tile %v: color = %v, expected %v", source, lon, key, actual, expected)
				}
			}
		}
	}
}
