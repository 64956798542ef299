package adventure_test

import (
	"log"

	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/adventure"
)

func ExampleInstall() {
	g, err := game.New(sample.World(), game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	played, err := adventure.Install(g, adventure.Options{Beacons: sample.Beacons()})
	if err != nil {
		log.Fatal(err)
	}
	err = g.Run()
	played.Close()
	g.Close()
	if err != nil {
		log.Fatal(err)
	}
}
