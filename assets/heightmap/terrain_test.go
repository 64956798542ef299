package heightmap_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/heightmap"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/internal/packwrite"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/caches"
)

// grid is a raster in memory.
type grid struct {
	width, height int
	values        []float32
}

func rough(width, height int, holes float64) *grid {
	g, random := &grid{width, height, make([]float32, width*height)}, rand.New(rand.NewPCG(1, 2))
	for i := range g.values {
		if g.values[i] = float32(1000 + random.NormFloat64()*50); random.Float64() < holes {
			g.values[i] = float32(math.NaN())
		}
	}
	return g
}

func (g *grid) Name() string              { return "grid" }
func (g *grid) Size() (width, height int) { return g.width, g.height }
func (g *grid) Facts() heightmap.Facts    { return heightmap.Facts{High: 65535} }
func (g *grid) Close() error              { return nil }

func (g *grid) ReadRow(values []float32, column, row int) error {
	copy(values, g.values[row*g.width:][:g.width:g.width][column:column+len(values)])
	return nil
}

func (g *grid) at(column, row int) float64 {
	if column < 0 || row < 0 || column >= g.width || row >= g.height {
		return math.NaN()
	}
	return float64(g.values[row*g.width+column])
}

func survey(t *testing.T, raster heightmap.Raster) *heightmap.Measurements {
	t.Helper()
	measured, err := heightmap.Survey(t.Context(), raster, func() {})
	if err != nil {
		t.Fatal(err)
	}
	return measured
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-3 || math.IsNaN(a) && math.IsNaN(b) }

func TestEveryTileHoldsItsSamplesAndItsTrueSlack(t *testing.T) {
	for _, c := range []struct {
		width, height, zoom int
		holes               float64
	}{
		{2, 2, 0, 0}, {257, 257, 0, 0}, {258, 3, 1, 0}, {257, 513, 1, 0}, {512, 512, 1, 0}, {513, 1025, 2, 0}, {700, 130, 2, 0.2},
	} {
		raster := rough(c.width, c.height, c.holes)
		terrain := survey(t, raster).Terrain(heightmap.Units{Spacing: 3, Scale: 0.5, Offset: -20})
		info := terrain.Info()
		data := assets.Rect{MaxX: 3 * float64(c.width-1), MaxZ: 3 * float64(c.height-1)}
		if info.TerrainZoom != c.zoom || info.Size != float64(int(3*256)<<c.zoom) || info.Data != data {
			t.Fatalf("%+v: got %+v", c, info)
		}
		want := func(column, row int) float64 { return raster.at(column, row)/2 - 20 }
		touching := map[caches.TileKey]bool{}
		for _, key := range packwrite.DownTo(c.zoom).Keys(&info) {
			touching[key] = true
		}
		for key, swept := range packtest.Swept(t, terrain, packwrite.DownTo(c.zoom+1).Keys(&assets.Info{Size: 1})) {
			tile, err := terrain.Heights(t.Context(), key)
			if touching[key] == errors.Is(err, assets.ErrAbsent) || touching[key] != (swept != nil) {
				t.Fatalf("%+v, tile %v: got %v", c, key, err)
			}
			if err == nil {
				checkTile(t, &info, key, tile, want)
				checkTile(t, &info, key, swept, want)
			}
		}
	}
}

func checkTile(t *testing.T, info *assets.Info, key caches.TileKey, tile *assets.HeightTile, want func(column, row int) float64) {
	zoom, x, y := key.Unpack()
	step := 1 << (info.TerrainZoom - zoom)
	low, high := math.Inf(1), math.Inf(-1)
	for row := -1; row <= 257; row++ {
		for column := -1; column <= 257; column++ {
			got := float64(tile.At(column, row))
			if !near(got, want((256*x+column)*step, (256*y+row)*step)) || got < info.MinHeight || got > info.MaxHeight {
				t.Fatalf("tile %v has %v at %d,%d", key, got, column, row)
			}
			if !math.IsNaN(got) && min(column, row) >= 0 && max(column, row) <= 256 {
				low, high = min(low, got), max(high, got)
			}
		}
	}
	slack := 0.0
	for row := 0; row <= 256*step; row++ {
		for column := 0; column <= 256*step; column++ {
			fine := want(256*x*step+column, 256*y*step+row)
			if math.IsNaN(fine) {
				continue
			}
			if surface := tile.Interpolate(float64(column)/float64(step), float64(row)/float64(step)); math.IsNaN(surface) {
				slack = max(slack, fine-high, low-fine)
			} else {
				slack = max(slack, math.Abs(fine-surface))
			}
		}
	}
	if !near(float64(tile.Slack), slack) {
		t.Errorf("tile %v has a slack of %v, want %v", key, tile.Slack, slack)
	}
}

func TestUnitsAreGivenOrPlausibleAndPrinted(t *testing.T) {
	raster := &grid{101, 2, make([]float32, 202)}
	raster.values[0] = 32000
	measured := survey(t, raster)
	for _, c := range []struct {
		keys manifest.Terrain
		want heightmap.Units
		note string
	}{
		{manifest.Terrain{Spacing: new(160.0), Scale: new(0.1), Offset: new(-5.0)}, heightmap.Units{Spacing: 160, Scale: 0.1, Offset: -5}, ""},
		{manifest.Terrain{Size: new(50.0), HeightRange: []float64{-65535, 65535}}, heightmap.Units{Spacing: 0.5, Scale: 2, Offset: -65535}, ""},
		{manifest.Terrain{}, heightmap.Units{Spacing: 4, Scale: 0.001}, "spacing = 4 (400 × 4 m) and scale = 0.001 (heights from 0 to 32 m)"},
		{manifest.Terrain{Scale: new(0.01)}, heightmap.Units{Spacing: 40, Scale: 0.01}, "spacing = 40 (4000 × 40 m)"},
		{manifest.Terrain{Spacing: new(1e4)}, heightmap.Units{Spacing: 1e4, Scale: 0.094}, "scale = 0.094 (heights from 0 to 3008 m)"},
	} {
		if got, note := measured.Units(&c.keys); got != c.want || !strings.HasSuffix(note, c.note) || (note == "") != (c.note == "") {
			t.Errorf("got %+v and %q, want %+v and %q", got, note, c.want, c.note)
		}
	}
}

func TestARasterThatIsNoTerrainIsRefusedByName(t *testing.T) {
	for _, raster := range []*grid{rough(1, 50, 0), rough(4, 4, 1), {width: heightmap.MaxSide + 1, height: 2}} {
		if _, err := heightmap.Survey(t.Context(), raster, func() {}); err == nil || !strings.HasPrefix(err.Error(), "grid: ") {
			t.Errorf("%d×%d: got %v", raster.width, raster.height, err)
		}
	}
}
