package systems_test

import (
	"errors"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

func TestCollisionIsIncompleteWhereAModelOrCellIsNotResident(t *testing.T) {
	const x, z = 4096, 4066 // of the inn
	cell := components.Subject{Kind: components.KindCell, Key: inn(red).CellFor(new(standing(inn(red), x, z)).Bound(testworld.House))}
	for name, test := range map[string]struct {
		prepare              func(source *testworld.Source)
		isListed, isComplete bool
	}{
		"resident":      {func(*testworld.Source) {}, true, true},
		"model refused": {func(source *testworld.Source) { source.Baked["inn"] = newHeavyModel(32 << 20) }, true, false},
		"model failed":  {func(source *testworld.Source) { source.Fault = failing(bakedModel("inn"), errors.New("corrupt")) }, true, false},
		"model absent":  {func(source *testworld.Source) { delete(source.Baked, "inn") }, true, false},
		"cell failed":   {func(source *testworld.Source) { source.Fault = failing(cell, errors.New("corrupt")) }, false, false},
		"cell refused": {func(source *testworld.Source) {
			for id := range uint64(50_000) {
				source.Place(2+id, "inn", testworld.House, standing(source, x, z))
			}
		}, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			source := inn(red)
			test.prepare(source)
			r := newFixture(t, source, systems.Options{Budget: 32 << 20})
			r.waitUntilIdle()
			area := makeArea(x, z+4, 0.5)
			triangles, isComplete := r.AppendObstacles(nil, area.Between(1, 2))
			triangles = r.AppendPlaceholders(triangles, area.Between(1, 2), [3]float64{x, 1, z + 5})
			if r.IsCollisionPending(area.Between(1, 2)) {
				t.Error("collision is pending with no load to wait for")
			}
			if r.Listed(area) != test.isListed || isComplete != test.isComplete || test.isListed && len(triangles) != 2 {
				t.Errorf("listed = %v, complete = %v, triangle count = %d; expected %v and %v", r.Listed(area), isComplete, len(triangles), test.isListed, test.isComplete)
			}
		})
	}
}

func TestCollisionIsCorrectOrIncompleteAtEveryResolution(t *testing.T) {
	crate := assets.Box{Min: [3]float64{-0.5, 0, -0.5}, Max: [3]float64{0.5, 1, 0.5}}
	for _, isPlacedByGame := range []bool{true, false} {
		for _, viewer := range []components.Viewer{{Width: 426, Height: 240}, {Width: 1920, Height: 1080}, {Lens: components.NoCamera, Distance: 300}} {
			source := testworld.Level(2048)
			source.Baked["crate"] = testworld.Model(testworld.Box(crate, red))
			distances := []float64{10, 100, 250, 900}
			for id, distance := range distances {
				if !isPlacedByGame {
					source.Place(uint64(id), "crate", crate, standing(source, 1030, 1024-distance))
				}
			}
			r := newFixture(t, source, systems.Options{})
			*component[components.Viewer](r, r.viewer) = viewer
			for id, distance := range distances {
				if isPlacedByGame {
					r.check(r.Place(uint64(id), assets.ModelRef{Path: "crate", Bounds: crate}, standing(source, 1030, 1024-distance)))
				}
			}
			r.waitUntilIdle()
			for _, distance := range distances {
				area := makeArea(1030, 1024-distance, 1)
				triangles, isComplete := r.AppendObstacles(nil, area.Between(-1, 2))
				mustBeComplete := distance == 10 || viewer.Lens == components.NoCamera && distance < 300
				mustBeIncomplete := distance == 900 || distance == 250 && viewer.Height == 240
				if isComplete && (len(triangles) != 12 || mustBeIncomplete) || !isComplete && mustBeComplete || r.Listed(area) != isComplete {
					t.Errorf("%+v at %g m: complete = %v, listed = %v, triangle count = %d", viewer, distance, isComplete, r.Listed(area), len(triangles))
				}
			}
		}
	}
}
