package systems_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

func TestResidencyAgreesWithTheCachesOnAFlightOutAndBack(t *testing.T) {
	source := village()
	for path := range source.Baked { // large enough to be evicted
		source.Baked[path] = newHeavyModel(2 << 20)
	}
	r := newFixture(t, source, systems.Options{Budget: 40 << 20})
	r.setLoadDelay(50 * time.Millisecond)
	events := ecs.EventsOf[components.ResidencyChanged](r.schedule).Reader()
	told := map[components.Subject]components.Residency{}
	r.schedule.Add(ecs.React, "listen", func(*ecs.World) {
		for _, event := range events.Read() {
			if told[event.Subject] != event.From {
				t.Errorf("%+v follows an event that left it %v", event, told[event.Subject])
			}
			told[event.Subject] = event.To
		}
	})
	for tick := range 600 {
		r.moveTo(1000+40*float64(min(tick, 600-tick)), 8030)
		r.getTransform().Yaw = -90 + 180*float64(tick/300)
		r.tick() // which audits every entity against its cache
	}
	r.waitUntilIdle()
	stats := r.Stats()
	if stats.Tiles.Evictions == 0 || stats.Terrain.Hits == 0 || stats.Models.Evictions == 0 || stats.Cells.Hits == 0 {
		t.Errorf("the flight did not both evict and revisit: %+v", stats)
	}
	if told[components.Subject{Kind: components.KindPlacement, ID: 20}] != components.Resident {
		t.Error("no event told of the house at the end of the flight")
	}
	r.expectReports()
}

func TestSlowLoadsLeaveNoHoleAndDropNoDetail(t *testing.T) {
	r := newFixture(t, village(), systems.Options{})
	r.setLoadDelay(500 * time.Millisecond)
	r.waitUntilSharp()
	x, z := r.getTransform().Position[0], r.getTransform().Position[2]
	near := r.patchAt(x, z-40)

	// Backing away by a little wants the same ground, and must keep showing it as finely.
	for range 40 {
		r.getTransform().Position[1] += 0.02
		r.getTransform().Yaw += 0.1
		if r.tick(); r.patchAt(x, z-40).Chunk != near.Chunk || r.patchAt(x, z-40).Tile != near.Tile {
			t.Fatalf("the ground ahead went from %v to %v", near.Key, r.patchAt(x, z-40).Key)
		}
	}
	for _, move := range []func(){
		func() { r.getTransform().Yaw += 180 },
		func() { r.moveTo(900, 15000) },
		func() { r.getTransform().Position[1], r.getTransform().Pitch = 20000, -89 },
	} {
		move()
		r.waitUntilSharp() // each tick of which looks for holes
	}
}

func TestDetailStaysUntilItsCoarserReplacementArrives(t *testing.T) {
	source := village()
	x, z := source.StartX+100, source.StartZ+100
	late := source.TileAt(4, x, z)
	source.Fault = func(_ context.Context, asked components.Subject) error {
		if asked.Key == late && asked.Kind == components.KindTile {
			return &assets.TryAgainError{}
		}
		return nil
	}
	r := newFixture(t, source, systems.Options{})
	r.moveTo(x, z)
	r.getTransform().Pitch = -89
	r.run(60)
	r.getTransform().Position[1] += 600 // from here zoom 4 is fine enough
	r.run(60)
	if got := r.patchAt(x, z).Tile; got.Zoom() != 5 {
		t.Errorf("the ground is drawn from tile %v while its parent is late, want the zoom 5 that was on screen", got)
	}
	source.Fault = nil
	r.waitUntilIdle()
	if got := r.patchAt(x, z).Tile; got != late {
		t.Errorf("the ground ends up drawn from tile %v, want %v", got, late)
	}
}

func TestATeleportIsSharpInAFewRoundTrips(t *testing.T) {
	const trip = 30 // ticks
	r := newFixture(t, village(), systems.Options{})
	r.setLoadDelay(trip * tickLength)
	r.waitUntilIdle()
	r.moveTo(1500, 2500)
	ticks := r.waitUntilSharp()
	if levels := r.patchAt(1500, 2460).Key.Zoom(); levels < 7 || ticks > 3*trip {
		t.Errorf("%d levels took %d ticks, want at least 7 levels within 3 round trips of %d", levels, ticks, trip)
	}
}

