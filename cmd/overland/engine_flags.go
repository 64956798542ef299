package main

import (
	"context"
	"image"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/cmd/overland/internal/profiling"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/render"
)

// engineFlags belong to every command that streams.
type engineFlags struct {
	worldFlags
	Memory     byteSize `default:"256MiB" placeholder:"SIZE" help:"One budget for the atlas, meshes, models and loads in flight (default: ${default})."`
	Profile    *string  `enum:"cpu,mem,alloc,block,mutex,trace" placeholder:"KIND" help:"Write a profile: ${enum}."`
	ProfileDir string   `default:"." placeholder:"DIR" help:"Where the profile goes."`
	Pprof      string   `placeholder:"ADDR" help:"Serve live profiles. A bare port binds loopback."`
	Plain      bool     `help:"Draw magenta for sky and empty space, with no haze, light or water."`

	profiler   profiling.Profiler
	loadErrors loadErrorLog
}

// stream opens the world and profiles its use. routePath and outputPaths are passed to [checkOutputs].
func (f *engineFlags) stream(ctx context.Context, c *console, routePath string, outputPaths []string, use func(world *assets.World, options systems.Options) error) error {
	if err := systems.CheckBudget(int64(f.Memory)); err != nil {
		return err
	}
	return f.withWorld(ctx, c, func(world *assets.World) error {
		if f.Profile != nil {
			outputPaths = append(outputPaths, profiling.GetPath(*f.Profile, f.ProfileDir))
		}
		if err := checkOutputs(world, routePath, outputPaths...); err != nil {
			return err
		}
		if f.Pprof != "" {
			server, err := profiling.Serve(f.Pprof)
			if err != nil {
				return err
			}
			defer server.Close()
			c.say("pprof is at http://" + server.Addr + "/debug/pprof/")
		}
		if f.Profile != nil {
			if err := f.profiler.Start(*f.Profile, f.ProfileDir); err != nil {
				return err
			}
		}
		defer f.finishProfile(c)
		f.loadErrors.console = c
		if world.LiveModels != nil {
			world.LiveModels = liveModelSource{world.LiveModels}
		}
		return use(world, systems.Options{Budget: int64(f.Memory), Report: f.loadErrors.report})
	})
}

// play opens a game with a picture of the usual size unless another was asked for, and closes it after use.
func (f *engineFlags) play(c *console, world *assets.World, streaming systems.Options, usual image.Point, use func(g *game.Game) error) error {
	picture := f.picture(usual)
	g, err := game.New(world, game.Options{Streaming: streaming, Render: render.Options{Plain: f.Plain}, Width: picture.X, Height: picture.Y})
	if err != nil {
		return err
	}
	defer g.Close()
	defer f.finishProfile(c)
	return use(g)
}

// finishProfile is called before the engine closes, so that a memory profile shows what it held.
func (f *engineFlags) finishProfile(c *console) {
	if path := f.profiler.Stop(); path != "" {
		c.say("wrote " + path)
	}
}
