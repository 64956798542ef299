package packtest

import (
	"sync"
	"testing"

	"github.com/overland-engine/overland/assets/internal/sweep"
	"github.com/overland-engine/overland/caches"
)

// Swept returns the tiles of a sweep, with nil for those that are absent. Each key must come once.
func Swept[T any](tb testing.TB, source sweep.Source[T], keys []caches.TileKey) map[caches.TileKey]*T {
	tb.Helper()
	var mutex sync.Mutex
	tiles, visits := map[caches.TileKey]*T{}, 0
	err := source.Sweep(tb.Context(), keys, func(key caches.TileKey, tile *T) error {
		mutex.Lock()
		defer mutex.Unlock()
		tiles[key], visits = tile, visits+1
		return nil
	})
	if err != nil || visits != len(keys) || len(tiles) != visits {
		tb.Fatalf("%d visits to %d of %d tiles: %v", visits, len(tiles), len(keys), err)
	}
	return tiles
}
