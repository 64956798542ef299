// Gather is a small game: drive a cart over the sample and collect the sparks that stream in around
// it. W and S drive, A and D steer, and a click builds a cairn or takes away what it hits.
package main

import (
	"log"

	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/hud"
)

func main() {
	g, err := game.New(withCairns(sample.World()), game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	cart, err := addCart(g)
	if err != nil {
		log.Fatal(err)
	}
	taken, err := addSparks(g, cart)
	if err != nil {
		log.Fatal(err)
	}
	addBuilding(g)
	hud.Install(g).Add("score", func(c *hud.Canvas) {
		c.Write("Sparks: ").Int(len(taken)).Draw(hud.Point{hud.Margin, hud.Margin}, hud.Style{Size: 2, Backdrop: hud.Shade})
		if !g.Engine.Progress(g.Camera).Complete {
			c.Write("Loading").Draw(c.Size.Mul(0.5), hud.Style{Align: hud.Centre})
		}
	})
	if err := g.Run(); err != nil {
		log.Fatal(err)
	}
}
