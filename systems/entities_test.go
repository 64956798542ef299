package systems_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

// flyAcrossVillage requires far more than a small budget holds.
func (r *fixture) flyAcrossVillage() {
	for x := 500.0; x < 6000; x += 25 {
		r.moveTo(x, 2000)
		r.tick()
	}
}

func TestPinnedEntitiesStayResidentAfterTheirViewerLeaves(t *testing.T) {
	const x, z = 8000, 8000
	source := village()
	r := newFixture(t, source, systems.Options{Budget: 20 << 20})
	r.moveTo(x, z+30)
	visitor := r.AddViewer(components.Viewer{Lens: components.NoCamera, Distance: 5}, standing(source, x, z))
	r.waitUntilIdle()
	r.schedule.Commands().Despawn(visitor)
	chunkKey, tileKey := source.TileAt(7, x, z), r.patchAt(x, z).Tile
	house, _ := r.Placement(195)
	pinned := []ecs.Entity{r.findEntity(chunkSubject(chunkKey)), r.findEntity(tileSubject(tileKey)), house}
	for _, entity := range pinned {
		ecs.Attach(r.schedule.Commands(), entity, components.Pinned{})
	}
	r.flyAcrossVillage()
	stats := r.Stats()
	if stats.Terrain.Evictions == 0 || stats.Tiles.Evictions < int64(stats.Layers) {
		t.Fatalf("the flight did not fill the budget: %+v", stats)
	}
	for index, entity := range pinned {
		if !r.schedule.World().Alive(entity) || *component[components.Residency](r, entity) != components.Resident {
			t.Errorf("pinned entity %d is not resident", index)
		}
	}
	if _, hasNeighbour := r.Placement(196); hasNeighbour || r.Ground(x, z).Certainty != systems.Exact || source.Asked(tileSubject(tileKey)) != 1 {
		t.Errorf("the ground is %+v, and an unpinned house has an entity: %v", r.Ground(x, z), hasNeighbour)
	}

	// A pinned chunk reloads with no viewer near it.
	expectedHeight, getHeight := r.Ground(x, z).Height-3, source.Height
	source.Height = func(x, z float64) float64 { return getHeight(x, z) - 3 }
	r.Invalidate(makeArea(x, z, 1))
	r.waitUntilIdle()
	if ground := r.Ground(x, z); ground.Certainty != systems.Exact || ground.Height > expectedHeight+0.01 {
		t.Errorf("after a reload the ground is %+v, expected height %g", ground, expectedHeight)
	}

	for _, entity := range pinned {
		ecs.Detach[components.Pinned](r.schedule.Commands(), entity)
	}
	r.run(40)
	if slices.ContainsFunc(pinned, r.schedule.World().Alive) {
		t.Error("an unpinned entity was not despawned")
	}
}

func TestPinnedChunksCountAgainstTheBudget(t *testing.T) {
	r := newFixture(t, village(), systems.Options{Budget: 24 << 20})
	r.schedule.AddSystemBefore("eviction", "pin everything", func(*ecs.World) {
		for _, entity := range slices.Concat(listEntities[components.Chunk](r), listEntities[components.Tile](r)) {
			ecs.Attach(r.schedule.Commands(), entity, components.Pinned{})
		}
	})
	r.flyAcrossVillage() // each tick checks the budget, and that there is no hole
	r.waitUntilIdle()
	if stats := r.Stats(); stats.Terrain.Evictions != 0 || stats.Tiles.Evictions != 0 || stats.PeakBytes > 24<<20 || r.Progress(r.viewer).Sharp {
		t.Errorf("progress = %+v, stats = %+v", r.Progress(r.viewer), stats)
	}
}

