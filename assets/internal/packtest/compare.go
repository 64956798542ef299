package packtest

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packwrite"
	"github.com/overland-engine/overland/caches"
)

// Files returns the contents of every file under dir, by its path with forward slashes.
func Files(tb testing.TB, dir string) map[string]string {
	tb.Helper()
	files := map[string]string{}
	folder := os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return files
}

// Under returns the paths among files that hold part, in order.
func Under(files map[string]string, part string) []string {
	var paths []string
	for path := range files {
		if strings.Contains(path, part) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// SameHeights reports whether two tiles are equal, taking NaN as equal to itself.
func SameHeights(a, b *assets.HeightTile) bool {
	return a.Slack == b.Slack && slices.EqualFunc(a.Samples[:], b.Samples[:], func(a, b float32) bool {
		return a == b || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
	})
}

// Check fails the test unless a world gives exactly what the source does.
func (s Source) Check(tb testing.TB, world *assets.World) {
	tb.Helper()
	want := s.World()
	if world.Info != want.Info {
		tb.Errorf("the description is %+v, want %+v", world.Info, want.Info)
	}
	for _, key := range packwrite.DownTo(CellZoom).Keys(&want.Info) {
		check(tb, key, world.Terrain.Heights, s.Heights, SameHeights)
		check(tb, key, world.Imagery.Image, s.Image, func(a, b *assets.ImageTile) bool { return *a == *b })
		check(tb, key, world.Placements.Cell, s.Cell, deepEqual)
	}
	for _, path := range []string{Hut, Tower, "other.glb"} {
		check(tb, path, world.Models.Model, s.Model, deepEqual)
	}
}

func deepEqual[T any](a, b *T) bool { return reflect.DeepEqual(a, b) }

func check[K caches.TileKey | string, T any](tb testing.TB, key K, got, want func(context.Context, K) (*T, error), same func(a, b *T) bool) {
	tb.Helper()
	value, err := got(tb.Context(), key)
	wanted, wantedErr := want(tb.Context(), key)
	if !errors.Is(err, wantedErr) || errors.Unwrap(err) != nil {
		tb.Errorf("%T %v: the error is %v, want %v", wanted, key, err, wantedErr)
	} else if err == nil && !same(value, wanted) {
		tb.Errorf("%T %v differs from its source", wanted, key)
	}
}
