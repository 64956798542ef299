package sweep_test

import (
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/internal/sweep"
	"github.com/overland-engine/overland/caches"
)

// colour has opaque, translucent and transparent regions.
func colour(x, y int) [4]uint8 {
	hash := (uint64(x)<<32 | uint64(y)) * 0x9e3779b97f4a7c15
	return [4]uint8{uint8(hash >> 56), uint8(hash >> 48), uint8(x), [...]uint8{255, 255, uint8(hash >> 40), 0}[(x/70+y/50)%4]}
}

func paint(_ context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	tile, corner := new(assets.ImageTile), cornerOf(key)
	for at := range sweep.Points(image.Rect(0, 0, 256, 256)) {
		*tile.Pixel(at.X, at.Y) = colour(corner.X+at.X, corner.Y+at.Y)
	}
	return tile, nil
}

func cornerOf(key caches.TileKey) image.Point {
	_, x, y := key.Unpack()
	return image.Pt(256*x, 256*y)
}

// around lists the tiles of every level that are at or next to any of the deepest ones.
func around(deepest ...caches.TileKey) (keys []caches.TileKey) {
	for _, key := range deepest {
		for ; key != 0; key = key.Parent() {
			zoom, x, y := key.Unpack()
			for at := range sweep.Points(image.Rect(x-1, y-1, x+2, y+2).Intersect(image.Rect(0, 0, 1<<zoom, 1<<zoom))) {
				keys = append(keys, caches.PackTileKey(zoom, at.X, at.Y))
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

type images sweep.Pass[assets.ImageTile]

func (i images) Sweep(ctx context.Context, keys []caches.TileKey, visit func(caches.TileKey, *assets.ImageTile) error) error {
	i.Keys, i.Visit = keys, visit
	return sweep.Images(ctx, sweep.Pass[assets.ImageTile](i))
}

func TestACoarsePixelIsTheExactMeanOfWhatIsUnderIt(t *testing.T) {
	tile := caches.PackTileKey
	for _, c := range []struct {
		area    image.Rectangle
		deepest []caches.TileKey
	}{
		{image.Rect(261, 3, 750, 250), []caches.TileKey{tile(2, 1, 0), tile(2, 2, 0)}},
		{image.Rect(0, 0, 1024, 1024), []caches.TileKey{tile(2, 1, 1), tile(2, 2, 1), tile(2, 1, 2)}},
		{image.Rect(300, 7, 140000, 700), []caches.TileKey{tile(10, 1, 0), tile(10, 511, 1), tile(10, 512, 1), tile(10, 513, 0)}},
	} {
		zoom := c.deepest[0].Zoom()
		tiles := packtest.Swept(t, images{Zoom: zoom, Area: c.area, Batches: [][]caches.TileKey{c.deepest}, Load: paint}, around(c.deepest...))
		for shift := 1; shift <= zoom; shift++ {
			sums := map[image.Point][4]float64{}
			for _, key := range c.deepest {
				for at := range sweep.Points(image.Rect(0, 0, 256, 256).Add(cornerOf(key)).Intersect(c.area)) {
					pixel, sum := colour(at.X, at.Y), sums[at.Div(1<<shift)]
					alpha := float64(pixel[3])
					sums[at.Div(1<<shift)] = [4]float64{sum[0] + alpha*float64(pixel[0]), sum[1] + alpha*float64(pixel[1]), sum[2] + alpha*float64(pixel[2]), sum[3] + alpha}
				}
			}
			for key, tile := range tiles {
				if key.Zoom() == zoom-shift {
					checkMeans(t, key, tile, c.area, 1<<shift, sums)
				}
			}
		}
	}
}

func checkMeans(t *testing.T, key caches.TileKey, tile *assets.ImageTile, area image.Rectangle, step int, sums map[image.Point][4]float64) {
	corner := cornerOf(key)
	if exists := image.Rect(0, 0, 256*step, 256*step).Add(corner.Mul(step)).Overlaps(area); exists != (tile != nil) {
		t.Fatalf("tile %v exists: %v", key, !exists)
	} else if !exists {
		return
	}
	for at := range sweep.Points(image.Rect(-1, -1, 257, 257)) {
		nearest := image.Pt(min(max(corner.X+at.X, area.Min.X/step), (area.Max.X-1)/step), min(max(corner.Y+at.Y, area.Min.Y/step), (area.Max.Y-1)/step))
		sum, under, got := sums[nearest], image.Rect(0, 0, step, step).Add(nearest.Mul(step)).Intersect(area), *tile.Pixel(at.X, at.Y)
		want := got
		want[3] = uint8(math.Round(sum[3] / float64(under.Dx()*under.Dy())))
		for c := 0; c < 3 && sum[3] > 0; c++ {
			want[c] = uint8(math.Round(sum[c] / sum[3]))
		}
		if got != want {
			t.Fatalf("pixel %v of %v is %v, not %v", at, key, got, want)
		}
	}
}

func TestAFailedLoadOrVisitEndsThePass(t *testing.T) {
	failure := errors.New("no disk")
	pass := sweep.Pass[assets.ImageTile]{Zoom: 1, Area: image.Rect(0, 0, 300, 300), Load: paint, Keys: []caches.TileKey{caches.RootKey}}
	pass.Visit = func(caches.TileKey, *assets.ImageTile) error { return failure }
	if err := sweep.Images(t.Context(), pass); !errors.Is(err, failure) {
		t.Errorf("a failed visit gave %v", err)
	}
	pass.Visit, pass.Load = nil, func(context.Context, caches.TileKey) (*assets.ImageTile, error) { return nil, failure }
	if err := sweep.Images(t.Context(), pass); !errors.Is(err, failure) {
		t.Errorf("a failed load gave %v", err)
	}
}
