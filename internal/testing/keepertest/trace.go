package keepertest

import (
	"context"
	"errors"
	"hash/crc32"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/executor"
)

// Trace is a sequence of terrain, imagery and placement requests to the sources of a world.
type Trace struct {
	world *assets.World

	mutex sync.Mutex
	// requests return the checksum of their response.
	requests []func(context.Context) (uint32, error)
}

// RecordTrace streams world with the default budget until the view is idle at each of poses in turn.
func RecordTrace(t *testing.T, world *assets.World, viewer components.Viewer, poses []components.Transform) *Trace {
	t.Helper()
	trace := &Trace{world: world}
	recorded := *world
	if world.Terrain != nil {
		recorded.Terrain = recorder{trace}
	}
	if world.Imagery != nil {
		recorded.Imagery = recorder{trace}
	}
	if world.Placements != nil {
		recorded.Placements = recorder{trace}
	}
	schedule, clock := ecs.NewSchedule(), new(executor.Stepped)
	engine, err := systems.Install(schedule, &recorded, systems.Options{Executor: clock, Report: func(error) {}})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	entity := engine.AddViewer(viewer, poses[0])
	transforms := generic.NewMap[components.Transform](schedule.World())
	for index, pose := range poses {
		*transforms.Get(entity) = pose
		const maxTickCount = 2000
		for tick := 0; tick < 2 || !engine.Progress(entity).Settled; tick++ {
			if tick == maxTickCount {
				t.Fatalf("pose %d: progress = %+v after %d ticks, expected an idle view", index, engine.Progress(entity), tick)
			}
			clock.Advance(time.Second / 60)
			schedule.Tick()
		}
	}
	return trace
}

// Replay makes the requests one at a time, so that no two share a load, and returns the checksums of the
// responses. An absent response has the checksum 0.
func (trace *Trace) Replay(ctx context.Context, t *testing.T) (checksums []uint32) {
	t.Helper()
	for index, request := range trace.requests {
		checksum, err := request(ctx)
		if err != nil && !errors.Is(err, assets.ErrAbsent) {
			t.Fatalf("request %d: %v", index, err)
		}
		checksums = append(checksums, checksum)
	}
	return checksums
}

// recorder forwards requests to the sources of a trace's world. It hides their KeepAtMost from the engine.
type recorder struct{ trace *Trace }

func (r recorder) Heights(ctx context.Context, key caches.TileKey) (*assets.HeightTile, error) {
	return recordRequest(ctx, r.trace, key, r.trace.world.Terrain.Heights, func(tile *assets.HeightTile) uint32 { return computeChecksum(tile.Samples[:]) })
}

func (r recorder) Image(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	return recordRequest(ctx, r.trace, key, r.trace.world.Imagery.Image, func(tile *assets.ImageTile) uint32 { return computeChecksum(tile.Pixels[:]) })
}

func (r recorder) Cell(ctx context.Context, key caches.TileKey) (*assets.Cell, error) {
	return recordRequest(ctx, r.trace, key, r.trace.world.Placements.Cell, func(cell *assets.Cell) uint32 { return computeChecksum(cell.Placements) })
}

func recordRequest[T any](ctx context.Context, trace *Trace, key caches.TileKey, load func(context.Context, caches.TileKey) (*T, error), getChecksum func(*T) uint32) (*T, error) {
	trace.mutex.Lock()
	trace.requests = append(trace.requests, func(ctx context.Context) (uint32, error) {
		response, err := load(ctx, key)
		if err != nil {
			return 0, err
		}
		return getChecksum(response), nil
	})
	trace.mutex.Unlock()
	return load(ctx, key)
}

// computeChecksum hashes the memory of values. T has no pointers or padding.
func computeChecksum[T any](values []T) uint32 {
	return crc32.ChecksumIEEE(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), uintptr(len(values))*unsafe.Sizeof(values[0])))
}
