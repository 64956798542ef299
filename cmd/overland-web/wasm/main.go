//go:build js

// Command wasm is the game that the page of overland-web runs.
package main

import (
	"log"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/adventure"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/game/overlay"
	"github.com/overland-engine/overland/systems"
)

func main() {
	if err := run(); err != nil {
		show(failed, err.Error())
		select {} // Ebitengine's listeners would throw if Go exited
	}
}

func run() error {
	address := parameter("pack")
	if address == "" {
		return play(sample.World(), sample.Beacons())
	}
	world, err := openPack(address)
	if err != nil {
		return err
	}
	return play(world, nil)
}

func play(world *assets.World, goal []sample.Beacon) error {
	var screen *hud.HUD
	g, err := game.New(world, game.Options{Streaming: systems.Options{Report: func(problem error) {
		log.Print(problem)
		screen.Say(problem.Error())
	}}})
	if err != nil {
		return err
	}
	if screen, _, err = adventure.InstallSuitable(g, adventure.Options{Beacons: goal, Overlay: overlay.Options{Save: download}}); err != nil {
		return err
	}
	setTitle(world.Name)
	g.Schedule.Add(ecs.React, "page", showProgress(g))
	return g.Run()
}

// showProgress returns the system that keeps the page's state up to date.
func showProgress(g *game.Game) func(*ecs.World) {
	const ticksApart = 10 // Progress visits all that is in view
	var shown state
	return func(*ecs.World) {
		if shown != "" && g.Schedule.Ticks()%ticksApart != 0 {
			return
		}
		now := streaming
		if g.Engine.Progress(g.Camera).Settled {
			now = settled
		}
		if now != shown {
			shown = now
			show(now, "")
		}
	}
}
