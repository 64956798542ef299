package traverse

import (
	"context"
	"fmt"
	"hash/maphash"
	"runtime"
	"time"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

const (
	// A run gives up on a world that has no complete frame after this long.
	patience = time.Minute
	// A paced run that falls further behind than this lets the time go.
	mostTicksBehind = 8
)

// Run is one traversal. It waits at the start of its route for the first complete frame, and
// measures from then on.
type Run struct {
	// Unpaced runs ticks as fast as they go, not [TickRate] to the second.
	Unpaced bool

	schedule   *ecs.Schedule
	engine     *systems.Engine
	viewer     ecs.Entity
	route      Route
	transforms generic.Map[components.Transform]
	everything *generic.Filter0
	events     *ecs.Reader[components.ResidencyChanged]
	probe      Probe
	memory     runtime.MemStats

	began, nextTick, lastFrame time.Time
	firstFrame, firstSharp     time.Duration
	// before holds the engine's counters as they were just before the first complete frame.
	before systems.Stats
	record *record
	// everResident holds sorted hashes, so that a long run adds little to the heap that it measures.
	everResident []uint64
	seed         maphash.Seed
	repeated     int64
}

// Start begins a run, and its clock. The run moves the viewer, so nothing else should.
func Start(schedule *ecs.Schedule, engine *systems.Engine, viewer ecs.Entity, route Route) *Run {
	return &Run{
		schedule: schedule, engine: engine, viewer: viewer, route: route,
		transforms: generic.NewMap[components.Transform](schedule.World()),
		everything: generic.NewFilter0(),
		events:     ecs.EventsOf[components.ResidencyChanged](schedule).Reader(),
		record:     new(record),
		seed:       maphash.MakeSeed(),
		began:      time.Now(),
	}
}

// Ticks returns the number of ticks that have been measured: 0 until the first complete frame.
func (r *Run) Ticks() int { return r.record.ticks.length }

// Done reports whether the route has ended.
func (r *Run) Done() bool { return r.Ticks() == r.route.Len() }

// Behind reports whether a paced run's next tick is due already.
func (r *Run) Behind() bool { return !r.Unpaced && !r.Done() && time.Now().After(r.nextTick) }

// Finish ticks to the end of the route, with no frames.
func (r *Run) Finish(ctx context.Context) error {
	for !r.Done() {
		if err := r.Tick(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Tick waits until the next tick is due, and runs and measures it.
func (r *Run) Tick(ctx context.Context) error {
	if err := ctx.Err(); err != nil || r.Done() {
		return err
	}
	r.pace()
	*r.transforms.Get(r.viewer) = r.route.At(r.Ticks())
	if r.Ticks() == 0 {
		r.before = r.engine.Stats()
		r.record.loads = r.before.Loads
	}
	runtime.ReadMemStats(&r.memory)
	allocated := r.memory.Mallocs
	r.schedule.Tick()
	runtime.ReadMemStats(&r.memory)
	r.countRepeats()

	if r.firstSharp == 0 {
		progress := r.engine.Progress(r.viewer)
		if r.Ticks() == 0 && !progress.Complete {
			if time.Since(r.began) > patience {
				return fmt.Errorf("the world had no complete frame after %v", patience)
			}
			return nil
		}
		if progress.Sharp {
			r.firstSharp = time.Since(r.began)
		}
	}
	if r.Ticks() == 0 {
		r.firstFrame = time.Since(r.began)
	}
	r.measure(r.memory.Mallocs - allocated)
	return nil
}

func (r *Run) pace() {
	const period = time.Second / TickRate
	if r.Unpaced {
		runtime.Gosched() // loads must run even if there is one processor
		return
	}
	if late := time.Since(r.nextTick); late > mostTicksBehind*period {
		r.nextTick = time.Now()
	} else {
		time.Sleep(-late)
	}
	r.nextTick = r.nextTick.Add(period)
}
