package main

import (
	"context"
	"errors"
	"os"
	"runtime/debug"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
)

type bakeCommand struct {
	worldFlags
	Output       string `short:"o" required:"" placeholder:"DIR" help:"The pack's directory."`
	MaxZoom      *int   `placeholder:"N" help:"Leave out the levels below this one."`
	Prune        bool   `help:"Remove the previous pack's files at once, though a running game may need them."`
	AllowMissing bool   `help:"Write placeholders for models and textures that cannot be read. Without this flag such a bake fails."`
}

func (b *bakeCommand) Validate() error {
	if b.MaxZoom != nil && *b.MaxZoom < 0 {
		return errors.New("--max-zoom cannot be negative")
	}
	return nil
}

func (b *bakeCommand) Run(ctx context.Context, c *console) error {
	if os.Getenv("GOGC") == "" {
		// A bake's heap is mostly pixels, which are quick to collect, and by default garbage doubles it.
		defer debug.SetGCPercent(debug.SetGCPercent(35))
	}
	b.revalidate = true
	const maxAttempts = 3
	for attempt := 1; ; attempt++ {
		err := b.bakeOnce(ctx, c)
		if !errors.Is(err, assets.ErrFalseAbsence) || attempt == maxAttempts {
			return err
		}
		c.say("the server failed during the bake and has recovered, so the bake starts again")
	}
}

func (b *bakeCommand) bakeOnce(ctx context.Context, c *console) error {
	return b.withWorld(ctx, c, func(world *assets.World) error {
		options := bake.Options{MaxZoom: b.MaxZoom, Prune: b.Prune, AllowMissing: b.AllowMissing, Notify: c.say, Progress: c.progress}
		if err := bake.Write(ctx, world, b.Output, options); err != nil {
			return err
		}
		c.say("wrote " + b.Output)
		return nil
	})
}
