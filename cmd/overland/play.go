package main

import (
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/adventure"
	"github.com/overland-engine/overland/game/overlay"
	"github.com/overland-engine/overland/internal/display"
	"github.com/overland-engine/overland/systems"
)

type playCommand struct {
	engineFlags
}

func (p *playCommand) Run(ctx context.Context, c *console) error {
	if !display.Present() {
		return p.runWithoutDisplay(ctx, c)
	}
	p.watched = true
	return p.stream(ctx, c, "", nil, func(world *assets.World, options systems.Options) error {
		return p.play(c, world, options, image.Point{}, func(g *game.Game) error {
			screen, finish, err := adventure.InstallSuitable(g, p.adventureOptions(c))
			if err != nil {
				return err
			}
			defer finish()
			g.Schedule.Add(ecs.React, "interrupt", func(*ecs.World) {
				if ctx.Err() != nil {
					g.Quit()
				}
			})
			stop := p.reloadOnSave(ctx, g.Schedule, g.Engine, func(message string) {
				c.say(message)
				screen.Say(message)
			})
			return errors.Join(g.Run(), stop())
		})
	})
}

func (p *playCommand) adventureOptions(c *console) adventure.Options {
	options := adventure.Options{Overlay: overlay.Options{
		Save:    writeFile,
		Profile: func() (func() string, error) { return p.profiler.Stop, p.profiler.Start("cpu", p.ProfileDir) },
		Notify:  c.say,
	}}
	if p.World == "" {
		options.Beacons = sample.Beacons()
	}
	return options
}

func (p *playCommand) runWithoutDisplay(ctx context.Context, c *console) error {
	c.say("there is no display, so here is a short flight without one")
	flight := traverseCommand{engineFlags: p.engineFlags, Route: "flight", Ticks: new(180), Headless: true}
	if err := flight.Run(ctx, c); err != nil {
		return err
	}
	world := ""
	if p.World != "" {
		world = fmt.Sprintf(" %q", open.Label(p.World))
	}
	c.say("for a picture, run: overland shot" + world + " -o view.png")
	return nil
}
