package main

import (
	"log"

	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/player"
)

func main() {
	g, err := game.New(sample.World(), game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	player.InstallFreeCamera(g, nil)
	changes := ecs.EventsOf[components.ResidencyChanged](g.Schedule).Reader()
	g.Schedule.Add(ecs.React, "greet", func(*ecs.World) {
		for _, change := range changes.Read() {
			if change.Kind == components.KindPlacement && change.To == components.Resident {
				log.Println("streamed in: placement", change.ID)
			}
		}
	})
	if err := g.Run(); err != nil {
		log.Fatal(err)
	}
}
