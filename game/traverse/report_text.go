package traverse

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// String lays the report out for a terminal.
func (r Report) String() string {
	var b strings.Builder
	line := func(format string, values ...any) { fmt.Fprintf(&b, format+"\n", values...) }
	size := func(bytes int64) string { return humanize.IBytes(uint64(bytes)) }

	sharp := "never wholly sharp"
	if r.FirstSharp != nil {
		sharp = fmt.Sprintf("wholly sharp at %.0f ms", *r.FirstSharp)
	}
	line("%d ticks, %d with a hole; %.1f%% of the ground on screen was sharp", r.Ticks, r.HoleTicks, 100*r.SharpShare)
	line("first complete frame at %.0f ms, %s", r.FirstFrame, sharp)

	line("\n%-16s %8s %8s %8s %8s", "ms", "p50", "p95", "p99", "max")
	times := func(name string, s Spread) { line("%-16s %8.3f %8.3f %8.3f %8.3f", name, s.P50, s.P95, s.P99, s.Max) }
	times("tick", r.Tick)
	if r.Draw != nil {
		times("draw", *r.Draw)
		times("frame", *r.Frame)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Systems)) {
		times("  "+name, r.Systems[name])
	}

	line("\n%-16s %8s %8s %9s %9s", "cache", "hits", "misses", "evictions", "holds")
	for _, name := range slices.Sorted(maps.Keys(r.Caches)) {
		c := r.Caches[name]
		line("%-16s %8d %8d %9d %9s", name, c.Hits, c.Misses, c.Evictions, size(c.Bytes))
	}

	l := r.Loads
	line("\nloads: %d started, %d completed, %d cancelled, %d failed, %d missing, %d repeated",
		l.Started, l.Completed, l.Cancelled, l.Failed, l.Missing, l.Repeated)
	line("memory: at most %s of a budget of %s; heap at most %s", size(r.ResidentPeak), size(r.Budget), size(r.HeapPeak))
	if p := r.Picture; p != nil {
		line("last frame: %d draw calls; %d triangles in %d patches and %d in %d placements; %s of render targets beside the budget",
			p.DrawCalls, p.TerrainTriangles, p.Patches, p.ModelTriangles, p.Placements, size(p.TargetBytes))
	}
	line("at most %d entities; %d allocations in the median tick", r.EntitiesPeak, r.AllocsPerTick)
	return b.String()
}
