package systems

import (
	"fmt"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems/internal/budget"
	"github.com/overland-engine/overland/systems/internal/loadqueue"
)

// Install adds the engine's resources and systems to a schedule. Nothing loads until an entity has a
// [components.Viewer] and a [components.Transform].
func Install(schedule *ecs.Schedule, streamed *assets.World, options Options) (*Engine, error) {
	options = options.withDefaults()
	if err := CheckBudget(options.Budget); err != nil {
		return nil, err
	}
	if err := checkWorld(streamed); err != nil {
		return nil, err
	}
	world := schedule.World()
	addResources(schedule, streamed, &options)

	schedule.Add(ecs.Poll, "request-poll", NewRequestPollSystem(world).Update)
	schedule.Add(ecs.Stream, "streaming", NewStreamingSystem(world).Update)
	schedule.Add(ecs.Evict, "eviction", NewEvictionSystem(world).Update)
	schedule.Add(ecs.Evict, "placements", NewPlacementSystem(world).Update)

	return addResource(world, &Engine{
		world:      world,
		commands:   schedule.Commands(),
		mapper:     generic.NewMap2[components.Viewer, components.Transform](world),
		source:     getResource[worldSource](world),
		budget:     getResource[budget.Budget](world),
		changes:    getResource[changeQueue](world),
		requests:   getResource[requestTable](world),
		viewers:    getResource[viewerSet](world),
		terrain:    getResource[terrainSelector](world),
		cells:      getResource[cellKind](world),
		models:     getResource[modelLibrary](world),
		placements: getResource[placementStore](world),
	}), nil
}

// addResources adds the state that the systems share. Each constructor reads the resources before it.
func addResources(schedule *ecs.Schedule, streamed *assets.World, options *Options) {
	world := schedule.World()
	addResource(world, schedule)
	addResource(world, options)
	addResource(world, &reporter{callback: options.Report})
	addResource(world, new(changeQueue))
	memory := addResource(world, new(budget.Budget))
	memory.SetTarget(options.Budget)
	addResource(world, loadqueue.New[asset](options.Executor, memory))
	requests := addResource(world, newRequestTable(schedule))
	source := addResource(world, new(worldSource))
	source.open(streamed, requests)

	models := addResource(world, &modelLibrary{source: source, requests: requests, byPath: map[string]*modelRecord{}})
	models.placements = addResource(world, newPlacementStore(world))
	addResource(world, newViewerSet(world))
	addResource(world, newPinSet(world))
	addResource(world, new(terrainSelection))

	// The kinds require their assets in this order, and each from the cells on depends on the one before.
	addResource(world, newTileKind(world))
	addResource(world, newChunkKind(world))
	addResource(world, newCellKind(world))
	models.baked = newModelKind(world, models, components.KindBakedModel, components.Baked)
	models.live = newModelKind(world, models, components.KindLiveModel, components.Live)
	models.textures = newTextureKind(world, models)

	addResource(world, newTerrainSelector(world))
}

func addResource[T any](world *ecs.World, resource *T) *T {
	ecs.AddResource(world, resource)
	return resource
}

// getResource returns one of the resources that Install adds. It panics if world has no engine.
func getResource[T any](world *ecs.World) *T {
	resource := ecs.Resource[T](world)
	if resource == nil {
		panic(fmt.Sprintf("systems: the world has no resource %T: call Install first", resource))
	}
	return resource
}
