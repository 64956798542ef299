package keepertest

import (
	"runtime"
	"slices"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/systems"
)

const (
	// MinimumLimit is the bytes that the engine divides among a world's keepers with its minimum budget.
	MinimumLimit = systems.MinBudget / 12
	// DefaultLimit is the same with its default budget.
	DefaultLimit = systems.DefaultBudget / 12
	// Unlimited is a limit that no test reaches.
	Unlimited = 1 << 40
)

// SetLimit divides limit among the keepers of the trace's world, as the engine does.
func (trace *Trace) SetLimit(t *testing.T, limit int64) {
	t.Helper()
	var keepers []assets.Keeper
	world := trace.world
	for _, source := range []any{world.Terrain, world.Imagery, world.Placements, world.Models, world.LiveModels} {
		if keeper, ok := source.(assets.Keeper); ok {
			keepers = append(keepers, keeper)
		}
	}
	if len(keepers) == 0 {
		t.Fatal("no source of the world is an assets.Keeper")
	}
	for _, keeper := range keepers {
		keeper.KeepAtMost(limit / int64(len(keepers)))
	}
}

// CheckLimit checks that the sources retain no more heap than their limit after a replay, that they release
// it as soon as the limit is lowered, and that their responses at [MinimumLimit] are unchanged. The trace
// must fill at least a quarter of limit.
func (trace *Trace) CheckLimit(t *testing.T, limit int64) {
	t.Helper()
	trace.SetLimit(t, 0)
	baseline := measureHeap()
	checkRetained := func(description string, minimum, maximum int64) {
		t.Helper()
		// The tolerance covers the checksums, the runtime's goroutine records and allocation size classes.
		const tolerance = 256 << 10
		if retained := measureHeap() - baseline; retained < minimum-tolerance || retained > maximum+tolerance {
			t.Errorf("%s: retained heap = %d bytes, expected %d to %d", description, retained, minimum, maximum)
		}
	}
	trace.SetLimit(t, limit)
	expected := trace.Replay(t.Context(), t)
	checkRetained("after streaming", limit/4, limit)
	trace.SetLimit(t, MinimumLimit)
	checkRetained("after lowering the limit", 0, MinimumLimit)
	if !slices.Equal(trace.Replay(t.Context(), t), expected) {
		t.Errorf("responses with a limit of %d bytes differ from those with %d", MinimumLimit, limit)
	}
	checkRetained("after streaming with the minimum limit", 0, MinimumLimit)
	runtime.KeepAlive(trace)
}

func measureHeap() int64 {
	// A sync.Pool is empty after two collections.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
