package systems_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

func TestContinuousInvalidationShowsChangesOneLoadBehind(t *testing.T) {
	for _, test := range []struct {
		intervalTicks int
		loadDelay     time.Duration
		budget        int64
		maxLagTicks   float64
	}{
		{1, 0, systems.DefaultBudget, 2},
		{3, 45 * time.Millisecond, systems.DefaultBudget, 6},
		{1, 100 * time.Millisecond, systems.DefaultBudget, 8},
		// The load allowance holds only a few of the reloads at once, and the deepest must get their turn.
		{1, 45 * time.Millisecond, systems.MinBudget, 40},
	} {
		t.Run(fmt.Sprintf("%+v", test), func(t *testing.T) {
			const x, z = 1100, 1100
			height := 0.0 // rises by 1 per tick
			source := testworld.New(2048, 2, 0, 200, func(_, _ float64) float64 { return height })
			r := newFixture(t, source, systems.Options{Budget: test.budget})
			r.AddViewer(components.Viewer{Lens: components.NoCamera, Distance: 5}, standing(source, x, z))
			*r.getTransform() = components.Transform{Position: [3]float64{x, 210, z}, Pitch: -80}
			r.waitUntilIdle()
			r.setLoadDelay(test.loadDelay)
			for tick := range 90 {
				if tick%test.intervalTicks == 0 {
					height = float64(tick + 1)
					r.Invalidate(makeArea(x, z, 4))
				}
				r.tick()
				ground := r.Ground(x, z)
				if lag := height - ground.Height; lag > test.maxLagTicks || lag > 0 && (ground.Certainty == systems.Exact || !ground.Outdated) {
					t.Fatalf("tick %d: the ground is %+v, and the source's height is %g", tick, ground, height)
				}
			}
			r.waitUntilIdle()
			if ground := r.Ground(x, z); ground.Height != height || ground.Certainty != systems.Exact || r.Stats().Loads.Cancelled != 0 {
				t.Errorf("the ground ends as %+v, expected exactly %g; loads = %+v", ground, height, r.Stats().Loads)
			}
		})
	}
}

func TestContinuousInvalidationDoesNotBlockFirstLoads(t *testing.T) {
	r := newFixture(t, inn(red), systems.Options{})
	r.setLoadDelay(45 * time.Millisecond)
	for range 60 {
		r.Invalidate(r.Info().Extent())
		r.InvalidateModel("inn")
		r.tick()
	}
	area := makeArea(4096, 4070, 1)
	if _, complete := r.AppendObstacles(nil, area.Between(1, 2)); !complete || !r.Progress(r.viewer).Complete || r.getForm(1) != components.Baked {
		t.Errorf("collision complete = %v, progress = %+v, form = %v", complete, r.Progress(r.viewer), r.getForm(1))
	}
}

func TestInvalidationKeepsTheBackoffOfAFailingSource(t *testing.T) {
	source := inn(red)
	cell := components.Subject{Kind: components.KindCell, Key: source.TileAt(4, 4096, 4066)}
	source.Fault = failing(cell, &assets.TryAgainError{Err: errors.New("429"), After: time.Minute})
	r := newFixture(t, source, systems.Options{})
	for range 60 {
		r.Invalidate(r.Info().Extent(), components.KindCell)
		r.tick()
	}
	if readCount := source.Asked(cell); readCount != 1 {
		t.Errorf("read count = %d, expected 1", readCount)
	}
}

func TestInvalidateReloadsOnlyTheGivenKinds(t *testing.T) {
	source := village()
	r := newFixture(t, source, systems.Options{})
	loadCount, closeCount := 0, 0
	herds := systems.AddKind(r.Engine, systems.CellKind[int]{
		Name: "herds", Side: 256, Reach: 10,
		Load:  func(context.Context, caches.TileKey) (int, error) { loadCount++; return 0, nil },
		Bytes: func(int) int64 { return 8 },
		Close: func(caches.TileKey, int) { closeCount++ },
	})
	const x, z = 8050, 8030
	r.moveTo(x, z)
	r.waitUntilIdle()
	tile, cell := tileSubject(source.TileAt(5, x, z)), components.Subject{Kind: components.KindCell, Key: source.TileAt(5, x, 8000)}
	expectReadCounts := func(kinds []components.Kind, expected [4]int) {
		t.Helper()
		r.Invalidate(makeArea(x, z, 1), kinds...)
		r.waitUntilIdle()
		if counts := [4]int{source.Asked(tile), source.Asked(cell), loadCount, closeCount}; counts != expected {
			t.Errorf("after invalidating %v, the counts of tile reads, cell reads, custom loads and closes are %v, expected %v", kinds, counts, expected)
		}
	}
	expectReadCounts([]components.Kind{components.KindTile}, [4]int{2, 1, 1, 0})
	expectReadCounts([]components.Kind{herds.Kind()}, [4]int{2, 1, 2, 1})
	expectReadCounts(nil, [4]int{3, 2, 3, 2})
}

