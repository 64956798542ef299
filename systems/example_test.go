package systems_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/executor"
)

// plateau is ground that is 40 m high everywhere.
type plateau struct{}

func (plateau) Heights(context.Context, caches.TileKey) (*assets.HeightTile, error) {
	tile := new(assets.HeightTile)
	for i := range tile.Samples {
		tile.Samples[i] = 40
	}
	return tile, nil
}

func ExampleEngine() {
	world := &assets.World{Info: assets.Info{Size: 1024, MinHeight: 40, MaxHeight: 40}, Terrain: plateau{}}
	schedule, clock := ecs.NewSchedule(), new(executor.Stepped)
	engine, err := systems.Install(schedule, world, systems.Options{Executor: clock})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	viewer := engine.AddViewer(components.Viewer{Lens: components.NoCamera}, components.Transform{Position: [3]float64{500, 50, 500}})
	fmt.Println(engine.Ground(500, 500).Certainty)
	for !engine.Progress(viewer).Settled {
		clock.Advance(time.Second / 60)
		schedule.Tick()
	}
	ground := engine.Ground(500, 500)
	hit, _ := engine.Cast(assets.Ray{Origin: [3]float64{500, 50, 500}, Direction: [3]float64{1, -1, 0}}, 100)
	fmt.Printf("%v %.0f %.0f\n", ground.Certainty, ground.Height, hit.Point)
	// Output:
	// unknown
	// exact 40 [510 40 500]
}

func ExampleAddKind() {
	world := &assets.World{Info: assets.Info{Size: 1024, MinHeight: 40, MaxHeight: 40}, Terrain: plateau{}}
	schedule, clock := ecs.NewSchedule(), new(executor.Stepped)
	engine, err := systems.Install(schedule, world, systems.Options{Executor: clock})
	if err != nil {
		log.Fatal(err)
	}
	systems.AddKind(engine, systems.CellKind[string]{
		Name: "music", Side: 256, Reach: 10,
		Load:  func(_ context.Context, key caches.TileKey) (string, error) { return "theme " + key.String(), nil },
		Bytes: func(tune string) int64 { return int64(len(tune)) },
		Open:  func(_ caches.TileKey, tune string) { fmt.Println("start", tune) },
		Close: func(_ caches.TileKey, tune string) { fmt.Println("stop", tune) },
	})
	viewer := engine.AddViewer(components.Viewer{Lens: components.NoCamera}, components.Transform{Position: [3]float64{400, 0, 100}})
	for !engine.Progress(viewer).Settled {
		clock.Advance(time.Second / 60)
		schedule.Tick()
	}
	engine.Close()
	// Output:
	// start theme 2/1/0
	// stop theme 2/1/0
}
