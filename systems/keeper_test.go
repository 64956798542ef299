package systems_test

import (
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

type keepingHeights struct {
	assets.HeightSource
	limit int64
}

func (k *keepingHeights) KeepAtMost(bytes int64) { k.limit = bytes }

func TestWhatASourceMayKeepIsChargedAndFollowsTheBudget(t *testing.T) {
	bytesAt := func(world *assets.World, budget int64) int64 {
		schedule := ecs.NewSchedule()
		engine, err := systems.Install(schedule, world, systems.Options{})
		if err == nil {
			err = engine.SetBudget(budget)
		}
		if err != nil {
			t.Fatal(err)
		}
		defer engine.Close()
		schedule.Tick()
		return engine.Stats().Bytes
	}
	plain, keeping := village().World(), village().World()
	keeper := &keepingHeights{HeightSource: keeping.Terrain}
	keeping.Terrain = keeper
	for _, budget := range []int64{systems.MinBudget, 2 * systems.DefaultBudget} {
		if charged := bytesAt(keeping, budget) - bytesAt(plain, budget); charged != keeper.limit || charged != budget/12 {
			t.Errorf("of %d bytes the source may keep %d, and is charged %d", budget, keeper.limit, charged)
		}
	}
}
