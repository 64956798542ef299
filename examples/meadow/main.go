// Meadow is a 2D game: a sprite walks a generated world of 131,072 × 131,072 pixels, whose walls and
// rabbits stream in by cell. WASD walks, Shift runs, the wheel zooms and the arrows turn.
package main

import (
	"image"
	"log"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/flat"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/topdown"
	"github.com/overland-engine/overland/systems"
)

func main() {
	world, err := newWorld()
	if err != nil {
		log.Fatal(err)
	}
	g, err := game.New(world, game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	install(g, nil)
	if err := g.Run(); err != nil {
		log.Fatal(err)
	}
}

// A pixel is one unit of the world.
func newWorld() (*assets.World, error) {
	return flat.FromPixels(colourAt, flat.Options{Name: "Meadow", Bounds: image.Rect(-1<<16, -1<<16, 1<<16, 1<<16), PixelArt: true})
}

type meadow struct {
	camera  *topdown.Camera
	walls   systems.Cells[*walls]
	rabbits *generic.Filter1[rabbit]
	hero    topdown.Point
}

// install reads the real keyboard, mouse and gamepads if input is nil.
func install(g *game.Game, input controls.Source) *meadow {
	m := &meadow{camera: topdown.Install(g), walls: streamWalls(g.Engine)}
	m.rabbits = streamRabbits(g, m.step)
	m.camera.Zoom = 3
	in := controls.Install(g.Schedule, input)
	m.camera.Steer(in)

	// This runs after the steering, so the hero has the last word on where the camera is.
	g.Schedule.Add(ecs.Simulate, "hero", func(*ecs.World) {
		way := m.camera.Direction(in.Move)
		if in.Holds(controls.Hurry) {
			way = way.Mul(4)
		}
		m.hero = m.step(m.hero, way.Mul(1.5))
		m.camera.Centre = m.hero
	})

	hero, rabbit := newSprite(heroArt), newSprite(rabbitArt)
	g.Schedule.Add(ecs.Overlay, "sprites", func(w *ecs.World) {
		for query := m.rabbits.Query(w); query.Next(); {
			draw(g.Screen(), rabbit, m.camera.GeoMAt(query.Get().At))
		}
		view := m.camera.View
		view.Zoom = max(view.Zoom, 1) // so that the hero shows on the whole map
		draw(g.Screen(), hero, view.GeoMAt(m.hero))
	})
	return m
}
