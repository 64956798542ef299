package pack_test

import (
	"context"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/keepertest"
)

// noiseSource has tiles that compress poorly, so that its bundles are as large as those of real data.
type noiseSource struct{}

func (noiseSource) Heights(_ context.Context, key caches.TileKey) (*assets.HeightTile, error) {
	random, tile := rand.New(rand.NewPCG(uint64(key), 0)), new(assets.HeightTile)
	for index := range tile.Samples {
		tile.Samples[index] = 2 * random.Float32()
	}
	return tile, nil
}

func (noiseSource) Image(_ context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	random, tile := rand.New(rand.NewPCG(uint64(key), 1)), new(assets.ImageTile)
	for index := range tile.Pixels {
		tile.Pixels[index] = 255
		if index%4 < 3 {
			tile.Pixels[index] = uint8(random.UintN(16))
		}
	}
	return tile, nil
}

// recordFlight records a 1280×720 view that crosses a pack whose files are read whole, as from a URL.
func recordFlight(t *testing.T) (*keepertest.Trace, *watched) {
	source := packtest.Source{}.World()
	source.Terrain, source.Imagery = noiseSource{}, noiseSource{}
	source.TerrainZoom, source.ImageryZoom = 3, 4
	directory := t.TempDir()
	if err := bake.Write(t.Context(), source, directory, bake.Options{}); err != nil {
		t.Fatal(err)
	}
	fsys := &watched{FS: os.DirFS(directory), sequential: true}
	var poses []components.Transform
	for step := range 8 {
		offset := float64(32 + 56*step)
		poses = append(poses, components.Transform{Position: [3]float64{source.OriginX + offset, 20, source.OriginZ + offset}, Yaw: float64(45 * step), Pitch: -20})
	}
	return keepertest.RecordTrace(t, mustOpen(t, fsys), components.Viewer{}, poses), fsys
}

func TestThePacksCachesObeyKeepAtMost(t *testing.T) {
	trace, _ := recordFlight(t)
	trace.CheckLimit(t, 8<<20)
}

func TestTheDefaultLimitReadsFewFilesAgain(t *testing.T) {
	trace, fsys := recordFlight(t)
	countReads := func(limit int64) int32 {
		trace.SetLimit(t, 0)
		trace.SetLimit(t, limit)
		fsys.opened.Store(0)
		trace.Replay(t.Context(), t)
		return fsys.opened.Load()
	}
	if actual, minimum := countReads(keepertest.DefaultLimit), countReads(keepertest.Unlimited); actual > minimum*11/10 {
		t.Errorf("read count = %d, expected at most 1.1 times the %d with no limit", actual, minimum)
	}
}