func TestDespawningAStreamedEntityReleasesItAndItIsRequestedAgain(t *testing.T) {
	for _, phase := range []ecs.Phase{ecs.Simulate, ecs.Poll, ecs.Stream, ecs.React} {
		r := newFixture(t, village(), systems.Options{})
		systems.AddKind(r.Engine, systems.CellKind[int]{
			Side: 256, Reach: 10, Bytes: func(int) int64 { return 8 },
			Load: func(context.Context, caches.TileKey) (int, error) { return 1, nil },
		})
		r.moveTo(8000, 8030)
		r.waitUntilIdle()
		r.run(130)
		expectedSet, despawned := r.getResidentSet(), listEntities[components.Residency](r)
		events := ecs.EventsOf[components.ResidencyChanged](r.schedule).Reader()
		r.setLoadDelay(100 * time.Millisecond)
		r.schedule.Add(phase, "despawn", func(*ecs.World) {
			for _, entity := range despawned {
				r.schedule.Commands().Despawn(entity)
			}
			r.schedule.Remove("despawn")
		})
		r.clock.Advance(tickLength)
		r.schedule.Tick()
		releasedKinds := map[components.Kind]bool{}
		for range 2 {
			for _, event := range events.Read() {
				releasedKinds[event.Kind] = releasedKinds[event.Kind] || event.From == components.Resident && event.To == components.Absent
			}
			r.tick() // which also checks that there is no hole
		}
		for _, kind := range []components.Kind{
			components.KindTile, components.KindChunk, components.KindCell, components.KindBakedModel,
			components.KindTexture, components.KindPlacement, components.KindPlacement + 1,
		} {
			if !releasedKinds[kind] {
				t.Errorf("%v phase: no event says that a %v was released", phase, kind)
			}
		}
		if stats := r.Stats(); stats.Cells.Bytes != 0 || stats.Models.Bytes != 0 || r.Ground(8000, 8000).Certainty == systems.Exact {
			t.Errorf("%v phase: data is still resident: %+v", phase, stats)
		}
		r.waitUntilIdle()
		r.run(130)
		r.expectResidentSet(expectedSet)
	}
}

func TestADespawnedPlacementIsSpawnedAgainWhileItsCellIsActive(t *testing.T) {
	r := newFixture(t, inn(red), systems.Options{})
	r.check(r.Place(2, innRef, standing(r.source, 4120, 4066)))
	r.waitUntilSharp()
	for _, id := range []uint64{1, 2} {
		entity, _ := r.Placement(id)
		expected := *component[components.Transform](r, entity)
		r.schedule.Commands().Despawn(entity)
		r.tick()
		if respawned, found := r.Placement(id); !found || respawned == entity || *component[components.Transform](r, respawned) != expected {
			t.Errorf("placement %d has a new entity: %v", id, found && respawned != entity)
		}
	}
}

func TestTheSystemsActOnRequestAndResidency(t *testing.T) {
	source := village()
	r := newFixture(t, source, systems.Options{})
	r.moveTo(8000, 8030)
	r.waitUntilIdle()
	tile := tileSubject(r.patchAt(8000, 8000).Tile)
	entity := r.findEntity(tile)
	request := *component[components.Request](r, entity)
	if request.LastRequiredTick != r.schedule.Ticks() || request.Priority < 10 || request.ByteCount < 256*256*4 {
		t.Errorf("a visible tile's request is %+v in tick %d", request, r.schedule.Ticks())
	}

	*component[components.Residency](r, entity) = components.Missing
	r.waitUntilIdle()
	if drawn := r.patchAt(8000, 8000).Tile; drawn != tile.Key.Parent() || source.Asked(tile) != 1 {
		t.Errorf("with the tile set to Missing, %v is drawn and read count = %d", drawn, source.Asked(tile))
	}
	*component[components.Residency](r, entity) = components.Absent
	r.waitUntilSharp()
	component[components.Request](r, entity).StaleTick = r.schedule.Ticks()
	r.waitUntilSharp()
	if readCount := source.Asked(tile); readCount != 3 {
		t.Errorf("after setting Absent and then StaleTick, read count = %d, expected 3", readCount)
	}

	// Zeroing everything loses no accounting, and the view recovers.
	for _, entity := range listEntities[components.Request](r) {
		*component[components.Request](r, entity) = components.Request{}
		*component[components.Residency](r, entity) = components.Absent
	}
	r.waitUntilSharp()
}

func TestPinnedTilesThatExceedTheAtlasAreNotLoadedRepeatedly(t *testing.T) {
	r := newFixture(t, village(), systems.Options{})
	r.waitUntilIdle()
	for _, entity := range listEntities[components.Tile](r) {
		pinEntity(r, entity)
	}
	r.check(r.SetBudget(32 << 20))
	r.run(600)
	r.expectNoLoads(func() { r.run(600) })
}
