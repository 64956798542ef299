package systems

import (
	"fmt"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/systems/internal/budget"
	"github.com/overland-engine/overland/systems/internal/loader"
)

// MinBudget is the smallest budget that holds the floor: the smallest atlas page, and a load allowance.
const MinBudget = 16 << 20

// maxFailedCount bounds the inactive assets whose failure is remembered, under any budget.
const maxFailedCount = 4096

// CheckBudget returns the error that [Install] would for a budget.
func CheckBudget(byteCount int64) error {
	if byteCount < MinBudget {
		return fmt.Errorf("a memory budget of %.4gMiB cannot hold the floor of the world; the least that works is %dMiB",
			float64(byteCount)/(1<<20), MinBudget>>20)
	}
	return nil
}

func checkWorld(world *assets.World) error {
	if err := world.Validate(); err != nil {
		return fmt.Errorf("cannot stream %q: %w", world.Name, err)
	}
	return nil
}

// worldSource is the resource that holds the streamed world and its loader.
type worldSource struct {
	world  *assets.World
	loader *loader.Loader
}

func (s *worldSource) getInfo() *assets.Info { return &s.world.Info }

// open replaces the loader with an empty one for world. It sizes the loader's cache, the sources' caches
// and the list of failed assets from the budget, and charges them as overhead.
func (s *worldSource) open(world *assets.World, requests *requestTable) {
	memory := requests.budget
	target := memory.GetTarget()
	sourceTileCount := int(max(2, min(target/(16<<20), 16)))
	s.world = world
	s.loader = loader.New(world, sourceTileCount)
	requests.maxFailedCount = int(min(target/(64<<10), maxFailedCount))
	requests.trimFailed()

	retainedRootBytes := assets.ImageTileBytes + terrain.BytesFor(terrain.Cells)
	overheadBytes := loader.Bytes(sourceTileCount) + retainedRootBytes + int64(requests.maxFailedCount)*assetOverheadBytes
	keepers := getKeepers(world)
	for _, keeper := range keepers {
		partBytes := min(target/12, 64<<20) / int64(len(keepers))
		keeper.KeepAtMost(partBytes)
		overheadBytes += partBytes
	}
	memory.Charge(budget.Overhead, overheadBytes-memory.GetCharged(budget.Overhead))
}

// getKeepers returns each of world's source fields that has a cache.
func getKeepers(world *assets.World) (keepers []assets.Keeper) {
	for _, source := range [...]any{world.Terrain, world.Imagery, world.Placements, world.Models, world.LiveModels} {
		if keeper, ok := source.(assets.Keeper); ok {
			keepers = append(keepers, keeper)
		}
	}
	return keepers
}
