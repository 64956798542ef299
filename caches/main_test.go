package caches_test

import (
	"flag"
	"log"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/overland-engine/overland/caches"
)

// TestMain makes the property tests repeatable. Pass -rapid.seed=0 to explore at random.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	os.Exit(m.Run())
}

// tile returns the nth of many distinct keys, which fill a strip of the map.
func tile(n int) caches.TileKey { return caches.PackTileKey(12, n%64, n/64) }

func tiles(count int) []caches.TileKey {
	keys := make([]caches.TileKey, count)
	for n := range keys {
		keys[n] = tile(n)
	}
	return keys
}

// keyOrEmpty draws from so few keys that they meet often.
var keyOrEmpty = rapid.SampledFrom(append(tiles(24), 0))

func equal[T comparable](t rapid.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

func mustPanic(t *testing.T, what string, misuse func()) {
	t.Helper()
	defer func() {
		if recover() == nil {
			t.Errorf("%s did not panic", what)
		}
	}()
	misuse()
}

// mustNotAllocate counts one run, so that a rare allocation is not averaged away.
func mustNotAllocate(t *testing.T, work func()) {
	t.Helper()
	equal(t, "allocations", testing.AllocsPerRun(1, work), 0)
}

// asset stands for a mesh or a model.
type asset struct {
	size  int64
	stale bool
}

func (a *asset) Bytes() int64 { return a.size }
func (a *asset) Valid() bool  { return !a.stale }

var assetOrNone = rapid.Custom(func(t *rapid.T) *asset {
	if size := rapid.Int64Range(0, 41).Draw(t, "size"); size <= 40 {
		return &asset{size: size}
	}
	return nil
})
