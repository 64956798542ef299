package systems_test

import (
	"errors"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

func bakedModel(path string) components.Subject {
	return components.Subject{Kind: components.KindBakedModel, Path: path}
}

// inn returns level ground with placement 1 of the model "inn" ahead of the start.
func inn(colour [4]uint8) *testworld.Source {
	source := testworld.Level(8192)
	source.Baked["inn"] = testworld.Textured(16, colour)
	source.Place(1, "inn", testworld.House, standing(source, source.StartX, source.StartZ-30))
	return source
}

func (r *fixture) countPlacements() int {
	query := generic.NewFilter1[components.Placement]().Query(r.schedule.World())
	defer query.Close()
	return query.Count()
}

func (r *fixture) expectTextures(colours ...[4]uint8) {
	r.t.Helper()
	if got := slices.Collect(maps.Values(r.device.textures)); !slices.Equal(got, colours) {
		r.t.Fatalf("the device holds textures %v, want %v", got, colours)
	}
}

func TestABuildingAcrossFourCellsIsOneEntityWhileAnyIsWanted(t *testing.T) {
	source := testworld.Level(8192)
	source.Baked["keep"] = testworld.Textured(16, red)
	cells := caches.PackTileKey(3, 4, 4).Children()
	source.Place(7, "keep", testworld.House, standing(source, 4608, 4608), cells[:]...)
	r := newFixture(t, source, systems.Options{})
	r.moveTo(4608, 4640)
	r.waitUntilIdle()
	entity, _ := r.Placement(7)

	r.moveTo(5500, 5500) // only the south-east cell is in reach
	r.run(300)
	far := residencyOf(r, func(c *components.Cell) bool { return c.Key == cells[0] })
	if now, _ := r.Placement(7); now != entity || r.countPlacements() != 1 || far != components.Absent || r.getForm(7) != components.Baked {
		t.Errorf("there are %d entities, the far cell is %v, and the keep is %v", r.countPlacements(), far, r.getForm(7))
	}
	r.moveTo(100, 100)
	if r.run(300); r.countPlacements() != 0 {
		t.Error("the keep outlasts all of its cells")
	}
}

func TestPlacementsOfOneModelInAnySpellingLoadItOnce(t *testing.T) {
	source := testworld.Level(2048)
	source.Baked["world/inn.wmo"] = testworld.Textured(16, red)
	for i := range 1000 {
		path := [...]string{`World\Inn.WMO`, "world/inn.wmo", "./world//inn.wmo"}[i%3]
		source.Place(uint64(i), path, testworld.House, standing(source, 800+float64(i%40)*10, 800+float64(i/40)*10))
	}
	r := newFixture(t, source, systems.Options{})
	r.setLoadDelay(100 * time.Millisecond)
	r.waitUntilSharp()
	if asked := source.Asked(bakedModel("world/inn.wmo")); asked != 1 || r.countPlacements() != 1000 || r.BakedCache().Len() != 1 {
		t.Errorf("%d placements took %d loads", r.countPlacements(), asked)
	}
}

func TestModelsWithOneTextureShareIt(t *testing.T) {
	source := inn(red)
	source.Baked["twin"] = testworld.Textured(16, red)
	source.Place(2, "twin", testworld.House, standing(source, source.StartX+20, source.StartZ-30))
	r := newFixture(t, source, systems.Options{})
	r.waitUntilSharp()
	r.expectTextures(red)
}

func TestAModelFallsBackToLiveAndThenToAPlaceholder(t *testing.T) {
	source := inn(red)
	source.Fault = failing(bakedModel("inn"), errors.New("inn.model: format 2, not 1"))
	source.Live["inn"] = testworld.Textured(16, green)
	source.Place(2, "gone", testworld.House, standing(source, source.StartX+20, source.StartZ-30))
	r := newFixture(t, source, systems.Options{})
	r.waitUntilIdle()
	if r.getForm(1) != components.Live || r.getForm(2) != components.Placeholder {
		t.Fatalf("the forms are %v and %v", r.getForm(1), r.getForm(2))
	}
	if !r.BakedCache().IsMissing("inn") || r.BakedCache().IsMissing("gone") {
		t.Errorf("a broken file should be recorded and an absent one not: %+v", r.BakedCache().DiagnosticSnapshot())
	}
	r.expectTextures(green)
	r.expectReports("inn.model", "gone: absent")

	source.Fault = nil
	r.setLoadDelay(200 * time.Millisecond)
	r.Reset()
	r.waitUntil("baked", func() bool {
		if r.getForm(1) == components.Unseen || r.getForm(2) != components.Placeholder {
			t.Fatalf("during a reset the forms are %v and %v", r.getForm(1), r.getForm(2))
		}
		return r.getForm(1) == components.Baked
	})
}

func TestABakedFileIsFoundWhenItAppearsAndIsSoughtSeldom(t *testing.T) {
	source := inn(red)
	source.Live["inn"] = source.Baked["inn"]
	delete(source.Baked, "inn")
	r := newFixture(t, source, systems.Options{})
	r.waitUntilSharp()
	r.run(60 * 60)
	if asked := source.Asked(bakedModel("inn")); asked < 3 || asked > 8 || r.getForm(1) != components.Live {
		t.Errorf("in a minute it was sought %d times, and is drawn %v", asked, r.getForm(1))
	}
	source.Baked["inn"] = testworld.Textured(16, green)
	r.waitUntil("baked", func() bool { return r.getForm(1) == components.Baked })
	r.expectReports()
}

func TestBigPlacementsStreamFromFartherAway(t *testing.T) {
	source := inn(red)
	at := standing(source, source.StartX, source.StartZ-3000)
	source.Place(2, "inn", testworld.House, at)
	at.Scale = 10
	source.Place(3, "inn", testworld.House, at)
	r := newFixture(t, source, systems.Options{})
	r.waitUntilIdle()
	if _, small := r.Placement(2); small || r.getForm(3) != components.Baked {
		t.Errorf("3 km away, the small one has an entity: %v; the big one is %v", small, r.getForm(3))
	}
}

func TestPlacementsAreAddedMovedAndRemovedWhileRunning(t *testing.T) {
	source := inn(red)
	source.Baked["cart"] = testworld.Textured(16, green)
	source.Place(2, "inn", testworld.House, standing(source, source.StartX+20, source.StartZ-30))
	source.Place(4, "inn", testworld.House, standing(source, 200, 200))
	r := newFixture(t, source, systems.Options{})
	r.waitUntilSharp()

	moved := standing(source, source.StartX-50, source.StartZ-60)
	r.RemovePlacement(1)
	if err := errors.Join(r.MovePlacement(2, moved), r.MovePlacement(4, standing(source, 210, 200)),
		r.Place(3, assets.ModelRef{Path: "cart", Bounds: testworld.House}, standing(source, source.StartX, source.StartZ-9))); err != nil {
		t.Fatal(err)
	}
	for range 2 { // the second time, after the cell has gone and come back
		r.moveTo(source.StartX, source.StartZ)
		r.waitUntilSharp()
		entity, _ := r.Placement(2)
		if _, back := r.Placement(1); back || component[components.Bounds](r, entity).Box != moved.Bound(testworld.House) || r.getForm(3) != components.Baked {
			t.Errorf("the removed one is back: %v; the moved one is at %v; the added one is %v", back, component[components.Bounds](r, entity), r.getForm(3))
		}
		r.moveTo(200, 230)
		r.run(300)
	}
	if entity, _ := r.Placement(4); component[components.Transform](r, entity).Position[0] != 210 {
		t.Error("a move that was made before the placement streamed in was lost")
	}
	if r.Place(5, assets.ModelRef{}, moved) == nil || r.MovePlacement(2, assets.Transform{Scale: -1}) == nil {
		t.Error("a placement with no model, or a negative scale, was taken")
	}
	if r.Place(5, assets.ModelRef{Path: "inn"}, moved) == nil {
		t.Error("a model with no bounds was taken")
	}
}

func TestAPlacementHasItsRowsExtraColumns(t *testing.T) {
	source := inn(red)
	source.Properties = assets.Properties{Names: []string{"Keeper"}, Text: "Marta", Ends: []uint32{5}}
	r := newFixture(t, source, systems.Options{})
	r.waitUntilSharp()
	keeper, _ := r.Property(1, "keeper")
	if _, other := r.Property(1, "cook"); keeper != "Marta" || other {
		t.Errorf("the keeper is %q, and there is a cook: %v", keeper, other)
	}
}

func TestObstaclesAreTheSolidTrianglesNearABox(t *testing.T) {
	source := testworld.Level(256)
	leaves, ramp := testworld.Box(testworld.House, green), testworld.Box(assets.Box{Min: [3]float64{9, 0, -1}, Max: [3]float64{11, 1, 1}}, red)
	leaves.Material.Role, ramp.Material.Role = assets.Decoration, assets.Collider
	source.Baked["inn"] = testworld.Model(testworld.Box(testworld.House, red), leaves, ramp)
	at := standing(source, 128, 100)
	at.Yaw, at.Scale = 90, 2 // which puts the ramp 20 m to the north
	source.Place(1, "inn", source.Baked["inn"]().Bounds(), at)
	r := newFixture(t, source, systems.Options{})
	around := func(x, z float64) assets.Box {
		return assets.Rect{MinX: x, MinZ: z, MaxX: x, MaxZ: z}.Padded(0.5).Between(1.5, 2.5)
	}
	r.setLoadDelay(100 * time.Millisecond)
	r.waitUntil("spawned", func() bool { return r.countPlacements() == 1 })
	if _, complete := r.AppendObstacles(nil, around(128, 108)); complete {
		t.Error("a wall that has not loaded is not waited for")
	}
	r.waitUntilSharp()
	wall, complete := r.AppendObstacles(nil, around(128, 108))
	top, _ := r.AppendObstacles(nil, around(128, 80))
	inside, _ := r.AppendObstacles(nil, around(128, 100))
	if len(wall) != 2 || !complete || math.Abs(wall[0][0][2]-108) > 1e-9 || len(top) != 2 || top[0][0][1] != 2 || len(inside) != 0 {
		t.Errorf("at the wall: %v; on the ramp: %v; inside: %v", wall, top, inside)
	}
}

func TestAGameMayRemoveAPlacementsEntityItself(t *testing.T) {
	r := newFixture(t, inn(red), systems.Options{})
	r.waitUntilSharp()
	entity, _ := r.Placement(1)
	r.schedule.Commands().Despawn(entity)
	r.moveTo(100, 100)
	r.run(300)
	r.moveTo(r.source.StartX, r.source.StartZ)
	if r.waitUntilSharp(); r.getForm(1) != components.Baked {
		t.Errorf("it came back %v", r.getForm(1))
	}
}

func TestWhatAGamePlacesCannotChangeTheBoundsOfAListedModel(t *testing.T) {
	r := newFixture(t, inn(red), systems.Options{})
	r.waitUntilSharp()
	entity, _ := r.Placement(1)
	placements := generic.NewMap[components.Placement](r.schedule.World())
	listed, _ := r.Model(placements.Get(entity).Model)
	if err := r.Place(2, assets.ModelRef{Path: listed.Path, Bounds: assets.Box{Max: [3]float64{1, 1, 1}}}, assets.Transform{}); err != nil {
		t.Fatal(err)
	}
	r.run(2)
	if now, _ := r.Model(placements.Get(entity).Model); now != listed {
		t.Errorf("the model is %+v, and was %+v", now, listed)
	}
}
