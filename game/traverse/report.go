package traverse

import (
	"time"

	"github.com/overland-engine/overland/systems"
)

// Report is what a run measured from its first complete frame on. Times are in milliseconds.
type Report struct {
	Ticks int `json:"ticks"`
	// Tick and Draw are the main thread's time in all update systems and in all draw systems; Frame
	// is the time between frames. The last two are nil if nothing was drawn.
	Tick    Spread            `json:"tick_ms"`
	Draw    *Spread           `json:"draw_ms,omitzero"`
	Frame   *Spread           `json:"frame_ms,omitzero"`
	Systems map[string]Spread `json:"systems"`

	// HoleTicks counts the ticks in which ground in view had nothing to draw.
	HoleTicks int `json:"hole_ticks"`
	// SharpShare is the mean share of the ground on screen that was drawn at the detail wanted.
	SharpShare float64 `json:"sharp_share"`
	// FirstFrame and FirstSharp count from the start. FirstSharp is nil if no frame was wholly sharp.
	FirstFrame float64  `json:"first_frame_ms"`
	FirstSharp *float64 `json:"sharp_ms"`

	Loads  Loads                         `json:"loads"`
	Caches map[string]systems.CacheStats `json:"caches"`

	Budget        int64  `json:"budget_bytes"`
	ResidentPeak  int64  `json:"resident_bytes_peak"`
	HeapPeak      int64  `json:"heap_bytes_peak"`
	EntitiesPeak  int    `json:"entities_peak"`
	AllocsPerTick uint64 `json:"allocs_per_tick"`

	// Picture is for whoever drew the frames to fill in.
	Picture *Picture `json:"picture,omitzero"`
}

// Picture describes the last frame.
type Picture struct {
	DrawCalls        int `json:"draw_calls"`
	TerrainTriangles int `json:"terrain_triangles"`
	ModelTriangles   int `json:"model_triangles"`
	Patches          int `json:"patches"`
	Placements       int `json:"placements"`
	// TargetBytes is the memory of the renderer's screen-sized images, which is beside the budget.
	TargetBytes int64 `json:"render_target_bytes"`
}

// Loads counts loads by how they ended.
type Loads struct {
	systems.LoadStats
	// Repeated counts the loads of something that had been resident before.
	Repeated int64 `json:"repeated"`
}

// Spread summarises a series of times. Each is a time that was measured, within 1/64 of its percentile.
type Spread struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

// Report summarises the run so far. Take it before the engine is closed.
func (r *Run) Report() Report {
	now, before, record := r.engine.Stats(), r.before, r.record
	report := Report{
		Ticks: r.Ticks(), Tick: record.ticks.spread(), HoleTicks: record.holes, SharpShare: 1 - record.blurred.mean(),
		Systems: map[string]Spread{}, FirstFrame: milliseconds(r.firstFrame),
		Loads: Loads{Repeated: r.repeated, LoadStats: systems.LoadStats{
			// Those in flight at the first frame end within the run, so they count as started in it.
			Started: now.Loads.Started - before.Loads.Started + int64(before.Loading), Completed: now.Loads.Completed - before.Loads.Completed,
			Cancelled: now.Loads.Cancelled - before.Loads.Cancelled, Failed: now.Loads.Failed - before.Loads.Failed,
			Missing: now.Loads.Missing - before.Loads.Missing,
		}},
		Caches: map[string]systems.CacheStats{
			"tiles": since(now.Tiles, before.Tiles), "terrain": since(now.Terrain, before.Terrain),
			"cells": since(now.Cells, before.Cells), "wmo": since(now.Models, before.Models),
		},
		Budget: now.Budget, ResidentPeak: now.PeakBytes,
		HeapPeak: int64(record.heap.peak() * mebibyte), EntitiesPeak: record.mostEntities,
		AllocsPerTick: uint64(record.allocations.percentile(0.5)),
	}
	for _, system := range record.systems {
		report.Systems[system.Name] = system.spread()
	}
	if record.draws.length > 0 {
		report.Draw, report.Frame = new(record.draws.spread()), new(record.gaps.spread())
	}
	if r.firstSharp > 0 {
		report.FirstSharp = new(milliseconds(r.firstSharp))
	}
	return report
}

func since(now, before systems.CacheStats) systems.CacheStats {
	now.Hits, now.Misses, now.Evictions = now.Hits-before.Hits, now.Misses-before.Misses, now.Evictions-before.Evictions
	return now
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
