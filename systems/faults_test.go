package systems_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

// failing makes a source answer err for one thing.
func failing(subject components.Subject, err error) func(context.Context, components.Subject) error {
	return func(_ context.Context, asked components.Subject) error {
		if asked == subject {
			return err
		}
		return nil
	}
}

func TestAFailedUploadGivesItsLayerBack(t *testing.T) {
	r := newFixture(t, village(), systems.Options{Budget: 64 << 20})
	r.waitUntilIdle()
	r.device.refuse = func() bool { return true }
	r.moveTo(1000, 8030)
	r.run(30)
	key := r.Info().TileAt(5, 1000, 8000)
	if r.tileState(key) != components.Pending || r.getForm(20) != components.Unseen {
		t.Errorf("with no upload, the tile is %v and the house %v", r.tileState(key), r.getForm(20))
	}
	r.expectReports("cannot write a tile", "house0: cannot upload a texture")
	r.device.refuse = nil
	r.waitUntilSharp()
}

func TestABrokenTileIsMissingAndReportedOnceUntilAReset(t *testing.T) {
	source := village()
	x, z := source.StartX+100, source.StartZ-100
	broken := components.Subject{Kind: components.KindTile, Key: source.TileAt(5, x, z)}
	source.Fault = failing(broken, errors.New("bundle-7: format 9, not 1"))
	r := newFixture(t, source, systems.Options{})
	for range 2 {
		r.moveTo(500, 500)
		r.run(200)
		r.moveTo(x, z)
		r.waitUntilIdle()
	}
	if r.tileState(broken.Key) != components.Missing || r.patchAt(x, z).Tile != broken.Key.Parent() || source.Asked(broken) != 1 || r.Progress(r.viewer).Sharp {
		t.Errorf("the tile is %v, was asked for %d times, and is drawn from %v", r.tileState(broken.Key), source.Asked(broken), r.patchAt(x, z).Tile)
	}
	r.expectReports("bundle-7")

	source.Fault = nil
	r.setLoadDelay(200 * time.Millisecond)
	before := r.Stats().Loads.Started
	r.Reset()
	r.waitUntil("sharp", func() bool {
		if got := r.patchAt(x, z).Tile; got.Zoom() < 4 {
			t.Fatalf("the reset dropped the picture to %v", got)
		}
		return r.Progress(r.viewer).Sharp
	})
	if r.patchAt(x, z).Tile != broken.Key || r.Stats().Tiles.Evictions != 0 || r.Stats().Loads.Started == before {
		t.Errorf("after a reset the ground is drawn from %v", r.patchAt(x, z).Tile)
	}
}

func TestABrokenRootStillLeavesGroundToDraw(t *testing.T) {
	source := village()
	source.Fault = failing(components.Subject{Kind: components.KindChunk, Key: caches.RootKey}, errors.New("root.bin is cut short"))
	r := newFixture(t, source, systems.Options{})
	r.holesAllowed = true // ground with no tile is drawn grey, which the probe counts against it
	r.setLoadDelay(100 * time.Millisecond)
	r.waitUntil("complete", func() bool { return r.Progress(r.viewer).Complete })
	r.patchAt(source.StartX, source.StartZ-500)
	r.waitUntilIdle()
	if patch := r.patchAt(source.StartX, source.StartZ-50); !r.IsSharp(&patch) {
		t.Error("the nodes below the root did not load")
	}
	r.expectReports("root.bin")
}

func TestAbsentDataIsAskedForOnceAndCountsAsSharp(t *testing.T) {
	source := village()
	source.Fault = func(_ context.Context, asked components.Subject) error {
		if asked.Kind != components.KindCell && asked.Key.Zoom() > 1 {
			return assets.ErrAbsent
		}
		return nil
	}
	r := newFixture(t, source, systems.Options{Budget: 30 << 20}) // an atlas of 21 layers, which absent tiles must not use up
	r.waitUntilSharp()
	r.waitUntilIdle()
	x, z := source.StartX+10, source.StartZ-30
	for zoom := 2; zoom <= 5; zoom++ {
		key := source.TileAt(zoom, x, z)
		heights, image := source.Asked(components.Subject{Kind: components.KindChunk, Key: key}), source.Asked(components.Subject{Kind: components.KindTile, Key: key})
		if heights != 1 || image != 1 || r.tileState(key) != components.Missing {
			t.Errorf("%v is %v after %d requests for heights and %d for its image", key, r.tileState(key), heights, image)
		}
	}
	if got := r.patchAt(x, z); got.Tile.Zoom() != 1 || !got.Chunk.Exact {
		t.Errorf("the ground is drawn from tile %v, exact %v", got.Tile, got.Chunk.Exact)
	}
	r.expectReports()
}