func TestTheFloorIsPinnedWhereverTheViewerIs(t *testing.T) {
	r := newFixture(t, village(), systems.Options{})
	r.moveTo(100, 100)
	r.waitUntilIdle()
	if got := r.Stats().FloorZoom; got != 2 {
		t.Fatalf("the floor reaches zoom %d, want 2", got)
	}
	for zoom := range 3 {
		for i := range 1 << (2 * zoom) {
			if key := caches.PackTileKey(zoom, i%(1<<zoom), i>>zoom); !r.IsPinned(key) || r.chunkState(key) != components.Resident {
				t.Errorf("%v of the floor is not held", key)
			}
		}
	}
}

func TestAStandInLetsSiblingsRefineAndIsNeverCached(t *testing.T) {
	source := village()
	late := source.TileAt(5, source.StartX+600, source.StartZ-100)
	source.Fault = func(_ context.Context, asked components.Subject) error {
		if asked.Key == late && asked.Kind == components.KindChunk {
			return &assets.TryAgainError{}
		}
		return nil
	}
	r := newFixture(t, source, systems.Options{})
	r.moveTo(source.StartX+100, source.StartZ-100)
	r.run(30)
	patch, sibling := r.patchAt(source.StartX+600, source.StartZ-100), r.patchAt(source.StartX+100, source.StartZ-100)
	if patch.Key != late || patch.Chunk.Source != terrain.SourceStandIn || r.IsSharp(&patch) || r.chunkState(late) != components.Pending {
		t.Errorf("the late node is drawn as %v from %q and is %v", patch.Key, patch.Chunk.Source, r.chunkState(late))
	}
	if sibling.Key.Zoom() <= late.Zoom() || sibling.Chunk.Source != terrain.SourceFull {
		t.Errorf("its sibling is drawn as %v from %q", sibling.Key, sibling.Chunk.Source)
	}
	if slices.Contains(r.CachedMeshes(), late) {
		t.Error("the mesh cache took the stand-in")
	}

	r.moveTo(500, 500)
	r.run(100)
	source.Fault = nil
	r.moveTo(source.StartX+100, source.StartZ-100)
	r.waitUntilSharp()
	if got := r.patchAt(source.StartX+600, source.StartZ-100).Chunk.Source; got != terrain.SourceFull {
		t.Errorf("the revisit shows a %q chunk", got)
	}
}

func TestARevisitIsSharpInItsFirstTickWithNoLoad(t *testing.T) {
	r := newFixture(t, village(), systems.Options{})
	r.moveTo(8000, 8030)
	r.waitUntilIdle()
	near := r.patchAt(8000, 8000).Key
	r.moveTo(1000, 1000)
	r.run(200)
	if _, spawned := r.Placement(195); spawned || r.chunkState(near) != components.Absent {
		t.Fatal("what was left behind still has entities")
	}
	r.waitUntilIdle()
	r.setLoadDelay(time.Hour)
	r.expectNoLoads(func() {
		r.moveTo(8000, 8030)
		r.tick()
	})
	if !r.Progress(r.viewer).Sharp || r.chunkState(near) != components.Resident || r.getForm(195) != components.Baked {
		t.Errorf("the first tick back is not sharp: %+v", r.Progress(r.viewer))
	}
}

func TestSteppingToAndFroAcrossBordersLoadsNothingAfterTheFirstCrossing(t *testing.T) {
	r := newFixture(t, village(), systems.Options{})
	cross := func() {
		for _, x := range []float64{8192 - 150, 8192 + 150} { // a border of every level and cell
			r.moveTo(x, 8030)
			r.waitUntilIdle()
		}
	}
	cross()
	r.expectNoLoads(func() {
		for range 5 {
			cross()
		}
	})
}

func TestALevelDoesNotFlickerAtItsThreshold(t *testing.T) {
	r := newFixture(t, village(), systems.Options{})
	r.getTransform().Pitch = -89
	x, z := r.getTransform().Position[0]+3, r.getTransform().Position[2]+3
	r.getTransform().Position[1] += 2000
	r.waitUntilIdle()
	for zoom := r.patchAt(x, z).Key.Zoom(); r.patchAt(x, z).Key.Zoom() == zoom; r.run(3) {
		r.getTransform().Position[1] -= 10
	}
	r.waitUntilIdle()
	finer := r.patchAt(x, z).Key
	for i := range 10 {
		r.getTransform().Position[1] += 30 * float64(1-2*(i%2))
		if r.run(3); r.patchAt(x, z).Key != finer {
			t.Fatalf("a step back across the threshold changed %v to %v", finer, r.patchAt(x, z).Key)
		}
	}
}

