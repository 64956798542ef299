package traverse

import (
	"hash/maphash"
	"slices"
	"time"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

const mebibyte = 1 << 20

// record is what was measured of each tick. Times are in milliseconds, and memory in MiB.
type record struct {
	ticks, draws, gaps       series
	systems                  []*systemTimes
	resident, budget, heap   series
	loading, started, failed series
	// blurred is the share of the ground on screen that was not sharp.
	allocations, blurred series
	holes, mostEntities  int
	loads                systems.LoadStats
}

type systemTimes struct {
	ecs.Timing
	series
}

// countRepeats tells a load from a restore by its having been pending.
func (r *Run) countRepeats() {
	for _, event := range r.events.Read() {
		if event.To != components.Resident || event.Kind == components.KindPlacement {
			continue
		}
		subject := maphash.Comparable(r.seed, event.Subject)
		if at, before := slices.BinarySearch(r.everResident, subject); !before {
			r.everResident = slices.Insert(r.everResident, at, subject)
		} else if event.From == components.Pending {
			r.repeated++
		}
	}
}

func (r *Run) measure(allocations uint64) {
	stats, record := r.engine.Stats(), r.record
	record.ticks.add(r.recordTimings(ecs.Input, ecs.React))
	record.allocations.add(float64(allocations))
	record.resident.add(float64(stats.Bytes) / mebibyte)
	record.budget.add(float64(stats.Budget) / mebibyte)
	record.heap.add(float64(r.memory.HeapAlloc) / mebibyte)
	record.loading.add(float64(stats.Loading))
	record.started.add(float64(stats.Loads.Started - record.loads.Started))
	record.failed.add(float64(stats.Loads.Failed - record.loads.Failed))
	record.loads = stats.Loads

	query := r.everything.Query(r.schedule.World())
	record.mostEntities = max(record.mostEntities, query.Count())
	query.Close()

	hole, sharp := true, 0.0
	if view := r.engine.View(r.viewer); view != nil {
		r.probe.Look(view)
		hole, sharp = r.probe.HasHole(r.engine.Info(), &view.Camera), r.probe.SharpShare(r.engine, &view.Camera)
	}
	if record.blurred.add(1 - sharp); hole {
		record.holes++
	}
}

// RecordFrame measures the frame that the schedule has just run.
func (r *Run) RecordFrame() {
	if r.Ticks() == 0 {
		return
	}
	now := time.Now()
	if r.record.draws.length > 0 {
		r.record.gaps.add(milliseconds(now.Sub(r.lastFrame)))
	}
	r.lastFrame = now
	r.record.draws.add(r.recordTimings(ecs.Draw, ecs.Overlay))
}

func (r *Run) recordTimings(first, last ecs.Phase) (total float64) {
	for timing := range r.schedule.Timings() {
		if timing.Phase >= first && timing.Phase <= last {
			r.record.timesOf(timing).add(milliseconds(timing.Elapsed))
			total += milliseconds(timing.Elapsed)
		}
	}
	return total
}

func (r *record) timesOf(timing ecs.Timing) *systemTimes {
	for _, system := range r.systems {
		if system.Name == timing.Name {
			return system
		}
	}
	r.systems = append(r.systems, &systemTimes{Timing: timing})
	return r.systems[len(r.systems)-1]
}
