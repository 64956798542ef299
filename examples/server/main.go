// Server walks a hundred players over the sample with no display. Each is a viewer, and all share one
// engine and one budget.
package main

import (
	"fmt"
	"log"
	"time"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

const players, stepsEach = 100, 60

type walker struct{ Steps int }

func main() {
	world, schedule := sample.World(), ecs.NewSchedule()
	engine, err := systems.Install(schedule, world, systems.Options{Budget: 128 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	for i := range players {
		at := components.Transform{Position: [3]float64{world.StartX + float64(i%10*100), 0, world.StartZ + float64(i/10*100)}, Yaw: float64(i * 37)}
		viewer := engine.AddViewer(components.Viewer{Lens: components.NoCamera, Distance: 30}, at)
		ecs.Attach(schedule.Commands(), viewer, walker{})
	}

	arrived, walkers := 0, generic.NewFilter2[walker, components.Transform]()
	schedule.Add(ecs.Simulate, "walk", func(w *ecs.World) {
		for query := walkers.Query(w); query.Next(); {
			state, at := query.Get()
			next := at.Position.Add(at.Forward().Mul(0.1))
			// A player waits for exact ground, so none ever stands on a guess.
			if ground := engine.Ground(next[0], next[2]); ground.Certainty == systems.Exact && state.Steps < stepsEach {
				at.Position = [3]float64{next[0], ground.Height, next[2]}
				if state.Steps++; state.Steps == stepsEach {
					arrived++
				}
			}
		}
	})
	for tick := time.Tick(time.Second / 60); arrived < players; <-tick {
		schedule.Tick()
	}
	stats := engine.Stats()
	fmt.Printf("%d players arrived after %d loads, in %d of %d MiB\n", arrived, stats.Loads.Completed, stats.PeakBytes>>20, stats.Budget>>20)
}
