package systems_test

import (
	"context"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

func TestAGamesOwnKindStreamsWithResidencyEventsAndTheBudget(t *testing.T) {
	r := newFixture(t, testworld.Level(8192), systems.Options{Budget: 32 << 20})
	open, loads, empty := map[caches.TileKey]bool{}, map[caches.TileKey]int{}, r.Info().TileAt(5, 4000, 4200)
	herds := systems.AddKind(r.Engine, systems.CellKind[string]{
		Name: "herds", Side: 300, Reach: 200,
		Load: func(_ context.Context, key caches.TileKey) (string, error) {
			if loads[key]++; key == empty {
				return "", assets.ErrAbsent
			}
			return key.String(), nil
		},
		Bytes: func(string) int64 { return 1 << 20 },
		Open: func(key caches.TileKey, _ string) {
			if open[key] {
				t.Errorf("%v was opened twice", key)
			}
			open[key] = true
		},
		Close: func(key caches.TileKey, _ string) { delete(open, key) },
	})
	events := ecs.EventsOf[components.ResidencyChanged](r.schedule).Reader()
	resident := 0
	r.schedule.Add(ecs.React, "count", func(*ecs.World) {
		for _, event := range events.Read() {
			if event.Kind == herds.Kind() && event.To == components.Resident {
				resident++
			} else if event.Kind == herds.Kind() && event.From == components.Resident {
				resident--
			}
		}
		if resident != len(open) {
			t.Fatalf("events tell of %d resident cells, and %d are open", resident, len(open))
		}
	})
	r.waitUntilSharp()
	home, state, data := herds.At(4100, 4100)
	if _, gap, _ := herds.At(4000, 4200); state != components.Resident || data != "5/16/16" || gap != components.Missing || len(open) != 3 {
		t.Errorf("home is %v with %q, the empty cell is %v, and %d are open", state, data, gap, len(open))
	}

	r.moveTo(5120, 4096)
	r.run(200)
	_, away, _ := herds.At(4100, 4100)
	r.moveTo(4096, 4096)
	if r.tick(); away != components.Absent || !open[home] || loads[home] != 1 {
		t.Errorf("from afar home was %v; on return it is open: %v, after %d loads", away, open[home], loads[home])
	}
	for x := 100.0; x < 8000; x += 20 {
		r.moveTo(x, 1000)
		r.tick()
	}
	if r.Stats().Cells.Evictions == 0 {
		t.Error("60 MiB of cells fitted a budget of 32")
	}
	if r.Close(); len(open) != 0 {
		t.Errorf("%d cells were never closed", len(open))
	}
}
