package systems_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

var long = flag.Bool("long", false, "run the simulations for many more seeds and ticks")

func TestABudgetTooSmallIsRefusedNamingTheLeastThatWorks(t *testing.T) {
	_, err := systems.Install(ecs.NewSchedule(), village().World(), systems.Options{Budget: systems.MinBudget - 1})
	if err == nil || !strings.Contains(err.Error(), "16MiB") {
		t.Errorf("got %v", err)
	}
	r := newFixture(t, village(), systems.Options{Budget: systems.MinBudget})
	r.waitUntilIdle()
	if !r.Progress(r.viewer).Complete || r.SetBudget(1) == nil {
		t.Error("the least budget does not work, or less is taken")
	}
}

func TestATightBudgetCoarsensFarThingsFirstAndStopsLoading(t *testing.T) {
	const near, far = 60, 5000
	look := func(budget int64) (r *fixture, nearZoom, farZoom int) {
		r = newFixture(t, village(), systems.Options{Budget: budget})
		*component[components.Viewer](r, r.viewer) = components.Viewer{Width: 1600, Height: 900}
		r.moveTo(8000, 15000)
		r.waitUntilIdle()
		return r, r.patchAt(8000, 15000-near).Tile.Zoom(), r.patchAt(8000, 15000-far).Tile.Zoom()
	}
	roomy, nearWanted, farWanted := look(systems.DefaultBudget)
	if !roomy.Progress(roomy.viewer).Sharp {
		t.Fatal("the default budget does not hold the view")
	}
	// The largest budget that falls short of the view is the likeliest to load and evict for ever.
	for budget := int64(64 << 20); ; budget = budget * 9 / 10 {
		r, nearZoom, farZoom := look(budget)
		if r.Progress(r.viewer).Sharp {
			continue
		}
		r.expectNoLoads(func() { r.run(600) })
		r.expectReports("drawn coarser")
		if nearZoom != nearWanted {
			t.Fatalf("in %d MiB near ground fell from zoom %d to %d, while far ground has %d of %d", budget>>20, nearWanted, nearZoom, farZoom, farWanted)
		}
		if farZoom < farWanted {
			return
		}
	}
}

func TestAViewThatExceedsTheAtlasPinsAShallowerFloor(t *testing.T) {
	r := newFixture(t, village(), systems.Options{Budget: 20 << 20})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Width: 1920, Height: 1080}
	r.waitUntilIdle()
	r.expectNoLoads(func() { r.run(200) })
	if stats := r.Stats(); stats.FloorZoom != 0 || stats.PinnedLayers >= stats.Layers || !r.IsPinned(caches.RootKey) {
		t.Errorf("%+v", stats)
	}
	r.expectReports("drawn coarser")
}

func TestTheAtlasTakesHalfOfTheBudgetAndGrowsInPlace(t *testing.T) {
	r := newFixture(t, village(), systems.Options{Budget: 64 << 20})
	r.waitUntilIdle()
	previous, near := r.Stats(), r.patchAt(r.source.StartX, r.source.StartZ-50)
	r.check(r.SetBudget(120 << 20))
	*component[components.Viewer](r, r.viewer) = components.Viewer{Width: 2560, Height: 1440}
	r.waitUntilSharp()
	if previous.Tiles.Bytes != 32<<20 || r.Stats().Tiles.Bytes != 56<<20 || len(r.device.pages) != 3 {
		t.Errorf("atlas bytes = %d and then %d in %d pages, expected 32 MiB and then 56 MiB in 3", previous.Tiles.Bytes, r.Stats().Tiles.Bytes, len(r.device.pages))
	}
	if layer := r.patchAt(r.source.StartX, r.source.StartZ-50).Layer; layer != near.Layer {
		t.Errorf("a tile moved from layer %d to %d", near.Layer, layer)
	}
}

func TestADeviceWithSmallImagesGetsSmallPages(t *testing.T) {
	r := newFixture(t, village(), systems.Options{})
	r.device.largest = 2048
	r.waitUntilSharp()
	if len(r.device.pages) == 0 {
		t.Error("there is no atlas")
	}
	r.expectReports()
}

