package traverse_test

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/traverse"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/executor"
)

// follow runs a route on a fake clock.
func follow(t *testing.T, source *testworld.Source, name string, ticks int, latency time.Duration, budget int64) *traverse.Run {
	t.Helper()
	route, err := traverse.Plan(t.Context(), testworld.Hills().World(), name, ticks, 1)
	if err != nil {
		t.Fatal(err)
	}
	schedule, clock := ecs.NewSchedule(), &executor.Stepped{Delay: func() time.Duration { return latency }}
	engine, err := systems.Install(schedule, source.World(), systems.Options{Executor: clock, Budget: budget, Report: func(error) {}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(engine.Close)
	run := traverse.Start(schedule, engine, engine.AddViewer(components.Viewer{Width: 320, Height: 180}, route.At(0)), route)
	for run.Unpaced = true; !run.Done(); clock.Advance(time.Second / traverse.TickRate) {
		if err := run.Tick(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	return run
}

func TestHoleTicksRiseWhenTheFloorIsTakenAway(t *testing.T) {
	if report := follow(t, testworld.Hills(), "teleport", 300, 200*time.Millisecond, 64<<20).Report(); report.HoleTicks != 0 || report.Ticks != 300 {
		t.Errorf("with its floor, %d of %d ticks have a hole", report.HoleTicks, report.Ticks)
	}
	floorless := testworld.Hills()
	floorless.Fault = func(_ context.Context, asked components.Subject) error {
		if asked.Key.Zoom() <= 2 {
			return assets.ErrAbsent
		}
		return nil
	}
	if report := follow(t, floorless, "teleport", 300, 200*time.Millisecond, 64<<20).Report(); report.HoleTicks < 4*12 {
		t.Errorf("with no floor, only %d ticks have a hole; each of four jumps should have 12", report.HoleTicks)
	}
}

func TestSharpShareFallsWithLatency(t *testing.T) {
	quick := follow(t, testworld.Hills(), "teleport", 240, 0, 0).Report()
	slow := follow(t, testworld.Hills(), "teleport", 240, 500*time.Millisecond, 0).Report()
	if quick.SharpShare < 0.85 || slow.SharpShare > quick.SharpShare*2/3 || quick.FirstSharp == nil {
		t.Errorf("the share is %g with no latency, and %g with half of each stay spent waiting", quick.SharpShare, slow.SharpShare)
	}
}

func TestARevisitRepeatsLoadsOnlyIfItDoesNotFit(t *testing.T) {
	roomy, tight := follow(t, testworld.Hills(), "revisit", 800, 0, 0).Report(), follow(t, testworld.Hills(), "revisit", 800, 0, 20<<20).Report()
	if roomy.Loads.Repeated != 0 || roomy.Caches["terrain"].Hits == 0 || tight.Loads.Repeated == 0 || tight.ResidentPeak > tight.Budget {
		t.Errorf("roomy: %+v\ntight: %+v", roomy, tight)
	}
}

func TestStandingStillStopsLoadingAndAllocating(t *testing.T) {
	short, long := follow(t, testworld.Hills(), "still", 100, 0, 0).Report(), follow(t, testworld.Hills(), "still", 400, 0, 0).Report()
	if long.Loads != short.Loads || long.Loads.Completed == 0 || long.AllocsPerTick != 0 {
		t.Errorf("loads went from %+v to %+v, with %d allocations a tick", short.Loads, long.Loads, long.AllocsPerTick)
	}
}

func TestRoutesStayInsideTheDataAndAboveTheGround(t *testing.T) {
	source := testworld.Hills()
	source.Data, source.StartX, source.StartZ = assets.Rect{MaxX: 3000, MaxZ: 1200}, 0, 1200
	for name, speed := range map[string]float64{"still": 0, "walk": 5, "flight": 150, "spin": 0, "teleport": 0, "revisit": 150} {
		route, err := traverse.Plan(t.Context(), source.World(), name, 1500, 7)
		if err != nil {
			t.Fatal(err)
		}
		for tick, at := range posesOf(route) {
			x, y, z := at.Position.Elem()
			if !source.Data.Padded(-119).Contains(x, z) || y < source.Height(x, z)+1.5 {
				t.Fatalf("%s is at %v in tick %d", name, at.Position, tick)
			}
		}
		step := route.At(31).Position.Sub(route.At(30).Position)
		if got := math.Hypot(step[0], step[2]) * traverse.TickRate; math.Abs(got-speed) > 0.01 || speed > 0 && posesOf(route)[30].Forward().Dot(step) <= 0 {
			t.Errorf("%s moves at %g m/s, want %g and forwards", name, got, speed)
		}
	}
}

func TestPlanningWaitsOutAPassingFailure(t *testing.T) {
	source := testworld.Hills()
	source.Fault = func(_ context.Context, asked components.Subject) error {
		if source.Asked(asked) == 1 {
			return &assets.TryAgainError{}
		}
		return nil
	}
	route, err := traverse.Plan(t.Context(), source.World(), "still", 1, 1)
	if want := source.Height(source.StartX, source.StartZ) + 1.7; err != nil || route.At(0).Position[1] != want {
		t.Errorf("got %v, %v; want a height of %g", route, err, want)
	}
}

func TestARouteSurvivesItsFile(t *testing.T) {
	route, err := traverse.Plan(t.Context(), testworld.Hills().World(), "flight", 50, 1)
	var file bytes.Buffer
	if err != nil || route.Write(&file) != nil {
		t.Fatal(err)
	}
	if read, err := traverse.ReadRoute(&file); err != nil || !slices.Equal(posesOf(read), posesOf(route)) {
		t.Errorf("it came back different: %v", err)
	}
	// Routes that players have recorded must always open.
	read, err := traverse.ReadRoute(strings.NewReader(`{"overland_route":1,"poses":[[1,2,3,4,5]]}`))
	if err != nil || read.At(0) != (components.Transform{Position: [3]float64{1, 2, 3}, Yaw: 4, Pitch: 5}) {
		t.Errorf("format 1 gives %v, %v", read, err)
	}
}

func TestReadRouteAcceptsNonCanonicalJSON(t *testing.T) {
	expected := []components.Transform{{Position: [3]float64{1, 2, 3}, Yaw: 4, Pitch: 5}}
	for name, text := range map[string]string{
		"letter case":    `{"Overland_Route":1,"POSES":[[1,2,3,4,5]]}`,
		"duplicate name": `{"overland_route":1,"poses":[[0,0,0,0,0],[0,0,0,0,0]],"poses":[[1,2,3,4,5]]}`,
		"unknown member": `{"overland_route":1,"poses":[[1,2,3,4,5]],"_poses":[[0,0,0,0,0]]}`,
		"invalid UTF-8":  `{"overland_route":1,"poses":[[1,2,3,4,5]],"comment":"` + "\xfc" + `"}`,
		"trailing data":  `{"overland_route":1,"poses":[[1,2,3,4,5]]} end`,
	} {
		if route, err := traverse.ReadRoute(strings.NewReader(text)); err != nil || !slices.Equal(posesOf(route), expected) {
			t.Errorf("%s: poses = %v, %v; expected %v", name, posesOf(route), err, expected)
		}
	}
}

func FuzzReadRoute(f *testing.F) {
	for text, want := range map[string]string{
		`{"overland_route":1,"poses":[[1,2`:        "not a whole route",
		`{"poses":[[1,2,3,4,5]]}`:                  "not a route",
		`[1]`:                                      "not a whole route",
		`{"overland_route":1`:                      "not a whole route",
		`{"overland_route":2}`:                     "format 2",
		`{"overland_route":1,"poses":[]}`:          "0 poses",
		`{"overland_route":1,"poses":[[1,2,3,4]]}`: "pose 1 has 4",
	} {
		if _, err := traverse.ReadRoute(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			f.Errorf("%s gives %v, want %q", text, err, want)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if route, err := traverse.ReadRoute(strings.NewReader(text)); err == nil && (route.Len() == 0 || !posesOf(route)[0].Valid()) {
			t.Errorf("it gave %v", route)
		}
	})
}

func TestThePageIsSelfContainedAndKeepsTextAsText(t *testing.T) {
	run := follow(t, testworld.Hills(), "flight", 30, 0, 0)
	var page strings.Builder
	if err := run.WritePage(&page, `<script src="x">`, run.Report()); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"Tick time by system", "request-poll", "budget", "in flight", "Sharpness", "&lt;script"} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	for _, unwanted := range []string{"<script", "http", "NaN", "ZgotmplZ"} {
		if strings.Contains(page.String(), unwanted) {
			t.Errorf("the page has %q", unwanted)
		}
	}
}

func posesOf(route traverse.Route) []components.Transform {
	poses := make([]components.Transform, route.Len())
	for tick := range poses {
		poses[tick] = route.At(tick)
	}
	return poses
}
