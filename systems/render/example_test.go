package render_test

import (
	"image"
	"log"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/mesh"
	"github.com/overland-engine/overland/systems/render"
)

func ExampleFigure() {
	g, err := game.New(sample.World(), game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	crate, err := g.Renderer.AddMesh(mesh.Model(mesh.Box(mesh.Colour{150, 100, 50, 255}, assets.Box{Max: [3]float64{1, 1, 1}})))
	if err != nil {
		log.Fatal(err)
	}
	figures := generic.NewMap2[render.Figure, components.Transform](g.Schedule.World())
	figures.NewWith(&render.Figure{Mesh: crate}, &components.Transform{Position: [3]float64{25130, 75, 21800}})
}

func ExampleSprite() {
	g, err := game.New(sample.World(), game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	walking := image.NewRGBA(image.Rect(0, 0, 64, 24)) // four frames, side by side
	sheet, err := g.Renderer.AddSheet(walking, render.SheetOptions{FrameWidth: 16, PixelArt: true})
	if err != nil {
		log.Fatal(err)
	}
	sprites := generic.NewMap2[render.Sprite, components.Transform](g.Schedule.World())
	walker := sprites.NewWith(&render.Sprite{Sheet: sheet, Height: 1.8}, &components.Transform{Position: [3]float64{25130, 75, 21800}})
	g.Schedule.Add(ecs.Simulate, "walk", func(*ecs.World) {
		sprite, at := sprites.Get(walker)
		sprite.Frame = int(g.Schedule.Ticks() / 10)
		at.Position[0] += 0.02
	})
}