func TestLoadsThatFinishTogetherAreAdoptedOverSeveralTicks(t *testing.T) {
	source := testworld.Level(256)
	for i := range 200 {
		path := fmt.Sprint(i)
		source.Baked[path] = testworld.Textured(64, [4]uint8{uint8(i), 0, 0, 255})
		source.Place(uint64(i), path, testworld.House, standing(source, float64(i), 100))
	}
	model := source.Baked["0"]()
	r := newFixture(t, source, systems.Options{TickBytes: 8 * model.Bytes(), TickEntities: 30})
	r.setLoadDelay(time.Second)
	textures, entities, busyTicks := 0, 0, 0
	r.waitUntil("sharp", func() bool {
		placed := 0
		for id := range uint64(200) {
			if _, ok := r.Placement(id); ok {
				placed++
			}
		}
		adopted := len(r.device.textures) - textures
		if adopted > 8 || placed-entities > 30 {
			t.Fatalf("one tick adopted %d models and spawned %d placements", adopted, placed-entities)
		}
		textures, entities, busyTicks = len(r.device.textures), placed, busyTicks+min(adopted, 1)
		return r.Progress(r.viewer).Sharp
	})
	if textures != 200 || busyTicks < 25 {
		t.Errorf("%d models were adopted in %d ticks", textures, busyTicks)
	}
}

func TestEvictionIsSpreadOverTicks(t *testing.T) {
	r := newFixture(t, testworld.Hills(), systems.Options{TickEntities: 10})
	r.waitUntilIdle()
	r.schedule.World().RemoveEntity(r.viewer)
	before := r.countEntities()
	for left := before; r.schedule.Ticks() < 200; left = r.countEntities() {
		if r.tick(); left-r.countEntities() > 10 {
			t.Fatalf("one tick removed %d entities", left-r.countEntities())
		}
	}
	if before < 100 || r.countEntities() != 0 || len(r.device.pages) != 0 {
		t.Errorf("%d of %d entities and %d atlas pages are left, expected none", r.countEntities(), before, len(r.device.pages))
	}
}

func TestNearModelsDisplaceFarOnesAndLoadingStops(t *testing.T) {
	source := testworld.Level(4096)
	for i := range 12 {
		path := fmt.Sprint(i)
		source.Baked[path] = newHeavyModel(2 << 20)
		source.Place(uint64(i), path, testworld.House, standing(source, 1000+150*float64(i), 2000))
	}
	r := newFixture(t, source, systems.Options{Budget: 24 << 20})
	*component[components.Viewer](r, r.viewer) = components.Viewer{}
	for _, end := range []struct{ near, far uint64 }{{0, 9}, {11, 2}} {
		r.moveTo(1000+150*float64(end.near), 2030)
		r.waitUntilIdle()
		r.expectNoLoads(func() { r.run(300) })
		if r.getForm(end.near) != components.Baked || r.getForm(end.far) != components.Placeholder {
			t.Errorf("the nearest is %v and a far one %v", r.getForm(end.near), r.getForm(end.far))
		}
	}
	r.expectReports("drawn as boxes")
}

func TestAModelLargerThanTheBudgetIsAPlaceholder(t *testing.T) {
	source := testworld.Level(256)
	source.Baked["huge"], source.Baked["small"] = newHeavyModel(32<<20), testworld.Textured(16, red)
	source.Place(1, "huge", testworld.House, standing(source, 128, 100))
	source.Place(2, "small", testworld.House, standing(source, 100, 20))
	r := newFixture(t, source, systems.Options{Budget: 32 << 20})
	if err := r.Place(3, assets.ModelRef{Path: "declared", Bounds: testworld.House, Bytes: 1 << 40}, standing(source, 120, 100)); err != nil {
		t.Fatal(err)
	}
	r.waitUntilIdle()
	r.expectNoLoads(func() { r.run(100) })
	if r.getForm(1) != components.Placeholder || r.getForm(2) != components.Baked || r.getForm(3) != components.Placeholder {
		t.Errorf("the forms are %v, %v and %v", r.getForm(1), r.getForm(2), r.getForm(3))
	}
	if err := r.SetBudget(256 << 20); err != nil {
		t.Fatal(err)
	}
	if r.waitUntilIdle(); r.getForm(1) != components.Baked {
		t.Errorf("with a larger budget the huge model is %v", r.getForm(1))
	}
}

