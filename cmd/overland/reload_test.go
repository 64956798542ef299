package main

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

func TestSavingATableOrAModelChangesTheWorldInPlace(t *testing.T) {
	synctest.Test(t, testReloadOnSave)
}

// testReloadOnSave runs on a fake clock, so each time.Sleep returns only once loads and bakes have finished.
func testReloadOnSave(t *testing.T) {
	f := newFolder(t)
	for _, variable := range f.env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	f.writeWorld()
	f.write("town.csv", "id,model,x,z\n1,sign.gltf,3000,3000\n")
	flags := worldFlags{World: f.path("world.toml"), watched: true}
	f.must(flags.withWorld(t.Context(), &console{messages: io.Discard}, func(world *assets.World) error {
		schedule := ecs.NewSchedule()
		engine, err := systems.Install(schedule, world, systems.Options{Report: func(problem error) { t.Error(problem) }})
		f.must(err)
		defer engine.Close()
		viewer := engine.AddViewer(components.Viewer{Lens: components.NoCamera}, components.Transform{Position: [3]float64{3000, 0, 3000}})
		var told []string
		stop := flags.reloadOnSave(t.Context(), schedule, engine, func(message string) { told = append(told, message) })

		// signTop is how high the sign at x reaches above the ground, to the metre. The test's timeout catches a save that is missed.
		signTop := func(x float64) (top int) {
			for ; ; top++ {
				if _, hit := engine.Cast(assets.Ray{Origin: [3]float64{x, 100.5 + float64(top), 3010}, Direction: [3]float64{0, 0, -1}}, 20); !hit {
					return top
				}
			}
		}
		save := func(name, content, message string) {
			told = nil
			f.write(name, content)
			for !slices.ContainsFunc(told, func(said string) bool { return strings.Contains(said, message) }) || !engine.Progress(viewer).Settled {
				if schedule.Tick(); signTop(3000) == 0 {
					t.Fatalf("the sign went while %s was reloading", name)
				}
				time.Sleep(time.Millisecond)
			}
		}
		for ; !engine.Progress(viewer).Settled; time.Sleep(time.Millisecond) {
			schedule.Tick()
		}

		save("town.csv", "id,model,x,z\n1,sign.gltf,3000,3000\n2,sign.gltf,3050,3000\n", "reloaded")
		save("sign.gltf", strings.Replace(signModel, "[10,10,10]", "[10,30.0,10]", 1), "reloaded")
		save("sign.gltf", "{", "sign.gltf")
		save("town.csv", "id,model,x,z\n1,sign.gltf,here,3000\n", "not reloaded")
		if first, second := signTop(3000), signTop(3050); first != 30 || second != 30 {
			t.Errorf("after two good saves and two broken ones, the signs are %d and %d m high, want 30", first, second)
		}
		return stop()
	}))
}
