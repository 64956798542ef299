package tiles_test

import (
	"image/color"
	"maps"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

// rough has steps at every pixel, so that no seam can hide in a smooth slope.
func rough(x, y float64) float64 {
	return tiletest.Hills(10)(x, y) + 9*math.Sin(x*7e5)*math.Cos(y*9e5)
}

func TestNeighboursShareTheirSamplesWhateverIsMissing(t *testing.T) {
	t.Parallel()
	all := tiletest.Paint(256, tiletest.Terrarium(rough), tiletest.Under(valley, 10, 12)...)
	keys := slices.Sorted(maps.Keys(all))
	rapid.Check(t, func(r *rapid.T) {
		files := tiletest.Files{}
		for _, tile := range rapid.SliceOfN(rapid.SampledFrom(keys), 1, 8).Draw(r, "tiles") {
			files[tile] = all[tile]
		}
		world := worldOf(t, files.Store(), elevation)
		must(world.Terrain.Heights(t.Context(), caches.RootKey))
		zoom := rapid.IntRange(1, world.TerrainZoom).Draw(r, "zoom")
		x, z := place(world, rapid.SampledFrom(slices.Sorted(maps.Keys(files))).Draw(r, "beside"), 0.49, 0.49)
		node := world.TileAt(zoom, x, z)
		first, err := world.Terrain.Heights(t.Context(), node)
		_, column, row := node.Unpack()
		for _, step := range [...][2]int{{1, 0}, {0, 1}} {
			if err != nil || max(column+step[0], row+step[1]) >= 1<<zoom {
				continue
			}
			second, err := world.Terrain.Heights(t.Context(), key(zoom, column+step[0], row+step[1]))
			for i := 0; err == nil && i < 3*assets.HeightSide; i++ {
				u, v := i%3-1, i/3-1
				if step[1] == 1 {
					u, v = v, u
				}
				if a, b := first.At(u+256*step[0], v+256*step[1]), second.At(u, v); a != b && (!isNaN(a) || !isNaN(b)) {
					r.Fatalf("%v and the node at %v from it have %g and %g at %d, %d", node, step, a, b, u, v)
				}
			}
		}
	})
}

func TestEveryPixelKeepsItsHeight(t *testing.T) {
	t.Parallel()
	for side, paint := range map[int]tiletest.Painter{256: tiletest.Terrarium(rough), 512: tiletest.TerrainRGB(rough)} {
		// Only one quarter has the deepest zoom, so the others are exact from the zoom above.
		deep := valley.Children()[0]
		world := worldOf(t, tiletest.Paint(side, paint, valley, deep).Store(), elevation)
		rapid.Check(t, func(r *rapid.T) {
			tile, first := deep, 0
			if rapid.Bool().Draw(r, "shallow") {
				tile, first = valley, side/2+1
			}
			column, row := rapid.IntRange(first, side-1).Draw(r, "column"), rapid.IntRange(0, side-1).Draw(r, "row")
			x, z := place(world, tile, (float64(column)+0.5)/float64(side), (float64(row)+0.5)/float64(side))
			if got, _, err := world.HeightAt(t.Context(), x, z); err != nil || math.Abs(got-rough(onPlanet(world, x, z))) > 0.06 {
				r.Fatalf("got %g m and %v, want %g m", got, err, rough(onPlanet(world, x, z)))
			}
		})
	}
}

// expectBounded checks the range of heights, and that each tile's slack covers all that is below it.
func expectBounded(t *testing.T, world *assets.World) {
	t.Helper()
	all := nodes(world)
	for node, tile := range all {
		for row := 0; row <= assets.TileCells; row += 4 {
			for column := 0; column <= assets.TileCells; column += 4 {
				height := float64(tile.At(column, row))
				if height < world.MinHeight || height > world.MaxHeight {
					t.Fatalf("%v has %g m, in a world from %g to %g m", node, height, world.MinHeight, world.MaxHeight)
				}
				for _, above := range tiletest.Above(node) {
					west, north, side := node.Within(above)
					if coarse := all[above]; math.Abs(height-coarse.Interpolate(256*west+side*float64(column), 256*north+side*float64(row))) > float64(coarse.Slack) {
						t.Fatalf("%v strays beyond the slack of %v, %g m, at %d, %d", node, above, coarse.Slack, column, row)
					}
				}
			}
		}
	}
}

func TestTheRangeAndTheSlackBoundTheGround(t *testing.T) {
	t.Parallel()
	expectBounded(t, worldOf(t, tiletest.Paint(256, tiletest.Terrarium(rough), tiletest.Under(valley, 12, 12)...).Store(), elevation))
}

func TestTheContentIsToldFromMetadataOrPixels(t *testing.T) {
	t.Parallel()
	hills, level := tiletest.Hills(10), func(_, _ float64) float64 { return 50 }
	greys := func(x, y float64) color.NRGBA { v := uint8(90 + hills(x, y)/30); return color.NRGBA{v, v, v, 255} }
	for name, test := range map[string]struct {
		paint    tiletest.Painter
		options  tiles.Options
		metadata tiles.Encoding
		want     tiles.Encoding
		refusal  string
	}{
		"Terrarium hills":             {paint: tiletest.Terrarium(hills), want: tiles.Terrarium},
		"terrain-RGB hills":           {paint: tiletest.TerrainRGB(hills), want: tiles.TerrainRGB},
		"a hillshade":                 {paint: greys},
		"flat colours":                {paint: tiletest.Labels(12)},
		"hills given as imagery":      {paint: tiletest.Terrarium(hills), options: imagery},
		"a plain given as terrain":    {paint: tiletest.TerrainRGB(level), options: elevation, want: tiles.TerrainRGB},
		"a plain with metadata":       {paint: tiletest.Terrarium(level), metadata: tiles.Terrarium, want: tiles.Terrarium},
		"a key overrides metadata":    {paint: tiletest.Terrarium(hills), options: tiles.Options{Encoding: tiles.Terrarium}, metadata: tiles.TerrainRGB, want: tiles.Terrarium},
		"a picture given as terrain":  {paint: tiletest.Labels(12), options: elevation, refusal: `set encoding to "terrarium", "terrain-rgb", "gsi" or "custom"`},
		"the wrong encoding is given": {paint: tiletest.Terrarium(hills), options: tiles.Options{Encoding: tiles.TerrainRGB}, refusal: `set encoding = "terrarium"`},
	} {
		t.Run(name, func(t *testing.T) {
			store := tiletest.Paint(256, test.paint, valley).Store()
			store.About.Encoding = test.metadata
			pyramid, err := tiles.Open(t.Context(), store, test.options)
			if test.refusal != "" {
				expectOneLine(t, err, "memory", test.refusal)
			} else if err != nil || pyramid.Encoding != test.want {
				t.Errorf("got %+v and %v, want %q", pyramid, err, test.want)
			}
		})
	}
}
