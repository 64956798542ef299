package sample_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/caches"
)

var world = sync.OnceValue(sample.World)

type place struct {
	name string
	x, z float64
}

func places(w *assets.World) []place {
	return []place{{"start", w.StartX, w.StartZ}, {"fields", w.StartX + 300, w.StartZ + 300}, {"mountain", 26000, 29300}}
}

// listed is a placement with what its cell says of it.
type listed struct {
	assets.Placement
	ref  assets.ModelRef
	cell caches.TileKey
}

var everyPlacement = sync.OnceValues(func() ([]listed, error) {
	var all []listed
	for zoom := 0; world().CellZooms>>zoom != 0; zoom++ {
		for i := range 1 << (2 * zoom) {
			key := caches.PackTileKey(zoom, i%(1<<zoom), i>>zoom)
			cell, err := world().Placements.Cell(context.Background(), key)
			if errors.Is(err, assets.ErrAbsent) {
				continue
			}
			if err == nil {
				err = cell.Validate()
			}
			if err != nil {
				return nil, err
			}
			if len(cell.Placements) == 0 {
				return nil, errors.New("an empty cell is not absent")
			}
			for _, p := range cell.Placements {
				all = append(all, listed{p, cell.Models[p.Model], key})
			}
		}
	}
	return all, nil
})

func census(t *testing.T) []listed {
	t.Helper()
	return must(everyPlacement())(t)
}

// must lets a test use the result of a call that should not fail.
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
