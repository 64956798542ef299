package player_test

import (
	"log"

	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/player"
)

func ExamplePlayer() {
	g, err := game.New(sample.World(), game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	hero := player.Install(g, &controls.Install(g.Schedule, nil).Input)
	hero.TravelTo(27270, 31118, 0) // once the view from there has loaded
	if err := g.Run(); err != nil {
		log.Fatal(err)
	}
}
