package main

import (
	"log"

	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/player"
)

func main() {
	g, err := game.New(sample.World(), game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	player.InstallFreeCamera(g, nil)
	if err := g.Run(); err != nil {
		log.Fatal(err)
	}
}
