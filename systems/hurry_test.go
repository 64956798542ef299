package systems_test

import (
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/executor"
)

type hurrier struct {
	executor.Stepped
	calls []bool
}

func (h *hurrier) Hurry(hurried bool) { h.calls = append(h.calls, hurried) }

func TestAStartAndATeleportHurryTheExecutorAndAWalkDoesNot(t *testing.T) {
	source, schedule, loads := village(), ecs.NewSchedule(), new(hurrier)
	loads.Delay = func() time.Duration { return 100 * time.Millisecond }
	engine, err := systems.Install(schedule, source.World(), systems.Options{Executor: loads})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	viewer, transforms := engine.AddViewer(smallCamera, components.Transform{}), generic.NewMap[components.Transform](schedule.World())
	travel := func(x, z, step float64, want ...bool) {
		t.Helper()
		loads.calls = nil
		for range 240 {
			z -= step
			transforms.Get(viewer).Position = [3]float64{x, source.Height(x, z) + 20, z}
			loads.Advance(tickLength)
			schedule.Tick()
		}
		if !slices.Equal(loads.calls, want) {
			t.Errorf("from %g, %g the executor was told %v, not %v", x, z, loads.calls, want)
		}
	}
	travel(2000, 15000, 0, true, false)
	travel(2000, 15000, 0.5)
	travel(14000, 4000, 0, true, false)
}
