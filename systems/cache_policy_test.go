package systems_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

// These tests fail if a cache core loses its eviction order, pins, limits or states. They observe only
// loads and forms, so they turn off the audit, which reads the caches.

// visit moves the viewer to a point, and ticks until what it left has been despawned. It returns the number
// of loads that started.
func (r *fixture) visit(x, z float64) int64 {
	startCount := r.Stats().Loads.Started
	r.moveTo(x, z)
	r.waitUntilIdle()
	r.run(10)
	return r.Stats().Loads.Started - startCount
}

// expectRecentLocationIsCached alternates between a home location and new ones until hasEvictedEnough is
// true. Home is the oldest and the most recently used, so only LRU order keeps it cached throughout. The
// first of the other locations must have been evicted.
func (r *fixture) expectRecentLocationIsCached(hasEvictedEnough func() bool) {
	r.t.Helper()
	const homeX, homeZ = 300, 300
	r.skipsAudit = true
	r.visit(homeX, homeZ)
	for index := 0; !hasEvictedEnough(); index++ {
		if index == 60 {
			r.t.Fatalf("the cache evicts too little: %+v", r.Stats())
		}
		r.visit(2348+2048*float64(index%7), 2348+2048*float64(index/7))
		if loadCount := r.visit(homeX, homeZ); loadCount != 0 {
			r.t.Fatalf("after location %d, returning home took %d loads, expected 0", index, loadCount)
		}
	}
	if r.visit(2348, 2348) == 0 {
		r.t.Error("the least recently used location is still cached")
	}
}

func TestTheTileCacheEvictsTheLeastRecentlyUsedLayer(t *testing.T) {
	source := testworld.New(16384, 6, 0, 0, func(_, _ float64) float64 { return 0 })
	r := newFixture(t, source, systems.Options{Budget: 40 << 20})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Lens: components.TopDown, Width: 64, Height: 64, MetresPerPixel: 1}
	r.expectRecentLocationIsCached(func() bool { return r.Stats().Tiles.Evictions > int64(r.Stats().Layers) })
}

func TestTheTileCacheDoesNotEvictAPinnedLayer(t *testing.T) {
	r := newFixture(t, village(), systems.Options{Budget: 40 << 20})
	r.skipsAudit = true
	r.moveTo(8000, 8030)
	r.waitUntilIdle()
	// No viewer uses the tile during the flight, so it becomes the least recently used.
	tile := tileSubject(r.patchAt(8000, 8000).Tile)
	ecs.Attach(r.schedule.Commands(), r.findEntity(tile), components.Pinned{})
	r.flyAcrossVillage()
	if stats := r.Stats(); r.source.Asked(tile) != 1 || stats.Tiles.Evictions < int64(stats.Layers) {
		t.Errorf("read count = %d, expected 1; tiles = %+v", r.source.Asked(tile), stats.Tiles)
	}
}

func TestTheMeshCacheHoldsTheMostRecentLocations(t *testing.T) {
	r := newFixture(t, testworld.Hills(), systems.Options{Budget: systems.MinBudget})
	r.skipsAudit = true
	*component[components.Viewer](r, r.viewer) = components.Viewer{Lens: components.NoCamera, Distance: 100}
	getLocation := func(index int) (x, z float64) { return 300 + 2048*float64(index%8), 300 + 2048*float64(index/8) }
	const locationCount = 64
	for index := range locationCount {
		r.visit(getLocation(index))
	}
	// Ground reads the cache without changing its order.
	var certainties []systems.Certainty
	for index := range locationCount {
		certainties = append(certainties, r.Ground(getLocation(index)).Certainty)
	}
	if !slices.IsSorted(certainties) || certainties[0] != systems.Coarse || certainties[locationCount-10] != systems.Exact {
		t.Errorf("from the oldest location to the newest, the ground is %v", certainties)
	}
}

func TestTheMeshCacheEvictsTheLeastRecentlyUsedMeshWithinTheBudget(t *testing.T) {
	r := newFixture(t, testworld.Hills(), systems.Options{Budget: systems.MinBudget})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Lens: components.NoCamera, Distance: 100}
	r.expectRecentLocationIsCached(func() bool { return r.Stats().Terrain.Evictions > 100 })
	if stats := r.Stats(); stats.PeakBytes > stats.Budget {
		t.Errorf("peak bytes = %d, budget = %d", stats.PeakBytes, stats.Budget)
	}
}

func TestAMissingBakedModelFallsBackAndIsNotRequestedOnARevisit(t *testing.T) {
	source := inn(red)
	source.Fault = failing(bakedModel("inn"), errors.New("corrupt"))
	source.Live["inn"] = testworld.Textured(16, green)
	r := newFixture(t, source, systems.Options{})
	r.skipsAudit = true
	for range 2 {
		r.visit(source.StartX, source.StartZ)
		if form, readCount := r.getForm(1), source.Asked(bakedModel("inn")); form != components.Live || readCount != 1 {
			t.Fatalf("form = %v after %d baked reads, expected live after 1", form, readCount)
		}
		r.visit(100, 100)
		r.run(130)
	}
}

func TestAPlacementIsPendingWhileItsModelLoads(t *testing.T) {
	source := inn(red)
	r := newFixture(t, source, systems.Options{})
	r.skipsAudit = true
	r.waitUntil("spawned", func() bool { return r.countPlacements() == 1 })
	entity, _ := r.Placement(1)
	if residency := *component[components.Residency](r, entity); residency != components.Pending {
		t.Fatalf("while its model loads the placement is %v", residency)
	}
	r.waitUntilSharp()
	if form, readCount := r.getForm(1), source.Asked(bakedModel("inn")); form != components.Baked || readCount != 1 {
		t.Errorf("form = %v after %d reads, expected baked after 1", form, readCount)
	}
}
