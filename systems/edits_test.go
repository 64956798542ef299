package systems_test

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

var innRef = assets.ModelRef{Path: "inn", Bounds: testworld.House}

func measureHeap() int64 {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return int64(memory.HeapAlloc)
}

func TestPlacedObjectsStreamByCell(t *testing.T) {
	source := testworld.Level(65536)
	source.Baked["inn"] = testworld.Textured(16, red)
	r := newFixture(t, source, systems.Options{})
	r.moveTo(1000, 1000)
	r.waitUntilIdle()
	r.run(60)
	entityCount := r.countEntities()
	for id := range uint64(100_000) {
		r.check(r.Place(id, innRef, standing(source, 20_000+100*float64(id%400), 20_000+100*float64(id/400))))
	}
	r.run(3)
	if r.countEntities() != entityCount || testing.AllocsPerRun(20, r.schedule.Tick) != 0 {
		t.Fatalf("with all objects out of range, entity count = %d, expected %d, or a tick allocates", r.countEntities(), entityCount)
	}

	r.moveTo(30_000, 30_010)
	r.waitUntilSharp()
	if count := r.countPlacements(); count < 100 || count > 1000 || r.getForm(100*400+100) != components.Baked {
		t.Errorf("in range, %d placements have entities and the nearest is %v", count, r.getForm(100*400+100))
	}
	r.moveTo(1000, 1000)
	r.run(200)
	if r.countEntities() != entityCount {
		t.Errorf("after leaving, entity count = %d, expected %d", r.countEntities(), entityCount)
	}
}

func TestAMovedPlacementKeepsItsEntityAcrossCells(t *testing.T) {
	source := inn(red)
	r := newFixture(t, source, systems.Options{})
	r.waitUntilSharp()
	expected, _ := r.Placement(1)
	for x := 4096.0; x < 6000; x += 10 {
		r.check(r.MovePlacement(1, standing(source, x, 4066)))
		r.moveTo(x, 4096)
		r.tick()
		triangles, _ := r.AppendObstacles(nil, makeArea(x, 4070, 0.5).Between(1, 2))
		if entity, _ := r.Placement(1); entity != expected || len(triangles) != 2 {
			t.Fatalf("at x = %g the entity is %v, expected %v, with %d triangles", x, entity, expected, len(triangles))
		}
	}
}

func TestPlacingAndRemovingAMillionTimesKeepsTheHeapLevel(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes several million edits")
	}
	random := rand.New(rand.NewPCG(1, 1))
	for name, test := range map[string]struct {
		batchSize uint64
		makeID    func(index uint64) uint64
	}{
		"consecutive IDs": {1000, func(index uint64) uint64 { return 1000 + index }},
		"scattered IDs":   {1000, func(index uint64) uint64 { return (1000 + index) * 0x9e3779b97f4a7c15 }},
		"large batches":   {250_000, func(index uint64) uint64 { return 1000 + index }},
	} {
		source := inn(red)
		r := newFixture(t, source, systems.Options{})
		r.waitUntilSharp()
		startHeap := measureHeap()
		for first := uint64(0); first < 1_000_000; first += test.batchSize {
			for index := range test.batchSize {
				r.check(r.Place(test.makeID(first+index), innRef, standing(source, random.Float64()*source.Size, random.Float64()*source.Size)))
			}
			r.schedule.Tick()
			for index := range test.batchSize {
				r.RemovePlacement(test.makeID(first + index))
			}
			r.schedule.Tick()
		}
		r.tick()
		if growth := measureHeap() - startHeap; growth > 3<<20 || r.countPlacements() != 1 {
			t.Errorf("%s: the heap grew by %d bytes, and placement count = %d, expected 1", name, growth, r.countPlacements())
		}
	}
}

func TestAReplacedAndRemovedPlacementOfTheWorldDoesNotStreamIn(t *testing.T) {
	source := inn(red)
	r := newFixture(t, source, systems.Options{})
	r.moveTo(100, 100)
	r.check(r.Place(1, innRef, standing(source, 100, 80))) // before its cell has ever loaded
	r.waitUntilSharp()
	r.RemovePlacement(1)
	r.check(r.MovePlacement(1, standing(source, 4096, 4000)))
	for range 2 {
		r.moveTo(source.StartX, source.StartZ)
		r.waitUntilIdle()
		if _, found := r.Placement(1); found {
			t.Fatal("the removed placement has an entity")
		}
		// Now that the world has listed the ID, no number of other removals displaces it.
		r.moveTo(100, 100)
		for id := range uint64(10_000) {
			r.check(r.Place(1000*(id+1), innRef, standing(source, 100, 80)))
			r.RemovePlacement(1000 * (id + 1))
		}
		r.run(200)
	}
}