func TestRetriesBackOffAndObeyTheSource(t *testing.T) {
	source := testworld.Level(256)
	var r *fixture
	var asked []time.Time
	source.Place(1, "inn", testworld.House, standing(source, 128, 100))
	source.Fault = func(_ context.Context, subject components.Subject) error {
		if subject.Kind != components.KindCell {
			return nil
		}
		switch asked = append(asked, r.clock.Now()); len(asked) {
		case 9:
			return &assets.TryAgainError{Err: errors.New("429"), After: 40 * time.Second}
		case 10:
			return assets.ErrAbsent
		}
		return &assets.TryAgainError{Err: errors.New("503")}
	}
	r = newFixture(t, source, systems.Options{})
	r.waitUntilSharp()
	wait := func(attempt int) time.Duration { return asked[attempt].Sub(asked[attempt-1]) }
	if len(asked) != 10 || wait(1) > 150*time.Millisecond || wait(8) < 3*time.Second || wait(9) < 40*time.Second || wait(9) > 41*time.Second {
		t.Errorf("it was asked at %v", asked)
	}
	r.expectReports("503 (still trying)")
}

func TestInvalidDataIsBrokenAndNeverPanics(t *testing.T) {
	source := testworld.Level(256)
	source.Height = func(x, _ float64) float64 { return math.Inf(int(x)) }
	source.Baked["bad"] = testworld.Model(assets.Part{Indices: []uint32{0, 1, 2}})
	source.Baked["nil"] = func() *assets.Model { return nil }
	source.Place(1, "bad", testworld.House, assets.Transform{})
	source.Place(2, "nil", testworld.House, assets.Transform{})
	r := newFixture(t, source, systems.Options{})
	r.holesAllowed = true
	r.getTransform().Position[1] = math.NaN()
	r.tick()
	r.getTransform().Position[1] = 10
	r.waitUntilIdle()
	r.expectReports("not finite", "height tile 0/0/0", "vertex 0 of 0", "neither data nor an error", "bad: absent", "nil: absent")
}

// running is an engine with its real pool and clock.
type running struct {
	*systems.Engine
	schedule *ecs.Schedule
	viewer   ecs.Entity
	reports  int
}

func startRunning(t *testing.T, source *testworld.Source) *running {
	r := &running{schedule: ecs.NewSchedule()}
	var err error
	if r.Engine, err = systems.Install(r.schedule, source.World(), systems.Options{Report: func(error) { r.reports++ }}); err != nil {
		t.Fatal(err)
	}
	r.viewer = r.AddViewer(smallCamera, components.Transform{Position: [3]float64{8000, 60, 8030}})
	return r
}

// waitUntil has no deadline of its own: the test's timeout catches one that never comes.
func (r *running) waitUntil(done func() bool) {
	for r.schedule.Tick(); !done(); r.schedule.Tick() {
		time.Sleep(time.Millisecond)
	}
}

func TestFailuresAndPanicsBeyondTheWorkersAreSurvived(t *testing.T) {
	defer goleak.VerifyNone(t)
	source := village()
	source.Fault = func(_ context.Context, asked components.Subject) error {
		switch zoom := asked.Key.Zoom(); {
		case zoom == 2:
			panic("out of cheese")
		case zoom == 3 && asked.Kind == components.KindChunk:
			runtime.Goexit()
		case zoom == 4:
			return fmt.Errorf("%v is broken", asked)
		}
		return nil
	}
	r := startRunning(t, source)
	defer r.Close()
	r.waitUntil(func() bool { return r.Progress(r.viewer).Settled })
	if failed := r.Stats().Loads.Failed; failed < 50 || r.reports < 20 || r.Ground(8000, 8000).Certainty != systems.Exact {
		t.Errorf("%d loads failed, %d were reported, and the ground is %+v", failed, r.reports, r.Ground(8000, 8000))
	}
}

func TestCloseReturnsWhileASourceHangs(t *testing.T) {
	defer goleak.VerifyNone(t)
	source, release := village(), make(chan struct{})
	defer close(release)
	source.Fault = func(ctx context.Context, asked components.Subject) error {
		if asked.Kind == components.KindCell {
			<-release // deaf to its context
		}
		<-ctx.Done()
		return ctx.Err()
	}
	r := startRunning(t, source)
	r.waitUntil(func() bool { return r.Stats().Loading > 20 })
	r.Close()
	r.schedule.Tick()
	if stats := r.Stats(); stats.Loading != 0 || stats.Loads.Cancelled != stats.Loads.Started || r.reports != 0 {
		t.Errorf("after closing: %+v, and %d problems", stats, r.reports)
	}
}
