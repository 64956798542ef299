package wow_test

import (
	"context"
	"errors"
	"image"
	"math"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/wow"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	mapName  = "Isle"
	cellSize = wowtest.TileSize / 128
)

var (
	red, green, blue = [4]uint8{255, 0, 0, 255}, [4]uint8{0, 255, 0, 255}, [4]uint8{0, 0, 255, 255}
	grey             = [4]uint8{160, 160, 160, 255}

	// home has coarse nodes' borders on its east and south.
	home, east, south = image.Pt(31, 31), image.Pt(32, 31), image.Pt(31, 32)
)

// rough takes cells. Its centres are far from the mean of their corners.
func rough(x, y float64) float32 {
	return float32(30*math.Sin(x/17) + 20*math.Cos(y/23) + 3*math.Sin(x*2.3+y*y) + 4*math.Mod(x, 1))
}

// mapOf lists the tiles and writes them.
func mapOf(flags int, tiles ...wowtest.Tile) wowtest.Files {
	files := wowtest.Files{"red.blp": wowtest.Colour(red), "green.blp": wowtest.Colour(green), "blue.blp": wowtest.Colour(blue)}
	var listed []image.Point
	for _, tile := range tiles {
		listed, files[wowtest.TileFile(mapName, tile.At)] = append(listed, tile.At), tile.Bytes()
	}
	files[wowtest.MapFile(mapName, ".wdt")] = wowtest.WDT(flags, listed...)
	return files
}

func everywhere(chunk wowtest.Chunk) func(int, int) wowtest.Chunk {
	return func(int, int) wowtest.Chunk { return chunk }
}

func plain(at image.Point, texture string) wowtest.Tile {
	return wowtest.Tile{At: at, Textures: []string{texture}, Chunk: everywhere(wowtest.Chunk{Layers: []wowtest.Layer{{}}})}
}

func openWith(t *testing.T, options wow.Options) (world *assets.World, notes []string) {
	t.Helper()
	options.Notify = func(note string) { notes = append(notes, note) }
	m := must(wow.Open(t.Context(), options))(t)
	t.Cleanup(func() { _ = m.World.Close() })
	return m.World, notes
}

func open(t *testing.T, files wowtest.Files) (*assets.World, []string) {
	t.Helper()
	return openWith(t, wow.Options{Data: []string{files.Write(t, t.TempDir())}, Map: mapName})
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// metres takes cells from a tile's corner.
func metres(tile image.Point, x, y float64) (float64, float64) {
	return (float64(128*tile.X) + x) * cellSize, (float64(128*tile.Y) + y) * cellSize
}

// heightAt returns NaN where there is no ground.
func heightAt(t *testing.T, world *assets.World, tile image.Point, x, y float64) float64 {
	t.Helper()
	x, z := metres(tile, x, y)
	height, found, err := world.HeightAt(t.Context(), x, z)
	if err != nil {
		t.Fatal(err)
	}
	if !found {
		return math.NaN()
	}
	return height
}

func keyAt(world *assets.World, zoom int, tile image.Point, x, y float64) caches.TileKey {
	x, z := metres(tile, x, y)
	return world.TileAt(zoom, x, z)
}

func colourAt(t *testing.T, world *assets.World, zoom int, tile image.Point, x, y float64) [4]uint8 {
	t.Helper()
	key := keyAt(world, zoom, tile, x, y)
	x, z := metres(tile, x, y)
	column, row := world.CellPosition(key, x, z)
	return *must(world.Imagery.Image(t.Context(), key))(t).Pixel(int(column), int(row))
}

func alike(a, b [4]uint8) bool {
	for c := range a {
		if max(a[c], b[c])-min(a[c], b[c]) > 2 {
			return false
		}
	}
	return true
}

func keysOf(t *testing.T, source any) []caches.TileKey {
	t.Helper()
	lister, _ := source.(bake.Lister)
	return must(lister.Keys(t.Context()))(t)
}

type placed struct {
	assets.Placement
	ref  assets.ModelRef
	zoom int
}

func (p *placed) box() assets.Box { return p.Bound(p.ref.Bounds) }

// allPlacements also checks that each is listed once, in a cell under its centre.
func allPlacements(t *testing.T, world *assets.World) map[uint64]*placed {
	t.Helper()
	all := map[uint64]*placed{}
	for _, key := range keysOf(t, world.Placements) {
		cell, err := world.Placements.Cell(t.Context(), key)
		if errors.Is(err, assets.ErrAbsent) {
			continue
		}
		if err != nil || cell.Validate() != nil || world.CellZooms>>key.Zoom()&1 == 0 {
			t.Fatalf("cell %v, of zooms %b: %v", key, world.CellZooms, err)
		}
		for _, each := range cell.Placements {
			p := &placed{each, cell.Models[each.Model], key.Zoom()}
			if all[p.ID] != nil || world.TileAt(key.Zoom(), p.box().Centre()[0], p.box().Centre()[2]) != key {
				t.Errorf("placement %d does not belong in cell %v", p.ID, key)
			}
			all[p.ID] = p
		}
	}
	return all
}

// turnstile is a gate for one, which counts its turns.
type turnstile struct {
	inside chan struct{}
	turns  atomic.Int64
}

func gated(ctx context.Context) (context.Context, *turnstile) {
	gate := &turnstile{inside: make(chan struct{}, 1)}
	return assets.WithGate(ctx, gate), gate
}

func (g *turnstile) Enter(ctx context.Context) error {
	select {
	case g.inside <- struct{}{}:
		g.turns.Add(1)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *turnstile) Leave() { <-g.inside }
