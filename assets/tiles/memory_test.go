package tiles_test

import (
	"context"
	"reflect"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/internal/testing/keepertest"
	"github.com/overland-engine/overland/internal/testing/tiletest"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/executor"
)

type slowStore struct{ *tiletest.Store }

func (s slowStore) Tile(ctx context.Context, key caches.TileKey) ([]byte, error) {
	time.Sleep(time.Second)
	return s.Store.Tile(ctx, key)
}

func hills() tiletest.Files {
	return tiletest.Paint(512, tiletest.Terrarium(tiletest.Hills(11)), tiletest.Under(valley, 10, 11)...)
}

func TestNodesThatLoadTogetherShareEachTileWithNoMemoryToKeepIt(t *testing.T) {
	files := hills()
	roomy := worldOf(t, files.Store(), elevation)
	synctest.Test(t, func(t *testing.T) {
		store := files.Store()
		world := worldOf(t, slowStore{store}, elevation)
		world.Terrain.(assets.Keeper).KeepAtMost(0)
		store.Reads.Store(0)
		var loads sync.WaitGroup
		for _, node := range tiletest.Under(caches.RootKey, world.TerrainZoom-1, world.TerrainZoom-1) {
			loads.Go(func() {
				got, err := world.Terrain.Heights(t.Context(), node)
				if want, wantErr := roomy.Terrain.Heights(context.Background(), node); !reflect.DeepEqual(got, want) || (err == nil) != (wantErr == nil) {
					t.Errorf("node %v differs with no memory: %v", node, err)
				}
			})
		}
		loads.Wait()
		if reads := store.Reads.Load(); reads != 4 {
			t.Errorf("4 tiles were read %d times", reads)
		}
	})
}

func TestTheLayersCachesObeyKeepAtMost(t *testing.T) {
	files := hills()
	world := layered(t, tiles.Layers{Terrain: openPyramid(t, files.Store(), elevation), Imagery: openPyramid(t, files.Store(), imagery)})
	pose := components.Transform{Position: [3]float64{world.StartX, 3000, world.StartZ}, Pitch: -30}
	keepertest.RecordTrace(t, world, components.Viewer{Width: 320, Height: 180}, []components.Transform{pose}).CheckLimit(t, 8<<20)
}

func TestTheLeastBudgetStreamsTwoLayers(t *testing.T) {
	files := hills()
	world := layered(t, tiles.Layers{Terrain: openPyramid(t, files.Store(), elevation), Imagery: openPyramid(t, files.Store(), imagery)})
	schedule, clock := ecs.NewSchedule(), new(executor.Stepped)
	engine := must(systems.Install(schedule, world, systems.Options{Budget: systems.MinBudget, Executor: clock, Report: func(error) {}}))
	defer engine.Close()
	viewer := engine.AddViewer(components.Viewer{Width: 320, Height: 180}, components.Transform{Position: [3]float64{world.StartX, 3000, world.StartZ}, Pitch: -30})
	for range 200 {
		clock.Advance(time.Second / 60)
		schedule.Tick()
	}
	if stats := engine.Stats(); !engine.Progress(viewer).Settled || stats.PeakBytes > systems.MinBudget {
		t.Errorf("the view is %+v, with a peak of %d bytes", engine.Progress(viewer), stats.PeakBytes)
	}
}
