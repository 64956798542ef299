package hud_test

import (
	"log"

	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/hud"
)

func ExampleHUD() {
	g, err := game.New(sample.World(), game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	hud.Install(g).Add("altitude", func(c *hud.Canvas) {
		_, eye := g.CameraComponents()
		c.Write("Altitude ").Distance(eye.Position[1]).Draw(hud.Point{hud.Margin, hud.Margin}, hud.Style{Backdrop: hud.Shade})
	})
	if err := g.Run(); err != nil {
		log.Fatal(err)
	}
}