func TestPrefetchingAheadKeepsAFlightSharp(t *testing.T) {
	r := newFixture(t, village(), systems.Options{})
	r.setLoadDelay(200 * time.Millisecond)
	r.getTransform().Yaw = -90
	blurred := 0
	for tick := range 900 {
		r.getTransform().Position = [3]float64{2000 + 5*float64(tick), 400, 5000}
		if r.tick(); tick > 200 && !r.Progress(r.viewer).Sharp {
			blurred++
		}
	}
	if blurred > 7 {
		t.Errorf("%d of 700 ticks at 300 m/s were not sharp", blurred)
	}
}

func TestLoadsThatNobodyWantsAreCancelled(t *testing.T) {
	source := village()
	r := newFixture(t, source, systems.Options{})
	r.waitUntilIdle()
	r.setLoadDelay(time.Second)
	r.moveTo(1000, 1000)
	r.run(2)
	inFlight := r.Stats().Loading
	r.moveTo(source.StartX, source.StartZ)
	r.run(10)
	if stats := r.Stats(); inFlight == 0 || stats.Loading != 0 || stats.Loads.Cancelled != int64(inFlight) {
		t.Errorf("of %d loads in flight, %d were cancelled and %d go on", inFlight, stats.Loads.Cancelled, stats.Loading)
	}
	if asked := source.Asked(components.Subject{Kind: components.KindTile, Key: source.TileAt(5, 1000, 1000)}); asked != 0 {
		t.Errorf("the source was asked %d times for a tile that was given up", asked)
	}
}

func TestASettledTickAllocatesNothing(t *testing.T) {
	r := newFixture(t, village(), systems.Options{})
	r.moveTo(8000, 8030)
	r.waitUntilIdle()
	r.run(200)
	if allocations := testing.AllocsPerRun(100, r.schedule.Tick); allocations != 0 {
		t.Errorf("a still tick allocates %v times", allocations)
	}

	eye, tick := r.getTransform(), 0
	pace := func() {
		tick++
		eye.Position[0], eye.Yaw = 8000+300*math.Sin(float64(tick)*math.Pi/200), float64(tick)*1.8
		r.clock.Advance(tickLength)
		r.schedule.Tick()
	}
	for range 1200 {
		pace()
	}
	r.expectNoLoads(func() {
		if allocations := testing.AllocsPerRun(400, pace); allocations != 0 {
			t.Errorf("a tick that moves within what is resident allocates %v times", allocations)
		}
	})
}

func TestTheViewIsTheSameWhateverOrderLoadsCameIn(t *testing.T) {
	var pictures [2][]caches.TileKey
	for i := range pictures {
		r, turn := newFixture(t, village(), systems.Options{}), 0
		r.clock.Delay = func() time.Duration {
			turn++
			return time.Duration(i*(turn*7919%13)) * tickLength
		}
		r.waitUntilIdle()
		for _, patch := range r.View(r.viewer).Patches {
			pictures[i] = append(pictures[i], patch.Key, patch.Tile)
		}
	}
	if !slices.Equal(pictures[0], pictures[1]) {
		t.Errorf("the patches differ:\n%v\n%v", pictures[0], pictures[1])
	}
}

func TestImageryAloneIsAFlatMap(t *testing.T) {
	source := village()
	source.Height, source.MaxHeight = func(_, _ float64) float64 { return 0 }, 0
	source.Data = assets.Rect{MaxX: 10000, MaxZ: 9000}
	r := newFixture(t, source, systems.Options{})
	world := source.World()
	world.Terrain, world.Placements = nil, nil
	if err := r.SetWorld(world); err != nil {
		t.Fatal(err)
	}
	r.waitUntilSharp()
	if got := r.patchAt(source.StartX, source.StartZ-30).Tile.Zoom(); got != source.ImageryZoom {
		t.Errorf("the nearest tile has zoom %d, want %d", got, source.ImageryZoom)
	}
	if ground := r.Ground(9999, 8999); !ground.Found || ground.Height != 0 || ground.Certainty != systems.Exact {
		t.Errorf("the ground is %+v", ground)
	}
}

func TestCostFollowsTheViewAndNotTheWorld(t *testing.T) {
	var entities [2]int
	for i, zoom := range []int{5, 11} { // 4,096 times the area
		source := testworld.Hills()
		source.Size, source.TerrainZoom = 512*float64(int(1)<<zoom), zoom
		r := newFixture(t, source, systems.Options{})
		component[components.Viewer](r, r.viewer).Distance = 6000
		r.waitUntilIdle()
		entities[i] = r.countEntities()
	}
	if entities[1] > entities[0]*3/2 {
		t.Errorf("the small world has %d entities and the large one %d", entities[0], entities[1])
	}
}
