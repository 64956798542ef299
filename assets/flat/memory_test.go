package flat_test

import (
	"context"
	"image"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/flat"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/keepertest"
)

// recordPan records a 1920×1080 view that pans diagonally over chunks of 256² pixels.
func recordPan(t *testing.T) (trace *keepertest.Trace, loadCount *atomic.Int64) {
	loadCount = new(atomic.Int64)
	chunk := painted(image.Rect(0, 0, 256, 256), speckle)
	world := must(flat.FromChunks(flat.Chunks{Size: chunk.Rect.Size(), Load: func(context.Context, int, int) (image.Image, error) {
		loadCount.Add(1)
		return chunk, nil
	}}, flat.Options{Bounds: image.Rect(0, 0, 8192, 4096)}))
	var poses []components.Transform
	for step := range 16 {
		poses = append(poses, components.Transform{Position: [3]float64{float64(2000 + 256*step), 0, float64(1500 + 64*step)}})
	}
	viewer := components.Viewer{Lens: components.TopDown, Width: 1920, Height: 1080, MetresPerPixel: 1}
	return keepertest.RecordTrace(t, world, viewer, poses), loadCount
}

func TestTheChunkCacheObeysKeepAtMost(t *testing.T) {
	trace, _ := recordPan(t)
	trace.CheckLimit(t, keepertest.DefaultLimit)
}

func TestTheDefaultLimitReloadsFewChunks(t *testing.T) {
	trace, loadCount := recordPan(t)
	countLoads := func(limit int64) int64 {
		trace.SetLimit(t, 0)
		trace.SetLimit(t, limit)
		loadCount.Store(0)
		trace.Replay(t.Context(), t)
		return loadCount.Load()
	}
	if actual, minimum := countLoads(keepertest.DefaultLimit), countLoads(keepertest.Unlimited); actual > minimum*5/2 {
		t.Errorf("load count = %d, expected at most 2.5 times the %d with no limit", actual, minimum)
	}
}

func TestAGridOfFilesIsAKeeper(t *testing.T) {
	world := must(flat.FromFiles(fstest.MapFS{"0_0.png": file(8, 8)}, "{x}_{y}.png", flat.Options{}))
	if _, ok := world.Imagery.(assets.Keeper); !ok {
		t.Errorf("%T is not an assets.Keeper", world.Imagery)
	}
}