func TestTheBudgetChangesWhileRunningWithNoHole(t *testing.T) {
	r := newFixture(t, village(), systems.Options{})
	r.setLoadDelay(100 * time.Millisecond)
	r.moveTo(8000, 8030)
	r.waitUntilSharp()
	for _, budget := range []int64{systems.MinBudget, 100 << 20} {
		if err := r.SetBudget(budget); err != nil {
			t.Fatal(err)
		}
		r.run(3)
		var pages int64
		for _, page := range r.device.pages {
			pages += page.Bytes()
		}
		if stats := r.Stats(); stats.Budget != budget || pages != stats.Tiles.Bytes {
			t.Errorf("three ticks after setting %d, the device has %d bytes of pages: %+v", budget, pages, stats)
		}
		r.waitUntilIdle()
	}
	r.waitUntilSharp()
}

func TestTeleportingForEverLevelsOff(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs 10,000 ticks")
	}
	source := testworld.New(1<<22, 12, 0, 0, func(_, _ float64) float64 { return 0 })
	source.CellZooms = 1<<19 - 1<<8 // thousands of empty cells to remember
	r := newFixture(t, source, systems.Options{Budget: 24 << 20})
	r.setLoadDelay(3 * tickLength)
	random := rand.New(rand.NewPCG(1, 1))
	type level struct{ heap, entities, goroutines, files, requests int }
	measure := func(ticks int) (peak level) {
		for tick := range ticks {
			if tick%100 == 0 {
				r.moveTo(random.Float64()*source.Size, random.Float64()*source.Size)
			}
			r.tick()
			requests, _, _, _ := r.CountRecords()
			peak.entities, peak.requests = max(peak.entities, r.countEntities()), max(peak.requests, requests)
		}
		source.ForgetAsked()
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		files, _ := os.ReadDir("/dev/fd") // empty on Windows
		peak.heap, peak.goroutines, peak.files = int(memory.HeapAlloc), runtime.NumGoroutine(), len(files)
		return peak
	}
	early, late := measure(5000), measure(5000)
	if late.heap > early.heap*12/10 || late.entities > early.entities*12/10 || late.requests > early.requests*11/10 ||
		late.goroutines > early.goroutines || late.files > early.files {
		t.Errorf("after 5,000 ticks: %+v; after 10,000: %+v", early, late)
	}
	if stats := r.Stats(); stats.PeakBytes > stats.Budget || stats.Loads.Missing < 2*systems.MaxFailedCount || stats.Terrain.Evictions == 0 {
		t.Errorf("the run overran its budget, or never filled it: %+v", stats)
	}
}

func TestResetRetriesPagesThatTheDeviceRefused(t *testing.T) {
	r := newFixture(t, village(), systems.Options{})
	r.device.largest = 1
	r.holesAllowed = true
	r.run(5)
	r.device.largest = 0
	r.Reset()
	r.run(200)
	if r.Stats().Layers == 0 {
		t.Errorf("Layers = 0; %+v", r.Progress(r.viewer))
	}
}

func TestAModelDeclaredFarAboveTheBudgetIsNotRead(t *testing.T) {
	source, readCount := testworld.Level(8192), 0
	source.Baked["big"] = func() *assets.Model { readCount++; return newHeavyModel(100 << 20)() }
	r := newFixture(t, source, systems.Options{Budget: 32 << 20})
	r.check(r.Place(1, assets.ModelRef{Path: "big", Bounds: testworld.House, Bytes: 100 << 20}, standing(source, 4096, 4080)))
	r.run(50)
	if readCount != 0 {
		t.Errorf("read count = %d with ModelRef.Bytes = 100 MiB; PeakBytes = %d", readCount, r.Stats().PeakBytes)
	}
}
