package tiles_test

import (
	"testing"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

// view is the real engine, looking down on a whole world.
type view struct {
	*systems.Engine
	t        testing.TB
	schedule *ecs.Schedule
	viewer   ecs.Entity
	atlas    *atlas
	problems []error
}

// atlas keeps what a GPU would.
type atlas struct {
	systems.Device
	layers map[int]*assets.ImageTile
}

func (a *atlas) AddPage(systems.Page) error { return nil }
func (a *atlas) RemovePages()               {}

func (a *atlas) WriteTile(layer int, tile *assets.ImageTile) error {
	a.layers[layer] = new(*tile)
	return nil
}

func lookDown(t testing.TB, world *assets.World, pixels int) *view {
	return look(t, world, 1, components.Viewer{Lens: components.TopDown, Width: pixels, Height: pixels},
		components.Transform{Position: world.Extent().Between(0, 0).Centre()})
}

func look(t testing.TB, world *assets.World, tilePixels float64, lens components.Viewer, from components.Transform) *view {
	v := &view{t: t, schedule: ecs.NewSchedule(), atlas: &atlas{layers: map[int]*assets.ImageTile{}}}
	v.Engine = must(systems.Install(v.schedule, world, systems.Options{
		Device: v.atlas, TilePixels: tilePixels, Report: func(problem error) { v.problems = append(v.problems, problem) },
	}))
	t.Cleanup(v.Close)
	v.viewer = v.AddViewer(lens, from)
	return v
}

// until ticks until a condition holds. The deadline only keeps a failure from hanging.
func (v *view) until(what string, done func() bool) {
	v.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if v.schedule.Tick(); done() {
			return
		}
	}
	v.t.Fatalf("never %s: %+v, with problems %v", what, v.Progress(v.viewer), v.problems)
}

func (v *view) settle() {
	v.t.Helper()
	v.until("settled", func() bool { return v.Progress(v.viewer).Settled && v.Stats().Loading == 0 })
}

func (v *view) expectSharp() {
	v.t.Helper()
	if v.settle(); !v.Progress(v.viewer).Sharp || len(v.problems) > 0 {
		v.t.Fatalf("the view is %+v, with problems %v", v.Progress(v.viewer), v.problems)
	}
}

// shown returns the colour that is drawn at a point, and the tile that it comes from.
func (v *view) shown(x, z float64) ([3]uint8, caches.TileKey) {
	v.t.Helper()
	for _, patch := range v.View(v.viewer).Patches {
		if v.Info().TileAt(patch.Key.Zoom(), x, z) == patch.Key {
			column, row := v.Info().CellPosition(patch.Tile, x, z)
			return [3]uint8(v.atlas.layers[patch.Layer].Pixel(int(column), int(row))[:]), patch.Tile
		}
	}
	v.t.Fatalf("nothing is drawn at %g, %g", x, z)
	return [3]uint8{}, 0
}
