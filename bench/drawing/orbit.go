package main

import (
	"fmt"
	"image/png"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/bench/internal/measure"
	"github.com/overland-engine/overland/game"
)

// orbit draws a view as fast as the display takes frames, once it has loaded.
type orbit struct {
	*game.Game
	frames int
	view
	picture string

	loaded                bool
	last                  time.Time
	ticks, draws, gaps    []float64
	triangles, placements []float64
	err                   error
}

func (o *orbit) Update() error {
	if o.err != nil || len(o.draws) == o.frames {
		return ebiten.Termination
	}
	viewer, eye := o.CameraComponents()
	viewer.FieldOfView, viewer.Lens, viewer.MetresPerPixel = fieldOfView, o.lens, 1
	*eye = o.eye(float64(len(o.draws)) / float64(o.frames))
	began := time.Now()
	err := o.Game.Update()
	if o.loaded = o.loaded || o.Engine.Progress(o.Camera).Sharp && o.Engine.Stats().Loading == 0; o.loaded {
		o.ticks = append(o.ticks, millisecondsSince(began))
	}
	return err
}

func (o *orbit) Draw(screen *ebiten.Image) {
	if !o.loaded || len(o.draws) == o.frames {
		return
	}
	began := time.Now()
	o.Game.Draw(screen)
	o.draws = append(o.draws, millisecondsSince(began))
	if !o.last.IsZero() {
		o.gaps = append(o.gaps, millisecondsSince(o.last))
	}
	stats := o.Renderer.Stats()
	o.last, o.triangles = time.Now(), append(o.triangles, float64(stats.TerrainTriangles+stats.ModelTriangles))
	o.placements = append(o.placements, float64(stats.Placements))
	if len(o.draws) == 1 {
		o.err = o.checkFirst(screen)
	}
}

func (o *orbit) checkFirst(screen *ebiten.Image) error {
	triangles, mesher := 0, new(terrain.Mesher)
	for _, patch := range o.Engine.View(o.Camera).Patches {
		mesher.Mesh(patch.Chunk, &terrain.Eye{Above: 1, Tolerance: 0.01})
		triangles += len(mesher.Triangles)
	}
	if o.whole && triangles != 2*cells*cells {
		return fmt.Errorf("the terrain has %d triangles, not %d", triangles, 2*cells*cells)
	}
	if o.picture == "" {
		return nil
	}
	file, err := os.Create(o.picture)
	if err != nil {
		return err
	}
	defer file.Close()
	return png.Encode(file, screen)
}

func (o *orbit) figures() measure.Figures {
	return measure.Figures{
		"tick_ms": measure.Median(o.ticks), "draw_ms": measure.Median(o.draws), "frame_ms": measure.Median(o.gaps),
		"triangles": measure.Median(o.triangles), "placements": measure.Median(o.placements),
	}
}

func millisecondsSince(began time.Time) float64 { return time.Since(began).Seconds() * 1000 }
