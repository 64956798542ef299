package game_test

import (
	"fmt"
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
)

func ExampleGame() {
	g, err := game.New(sample.World(), game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer g.Close()
	g.Schedule.Add(ecs.Simulate, "turn", func(*ecs.World) {
		_, eye := g.CameraComponents()
		eye.Yaw += 0.1
	})
	if err := g.Run(); err != nil {
		log.Print(err)
	}
}

func ExampleGame_Ray() {
	g, err := game.New(sample.World(), game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer g.Close()
	g.Schedule.Add(ecs.Input, "point", func(*ecs.World) {
		if hit, found := g.Engine.Cast(g.Ray(ebiten.CursorPositionF()), 10_000); found {
			fmt.Println("the cursor is on", hit.Point)
		}
	})
	if err := g.Run(); err != nil {
		log.Print(err)
	}
}