func TestInvalidationDiscardsCachedMeshesAndTiles(t *testing.T) {
	source := village()
	r := newFixture(t, source, systems.Options{})
	r.moveTo(8000, 8030)
	r.waitUntilIdle()
	expectedHeight, getHeight := r.Ground(8000, 8000).Height-3, source.Height
	r.moveTo(500, 500)
	r.run(100)
	source.Height = func(x, z float64) float64 { return getHeight(x, z) - 3 }
	r.Invalidate(makeArea(8000, 8000, 10))
	r.waitUntilIdle()
	r.moveTo(8000, 8030)
	r.waitUntilSharp()
	if height, readCount := r.Ground(8000, 8000).Height, source.Asked(tileSubject(source.TileAt(5, 8000, 8000))); height > expectedHeight+0.01 || readCount != 2 {
		t.Errorf("height = %g, expected %g; tile read count = %d, expected 2", height, expectedHeight, readCount)
	}
}

func TestAChunkWhoseReloadFailedIsNotCached(t *testing.T) {
	height, isBroken := 10.0, false
	source := testworld.New(16384, 5, 0, 100, func(x, z float64) float64 { return height + float64(int(x+z)%7) })
	source.Fault = func(context.Context, components.Subject) error {
		if isBroken {
			return errors.New("corrupt")
		}
		return nil
	}
	r := newFixture(t, source, systems.Options{})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Lens: components.NoCamera, Distance: 50}
	r.moveTo(1000, 1000)
	r.waitUntilIdle()
	height, isBroken = 50, true
	r.Invalidate(makeArea(1000, 1000, 10))
	r.waitUntilIdle()
	isBroken = false
	r.moveTo(15000, 15000)
	r.run(100)
	r.Reset()
	r.moveTo(1000, 1000)
	r.waitUntilIdle()
	if ground := r.Ground(1000, 1000); ground.Height < 50 {
		t.Errorf("ground after Reset = %+v, expected a height of at least 50", ground)
	}
}

func TestAnErrorIsReportedAgainAfterAnInvalidation(t *testing.T) {
	r := newFixture(t, testworld.Level(8192), systems.Options{})
	systems.AddKind(r.Engine, systems.CellKind[int]{
		Name: "a", Side: 300, Reach: 10, Bytes: func(int) int64 { return 1 },
		Load: func(context.Context, caches.TileKey) (int, error) { return 0, errors.New("corrupt") },
	})
	r.waitUntilIdle()
	r.Invalidate(makeArea(4096, 4096, 100))
	r.waitUntilIdle()
	r.expectReports("corrupt", "corrupt")
	r.reports = nil
	for range 100 { // but only once while invalidation is continuous
		r.Invalidate(makeArea(4096, 4096, 100))
		r.tick()
	}
	r.expectReports("corrupt")
}

func TestATileWhoseReloadFailedIsNotCached(t *testing.T) {
	source, isBroken := village(), false
	source.Fault = func(_ context.Context, subject components.Subject) error {
		if isBroken && subject.Kind == components.KindTile {
			return errors.New("corrupt")
		}
		return nil
	}
	r := newFixture(t, source, systems.Options{})
	r.moveTo(1000, 1000)
	r.waitUntilIdle()
	subject := tileSubject(r.patchAt(1000, 990).Tile)
	isBroken = true
	r.Invalidate(makeArea(1000, 990, 1), components.KindTile)
	r.waitUntilIdle()
	isBroken = false
	r.moveTo(15000, 15000)
	r.run(100)
	source.ForgetAsked()
	r.Reset()
	r.moveTo(1000, 1000)
	r.waitUntilIdle()
	if source.Asked(subject) == 0 {
		t.Errorf("tile %v was not reloaded after Reset; %+v", subject.Key, r.Progress(r.viewer))
	}
}
