package packwrite_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/caches"
)

// listed has one placement in each of its cells, with the cell's key as its id.
type listed []caches.TileKey

func (l listed) Keys(context.Context) ([]caches.TileKey, error) { return slices.Clone(l), nil }

func (listed) Cell(_ context.Context, key caches.TileKey) (*assets.Cell, error) {
	return &assets.Cell{Models: []assets.ModelRef{{Path: "a.glb"}}, Placements: []assets.Placement{{ID: uint64(key)}}}, nil
}

func TestALargeIndexIsPagedAndOneMoreCellChangesLittle(t *testing.T) {
	const zoom, side = 25, 128
	var cells listed
	for i := 1; i < side*side; i++ {
		cells = append(cells, caches.PackTileKey(zoom, 1<<20+i%side, 1<<22+i/side))
	}
	lacking := caches.PackTileKey(zoom, 1<<20, 1<<22)
	dir := t.TempDir()
	write := func(cells listed) map[string]string {
		world := &assets.World{Size: 1e9, CellZooms: 1 << zoom, Placements: cells}
		if err := bake.Write(t.Context(), world, dir, bake.Options{}); err != nil {
			t.Fatal(err)
		}
		return packtest.Files(t, dir)
	}
	before := write(cells)
	if pages, header := len(packtest.Under(before, "index/")), len(before[pack.HeaderName]); pages < 6 || header > 1024 {
		t.Errorf("got %d pages and a header of %d bytes", pages, header)
	}

	world, err := pack.Open(os.DirFS(dir), dir)
	if err != nil {
		t.Fatal(err)
	}
	keys, err := world.Placements.(bake.Lister).Keys(t.Context())
	if slices.Sort(keys); err != nil || !slices.Equal(keys, cells) {
		t.Errorf("listed %d cells of %d: %v", len(keys), len(cells), err)
	}
	for i := 0; i < len(cells); i += 7 {
		if cell, err := world.Placements.Cell(t.Context(), cells[i]); err != nil || cell.Placements[0].ID != uint64(cells[i]) {
			t.Fatalf("cell %v: got %v, %v", cells[i], cell, err)
		}
	}
	for _, key := range []caches.TileKey{0, lacking, caches.PackTileKey(caches.MaxZoom, 0, 0)} {
		if _, err := world.Placements.Cell(t.Context(), key); !errors.Is(err, assets.ErrAbsent) {
			t.Errorf("cell %v: got %v, want absent", key, err)
		}
	}

	var written []string
	for path, data := range write(append(cells, lacking)) {
		if before[path] != data {
			written = append(written, path)
		}
	}
	if len(written) > 4 {
		t.Errorf("wrote %v, want a bundle, two pages and the header", written)
	}
}
