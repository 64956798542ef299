package main

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/bench/internal/measure"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/executor"
)

// hills returns a world 65 km across, doubled so many times, with 2 m between samples. The middle is
// the same at any size, and has a square of houses.
func hills(doublings, houses int, metresApart float64) *assets.World {
	source := testworld.Hills()
	source.Size, source.TerrainZoom = float64(int(65536)<<doublings), 7+doublings
	source.OriginX, source.OriginZ = -source.Size/2, -source.Size/2
	source.Baked["house"] = testworld.Model(testworld.Box(testworld.House, [4]uint8{200, 90, 60, 255}))
	side := int(math.Sqrt(float64(houses)))
	for i := range side * side {
		x, z := float64(i%side-side/2)*metresApart, float64(i/side-side/2)*metresApart
		source.Place(uint64(i+1), "house", testworld.House, assets.Transform{Position: [3]float64{x, source.Height(x, z), z}})
	}
	return source.World()
}

// rig runs loads between its ticks, so that a tick is timed alone.
type rig struct {
	*systems.Engine
	schedule   *ecs.Schedule
	clock      *executor.Stepped
	transforms generic.Map[components.Transform]
	viewers    []ecs.Entity
	homes      []components.Transform
	step       int
}

var camera = components.Viewer{Width: 640, Height: 360, Distance: 30e3}

// newRig spreads viewers over a square, and waits until all that they see has loaded.
func newRig(world *assets.World, viewer components.Viewer, viewers int, spread float64) (*rig, error) {
	r := &rig{schedule: ecs.NewSchedule(), clock: new(executor.Stepped)}
	var err error
	if r.Engine, err = systems.Install(r.schedule, world, systems.Options{Executor: r.clock, Budget: int64(1+viewers/16) * systems.DefaultBudget}); err != nil {
		return nil, err
	}
	r.transforms = generic.NewMap[components.Transform](r.schedule.World())
	random := rand.New(rand.NewPCG(1, 2))
	for range viewers {
		home := components.Transform{Position: [3]float64{(random.Float64() - 0.5) * spread, altitude, (random.Float64() - 0.5) * spread}, Pitch: -15}
		r.viewers, r.homes = append(r.viewers, r.AddViewer(viewer, home)), append(r.homes, home)
	}
	for range 2000 {
		if r.tick(); r.Stats().Loading == 0 && r.Progress(r.viewers[0]).Settled {
			return r, nil
		}
	}
	return nil, errors.New("the view never settled")
}

// placeOutOfRange places count houses 60 m apart, from 5 km beyond the viewer's loop.
func (r *rig) placeOutOfRange(count uint64) error {
	for index := range count {
		transform := assets.Transform{Position: [3]float64{5000 + 60*float64(index%400), 0, 5000 + 60*float64(index/400)}}
		if err := r.Place(1<<50+index, assets.ModelRef{Path: "house", Bounds: testworld.House}, transform); err != nil {
			return err
		}
	}
	return nil
}

func (r *rig) tick() time.Duration {
	r.clock.Advance(time.Second / 60)
	began := time.Now()
	r.schedule.Tick()
	return time.Since(began)
}

const lapTicks, altitude = 600, 60

var ground = testworld.Hills()

// circle takes each viewer one step round a loop of 1.5 km, at 150 m/s.
func (r *rig) circle() {
	r.step++
	turn := float64(r.step%lapTicks) / lapTicks
	sin, cos := math.Sincos(2 * math.Pi * turn)
	for i, viewer := range r.viewers {
		at := r.homes[i]
		at.Position, at.Yaw = at.Position.Add([3]float64{240 * (cos - 1), 0, -240 * sin}), 360*turn
		at.Position[1] = ground.Height(at.Position[0], at.Position[2]) + altitude
		*r.transforms.Get(viewer) = at
	}
}

// lap returns a side that times a lap's ticks, and counts all that they allocate.
func (r *rig) lap(move func()) measure.Side {
	times := make([]float64, lapTicks)
	return func() (measure.Figures, error) {
		var before, after runtime.MemStats
		var totalMicroseconds float64
		runtime.ReadMemStats(&before)
		for i := range times {
			move()
			times[i] = r.tick().Seconds() * 1e6
			totalMicroseconds += times[i]
		}
		runtime.ReadMemStats(&after)
		return measure.Figures{"µs": measure.Median(times), "mean µs": totalMicroseconds / lapTicks, "allocations": float64(after.Mallocs - before.Mallocs)}, nil
	}
}
