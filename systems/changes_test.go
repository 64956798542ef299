package systems_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

func levelAt(height float64) *testworld.Source {
	return testworld.New(256, 0, 0, 100, func(_, _ float64) float64 { return height })
}

func TestAReplyFromBeforeAResetIsDropped(t *testing.T) {
	for name, reset := range map[string]func(r *fixture){
		"Reset": func(r *fixture) { r.Reset() },
		"SetWorld": func(r *fixture) {
			if err := r.SetWorld(r.source.World()); err != nil {
				t.Fatal(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			source := levelAt(0)
			// Only loads from before the reset have been cancelled, and they get the old answer.
			source.Fault = func(ctx context.Context, _ components.Subject) error {
				if source.Height = levelAt(50).Height; ctx.Err() != nil {
					source.Height = levelAt(10).Height
				}
				return nil
			}
			r := newFixture(t, source, systems.Options{})
			r.clock.Deaf = true
			r.setLoadDelay(time.Second)
			r.tick()
			r.setLoadDelay(0)
			reset(r)
			r.waitUntilSharp()
			if r.clock.Waiting() == 0 {
				t.Fatal("the old replies are not still to come")
			}
			r.waitUntilIdle()
			if got := r.Ground(128, 128).Height; got != 50 || r.clock.Waiting() != 0 {
				t.Errorf("the ground is at %g, want the new 50", got)
			}
		})
	}
}

func TestAnotherWorldHasItsOwnModelUnderTheSamePath(t *testing.T) {
	r := newFixture(t, inn(red), systems.Options{})
	r.waitUntilSharp()
	r.expectTextures(red)
	if err := r.SetWorld(inn(green).World()); err != nil {
		t.Fatal(err)
	}
	if r.Progress(r.viewer).Sharp {
		t.Error("the view counts as sharp with a change of world waiting")
	}
	r.waitUntilSharp()
	r.expectTextures(green)
	if r.SetWorld(&assets.World{}) == nil {
		t.Error("a world of no size was taken")
	}
}

func TestAnInvalidatedRegionShowsTheOldUntilTheNewIsReady(t *testing.T) {
	source := village()
	r := newFixture(t, source, systems.Options{})
	r.moveTo(8000, 8030)
	r.waitUntilIdle()
	old, hills := r.Ground(8000, 8000).Height, source.Height
	kept, _ := r.Placement(195)
	source.Height = func(x, z float64) float64 { return hills(x, z) - 3 }
	source.ClearPlacements()
	source.Place(195, "house0", testworld.House, standing(source, 8000, 8000))
	untouched := components.Subject{Kind: components.KindTile, Key: source.TileAt(2, 100, 100)}

	r.setLoadDelay(300 * time.Millisecond)
	r.Invalidate(assets.Rect{MinX: 7800, MinZ: 7900, MaxX: 8100, MaxZ: 8100})
	if r.run(15); r.Ground(8000, 8000).Height != old || r.getForm(196) != components.Baked || r.Progress(r.viewer).Settled {
		t.Fatal("the old data went before the new came")
	}
	r.waitUntilSharp()
	now, _ := r.Placement(195)
	if _, stale := r.Placement(196); stale || now != kept || old-r.Ground(8000, 8000).Height < 2.99 || source.Asked(untouched) != 1 {
		t.Errorf("the ground went from %g to %g; a deleted placement stays: %v; a kept one has its entity: %v", old, r.Ground(8000, 8000).Height, stale, now == kept)
	}
}

func TestAnInvalidatedModelStaysUntilAGoodOneReplacesIt(t *testing.T) {
	source := inn(red)
	r := newFixture(t, source, systems.Options{})
	r.waitUntilSharp()
	r.setLoadDelay(200 * time.Millisecond)
	source.Baked["inn"], source.Fault = testworld.Textured(16, green), failing(bakedModel("inn"), errors.New("inn: half saved"))
	r.InvalidateModel("INN")
	r.waitUntilIdle()
	r.expectTextures(red)
	r.expectReports("half saved")

	source.Fault = nil
	r.InvalidateModel("inn")
	r.waitUntil("reloaded", func() bool {
		if r.getForm(1) != components.Baked {
			t.Fatalf("while reloading it is %v", r.getForm(1))
		}
		return r.Progress(r.viewer).Sharp
	})
	r.expectTextures(green)
}

func (r *fixture) expectNothingLeft(entities int) {
	r.t.Helper()
	requests, paths, placements, handles := r.CountRecords()
	stats := r.Stats()
	if requests+paths+placements+handles+len(r.device.pages)+len(r.device.textures) != 0 || r.countEntities() != entities ||
		stats.Tiles.Bytes+stats.Terrain.Bytes+stats.Cells.Bytes+stats.Models.Bytes != 0 {
		r.t.Errorf("left: %d requests, %d paths, %d placements, %d handles, %d pages, %d textures, %d entities, %+v",
			requests, paths, placements, handles, len(r.device.pages), len(r.device.textures), r.countEntities(), stats)
	}
}

func TestCloseReleasesEverything(t *testing.T) {
	r := newFixture(t, village(), systems.Options{})
	r.moveTo(8000, 8030)
	r.waitUntilIdle()
	r.setLoadDelay(time.Second)
	r.moveTo(3000, 8030)
	r.run(3)
	r.Close()
	r.Reset()
	r.run(2)
	r.expectNothingLeft(1)
	if r.clock.Waiting() != 0 {
		t.Errorf("%d loads were not cancelled", r.clock.Waiting())
	}
}

func TestAReloadedWorldChangesInPlace(t *testing.T) {
	r := newFixture(t, inn(red), systems.Options{})
	r.waitUntilSharp()
	entity, _ := r.Placement(1)
	saved := inn(green)
	saved.Place(2, "inn", testworld.House, standing(saved, saved.StartX+20, saved.StartZ-30))
	r.setLoadDelay(100 * time.Millisecond)
	if err := r.ReloadWorld(saved.World()); err != nil {
		t.Fatal(err)
	}
	r.waitUntil("reloaded", func() bool {
		if now, _ := r.Placement(1); now != entity || r.getForm(1) != components.Baked || !r.Progress(r.viewer).Complete {
			t.Fatal("the old world left the screen")
		}
		return r.Progress(r.viewer).Sharp
	})
	r.expectTextures(green)
	r.getForm(2)

	if err := r.ReloadWorld(levelAt(40).World()); err != nil {
		t.Fatal(err)
	}
	if r.tick(); r.countPlacements() != 0 || r.Ground(100, 100).Found {
		t.Error("a world of another size kept the old one's data")
	}
}
