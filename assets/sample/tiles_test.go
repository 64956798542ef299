package sample_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// spots returns the named places, a bridge, the world's corners and some points at random.
func spots(t *testing.T, random int) []place {
	t.Helper()
	w := world()
	all := append(places(w), place{"north-west", 0, 0}, place{"south-east", w.Size, w.Size})
	for _, p := range census(t) {
		if p.ref.Path == "sample/stone-bridge" {
			all = append(all, place{"bridge", p.Position[0], p.Position[2]})
			break
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range random {
		all = append(all, place{"random", w.Size * (0.1 + 0.8*r.Float64()), w.Size * (0.1 + 0.8*r.Float64())})
	}
	return all
}

func heights(t *testing.T, key caches.TileKey) *assets.HeightTile {
	t.Helper()
	return must(world().Terrain.Heights(t.Context(), key))(t)
}

func image(t *testing.T, key caches.TileKey) *assets.ImageTile {
	t.Helper()
	return must(world().Imagery.Image(t.Context(), key))(t)
}

// checkSeams compares the outer rows and columns that a tile shares with two neighbours.
func checkSeams[T comparable](t *testing.T, key caches.TileKey, side int, load func(caches.TileKey) func(column, row int) T) {
	t.Helper()
	zoom, x, y := key.Unpack()
	x, y = min(x, 1<<zoom-2), min(y, 1<<zoom-2)
	here, east, south := load(caches.PackTileKey(zoom, x, y)), load(caches.PackTileKey(zoom, x+1, y)), load(caches.PackTileKey(zoom, x, y+1))
	for along := -1; along < side-1; along++ {
		for across := assets.TileCells - 1; across < side-1; across++ {
			if here(across, along) != east(across-assets.TileCells, along) || here(along, across) != south(along, across-assets.TileCells) {
				t.Fatalf("tile %d/%d/%d differs from a neighbour %d along its edge", zoom, x, y, along)
			}
		}
	}
}

func TestNeighboursAgreeExactly(t *testing.T) {
	w := world()
	for _, spot := range spots(t, 2) {
		for zoom := 1; zoom <= w.ImageryZoom; zoom++ {
			key := w.TileAt(zoom, spot.x, spot.z)
			checkSeams(t, key, assets.ImageSide, func(key caches.TileKey) func(int, int) [4]uint8 {
				tile := image(t, key)
				return func(column, row int) [4]uint8 { return *tile.Pixel(column, row) }
			})
			if zoom <= w.TerrainZoom {
				checkSeams(t, key, assets.HeightSide, func(key caches.TileKey) func(int, int) float32 { return heights(t, key).At })
			}
		}
	}
}

func TestSlackBoundsDeeperTiles(t *testing.T) {
	w := world()
	for _, spot := range spots(t, 10) {
		var above []*assets.HeightTile
		for zoom := range w.TerrainZoom + 1 {
			key := w.TileAt(zoom, spot.x, spot.z)
			tile, rect, spacing := heights(t, key), w.TileRect(key), w.TileSize(zoom)/assets.TileCells
			if err := tile.Validate(); err != nil {
				t.Fatal(err)
			}
			for coarse, ancestor := range above {
				var stray float64
				for row := 0; row <= assets.TileCells; row += 3 {
					for column := 0; column <= assets.TileCells; column += 3 {
						under := ancestor.Interpolate(w.CellPosition(key.Ancestor(coarse), rect.MinX+float64(column)*spacing, rect.MinZ+float64(row)*spacing))
						stray = max(stray, math.Abs(float64(tile.At(column, row))-under))
					}
				}
				if !(stray <= float64(ancestor.Slack)) {
					t.Errorf("%v strays %.2f m from %v, whose slack is %.2f m", key, stray, key.Ancestor(coarse), ancestor.Slack)
				}
			}
			above = append(above, tile)
		}
	}
}

// The search goes deeper only where a tile's slack leaves room for doubt.
func TestHeightsStayWithinTheWorldsBounds(t *testing.T) {
	w := world()
	var search func(caches.TileKey)
	search = func(key caches.TileKey) {
		tile := heights(t, key)
		low, high := math.Inf(1), math.Inf(-1)
		for _, height := range &tile.Samples {
			low, high = min(low, float64(height)), max(high, float64(height))
		}
		if !(low >= w.MinHeight && high <= w.MaxHeight) {
			t.Fatalf("%v spans %.0f to %.0f m, beyond %.0f to %.0f m", key, low, high, w.MinHeight, w.MaxHeight)
		}
		if slack := float64(tile.Slack); low-slack < w.MinHeight || high+slack > w.MaxHeight {
			for _, child := range key.Children() {
				search(child)
			}
		}
	}
	search(caches.RootKey)
}

// meanColour averages a square of pixels, which must be opaque.
func meanColour(t *testing.T, tile *assets.ImageTile, column, row, side int) (mean [3]float64) {
	t.Helper()
	for i := range side * side {
		pixel := tile.Pixel(column+i%side, row+i/side)
		if pixel[3] != 255 {
			t.Fatalf("a pixel has alpha %d", pixel[3])
		}
		for c := range mean {
			mean[c] += float64(pixel[c]) / float64(side*side)
		}
	}
	return mean
}

func TestColourHoldsFromZoomToZoom(t *testing.T) {
	const half, tolerance = assets.TileCells / 2, 6
	w := world()
	for _, spot := range spots(t, 6) {
		parent := image(t, caches.RootKey)
		for zoom := 1; zoom <= w.ImageryZoom; zoom++ {
			key := w.TileAt(zoom, spot.x, spot.z)
			_, x, y := key.Unpack()
			tile := image(t, key)
			fine, coarse := meanColour(t, tile, 0, 0, assets.TileCells), meanColour(t, parent, x%2*half, y%2*half, half)
			for c := range fine {
				if math.Abs(fine[c]-coarse[c]) > tolerance {
					t.Errorf("%s: %v averages %.1f, but %.1f in its parent", spot.name, key, fine, coarse)
					break
				}
			}
			parent = tile
		}
	}
}
