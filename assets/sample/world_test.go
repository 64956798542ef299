package sample_test

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/caches"
)

// loads asks each source for something near the start.
func loads(w *assets.World) []func(context.Context) (any, error) {
	at := func(zoom int) caches.TileKey { return w.TileAt(zoom, w.StartX, w.StartZ) }
	return []func(context.Context) (any, error){
		func(ctx context.Context) (any, error) { return w.Terrain.Heights(ctx, at(8)) },
		func(ctx context.Context) (any, error) { return w.Terrain.Heights(ctx, at(0)) },
		func(ctx context.Context) (any, error) { return w.Imagery.Image(ctx, at(10)) },
		func(ctx context.Context) (any, error) { return w.Imagery.Image(ctx, at(3)) },
		func(ctx context.Context) (any, error) { return w.Placements.Cell(ctx, at(5)) },
		func(ctx context.Context) (any, error) { return w.Placements.Cell(ctx, at(6)) },
		func(ctx context.Context) (any, error) { return w.Models.Model(ctx, "sample/inn") },
	}
}

func TestWorldsAgreeWhateverTheOrderOfLoads(t *testing.T) {
	if err := world().Validate(); err != nil {
		t.Fatal(err)
	}
	fresh := loads(sample.World())
	var group sync.WaitGroup
	for i, load := range loads(world()) {
		want := must(load(t.Context()))(t)
		for range 3 {
			group.Go(func() {
				if got, err := fresh[i](t.Context()); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("load %d differs between worlds (error %v)", i, err)
				}
			})
		}
	}
	group.Wait()
}

func TestResultsBelongToTheCaller(t *testing.T) {
	spoiled := loads(sample.World())
	for i, load := range loads(world()) {
		switch result := must(spoiled[i](t.Context()))(t).(type) {
		case *assets.HeightTile:
			clear(result.Samples[:])
		case *assets.ImageTile:
			clear(result.Pixels[:])
		case *assets.Cell:
			clear(result.Models)
			clear(result.Placements)
		case *assets.Model:
			clear(result.Textures[0].Mips[0])
			clear(result.Levels[0].Parts[0].Vertices)
			clear(result.Levels[0].Parts[0].Indices)
		}
		if !reflect.DeepEqual(must(spoiled[i](t.Context()))(t), must(load(t.Context()))(t)) {
			t.Errorf("changing the result of load %d changed the next", i)
		}
	}
}

type shutGate struct{ err error }

func (g shutGate) Enter(context.Context) error { return g.err }
func (shutGate) Leave()                        {}

func TestLoadsHeedTheGateAndTheContext(t *testing.T) {
	shut := errors.New("shut")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for i, load := range loads(world()) {
		if _, err := load(assets.WithGate(t.Context(), shutGate{shut})); !errors.Is(err, shut) {
			t.Errorf("load %d behind a shut gate gave %v", i, err)
		}
		if _, err := load(cancelled); !errors.Is(err, context.Canceled) {
			t.Errorf("load %d, cancelled, gave %v", i, err)
		}
	}
}

func TestWhatIsNotThereIsAbsent(t *testing.T) {
	w, ctx := world(), t.Context()
	absent := func(_ any, err error) {
		t.Helper()
		if !errors.Is(err, assets.ErrAbsent) {
			t.Errorf("got %v, want ErrAbsent", err)
		}
	}
	for _, key := range []caches.TileKey{0, caches.PackTileKey(w.ImageryZoom+1, 0, 0)} {
		absent(w.Terrain.Heights(ctx, key))
		absent(w.Imagery.Image(ctx, key))
		absent(w.Placements.Cell(ctx, key))
	}
	absent(w.Placements.Cell(ctx, caches.PackTileKey(5, 0, 0)))
	absent(w.Models.Model(ctx, "sample/palace"))
}