func TestReloadWorldKeepsEditsWhenTheLayoutChanges(t *testing.T) {
	for name, change := range map[string]func(source *testworld.Source){
		"imagery": func(source *testworld.Source) {
			source.Colour = func(key caches.TileKey, _, _ float64) [4]uint8 {
				stamp := stampOf(key)
				return [4]uint8{stamp[0], stamp[1], stamp[2], 255}
			}
		},
		"terrain zoom": func(source *testworld.Source) { source.TerrainZoom = 2 },
		"size":         func(source *testworld.Source) { source.Size = 12_000 },
	} {
		t.Run(name, func(t *testing.T) {
			build := func(change func(*testworld.Source)) *testworld.Source {
				source := testworld.Level(8192)
				change(source)
				source.Baked["inn"] = testworld.Textured(16, red)
				for id := range uint64(3) {
					source.Place(id, "inn", testworld.House, standing(source, 4096+20*float64(id), 4066))
				}
				return source
			}
			r := newFixture(t, build(func(*testworld.Source) {}), systems.Options{})
			r.waitUntilSharp()
			moved, placed := standing(r.source, 4000, 4050), standing(r.source, 4050, 4050)
			r.RemovePlacement(0)
			r.check(errors.Join(r.MovePlacement(1, moved), r.Place(7, innRef, placed)))
			r.waitUntilSharp()

			r.source = build(change)
			r.check(r.ReloadWorld(r.source.World()))
			r.waitUntilSharp()
			for id, expected := range map[uint64]assets.Transform{1: moved, 7: placed, 2: standing(r.source, 4136, 4066)} {
				if entity, found := r.Placement(id); !found || *component[components.Transform](r, entity) != expected {
					t.Errorf("placement %d has an entity: %v; expected it at %v", id, found, expected.Position)
				}
			}
			if r.countPlacements() != 3 {
				t.Errorf("placement count = %d, expected 3", r.countPlacements())
			}

			r.check(r.SetWorld(r.source.World()))
			r.waitUntilSharp()
			if _, isPlaced := r.Placement(7); isPlaced || r.getForm(0) != components.Baked {
				t.Error("SetWorld kept the edits")
			}
		})
	}
}

func TestPlacementsThatKeepMovingStreamOut(t *testing.T) {
	source := testworld.Level(65536)
	source.Baked["inn"] = testworld.Textured(16, red)
	r := newFixture(t, source, systems.Options{})
	r.skipsAudit = true
	r.moveTo(1000, 1000)
	const count = 500
	getTransform := func(id uint64, tick int) assets.Transform {
		return standing(source, 30000+float64(id)*4+float64(tick)*4*float64(int(id%2)*2-1), 30000)
	}
	for id := uint64(1); id <= count; id++ {
		r.check(r.Place(id, innRef, getTransform(id, 0)))
	}
	r.check(r.Place(0, innRef, standing(source, 1000, 990)))
	r.waitUntilIdle()
	for tick := range 300 {
		for id := range uint64(count + 1) {
			r.check(r.MovePlacement(id, getTransform(id, tick)))
		}
		r.tick()
	}
	if entityCount := r.countPlacements(); entityCount != 0 {
		t.Errorf("entity count 40 km from the viewer = %d, expected 0", entityCount)
	}
}

func TestAHighPlacementAppearsForAStationaryCamera(t *testing.T) {
	source := testworld.Level(8192)
	source.Baked["inn"] = testworld.Textured(16, red)
	r := newFixture(t, source, systems.Options{})
	*r.getTransform() = components.Transform{Position: [3]float64{4100, 5000, 4130}}
	r.check(r.Place(1, innRef, standing(source, 4100, 4100)))
	r.waitUntilIdle()
	r.run(60)
	r.check(r.Place(2, innRef, assets.Transform{Position: [3]float64{4100, 5000, 4100}}))
	r.run(300)
	if _, found := r.Placement(2); !found {
		t.Errorf("placement 30 m from the camera has no entity; progress = %+v", r.Progress(r.viewer))
	}
}

func TestAMovedPlacementGetsTheBoundsOfItsReloadedModel(t *testing.T) {
	source := inn(red)
	r := newFixture(t, source, systems.Options{})
	r.waitUntilSharp()
	r.check(r.MovePlacement(1, standing(source, 4096, 4060)))
	r.waitUntilSharp()
	large := assets.Box{Min: [3]float64{-7, 0, -7}, Max: [3]float64{7, 6, 7}}
	r.source = testworld.Level(8192)
	r.source.Baked["inn"] = testworld.Model(testworld.Box(large, red))
	r.source.Place(1, "inn", large, standing(source, 4096, 4066))
	r.check(r.ReloadWorld(r.source.World()))
	r.waitUntilIdle()
	if triangles, complete := r.AppendObstacles(nil, makeArea(4096, 4067, 0.5).Between(1, 2)); !complete || len(triangles) != 2 {
		t.Errorf("at the wall of the reloaded model, complete = %v and triangle count = %d, expected true and 2", complete, len(triangles))
	}
}

func TestAPlacementInAWorldWithNoModelSourceIsAPlaceholder(t *testing.T) {
	source := testworld.Level(1024)
	r := newFixture(t, source, systems.Options{})
	world := source.World()
	world.Placements, world.Models, world.LiveModels = nil, nil, nil
	r.check(r.SetWorld(world))
	r.check(r.Place(1, innRef, standing(source, 500, 480)))
	r.waitUntilIdle()
	if r.getForm(1) != components.Placeholder {
		t.Errorf("form = %v", r.getForm(1))
	}
}

func TestAPlacementOutsideTheWorldHasCollision(t *testing.T) {
	source := testworld.Level(1024)
	source.Baked["inn"] = testworld.Textured(16, red)
	r := newFixture(t, source, systems.Options{})
	for _, x := range []float64{-3000, 5000} {
		r.check(r.Place(1, innRef, standing(source, x, 480)))
		r.moveTo(x, 500)
		r.holesAllowed = true
		r.waitUntilIdle()
		if triangles, complete := r.AppendObstacles(nil, makeArea(x, 484, 0.5).Between(1, 2)); !complete || len(triangles) != 2 {
			t.Errorf("x = %g: complete = %v, %d triangles", x, complete, len(triangles))
		}
	}
}
