package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/sync/errgroup"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/traverse"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/executor"
)

const defaultTicks, mostTicksInFrame = 600, 8

var traversePicture = image.Pt(640, 360)

type traverseCommand struct {
	engineFlags
	Route    string        `default:"flight" placeholder:"NAME|FILE" help:"still, walk, flight, spin, teleport, revisit, or a file recorded in play (default: ${default})."`
	Ticks    *int          `placeholder:"N" help:"How long the route is (default: 600, or the whole file)."`
	Headless bool          `xor:"frames" help:"Stream without drawing."`
	Unpaced  bool          `help:"Tick as fast as possible, not 60 times a second."`
	Latency  time.Duration `placeholder:"D" help:"Slow every load by this long, such as 100ms."`
	FailRate float64       `placeholder:"P" help:"Make this share of loads fail for the moment."`
	Seed     uint64        `default:"1" placeholder:"N" help:"Chooses the failures, and where teleport goes."`
	Frames   string        `xor:"frames" placeholder:"DIR" help:"Draw every tick, and save each frame as a PNG."`
	Report   string        `placeholder:"F.html" help:"Write a page of plots."`
	JSON     bool          `name:"json" help:"Print the report as JSON."`
}

func (t *traverseCommand) Validate() error {
	switch {
	case t.Ticks != nil && (*t.Ticks < 1 || *t.Ticks > traverse.MaxTicks):
		return fmt.Errorf("--ticks takes a number from 1 to %d", traverse.MaxTicks)
	case !(t.FailRate >= 0 && t.FailRate < 1):
		return errors.New("--fail-rate takes a share from 0 to below 1")
	case t.Latency < 0:
		return errors.New("--latency cannot be negative")
	}
	return nil
}

func (t *traverseCommand) Run(ctx context.Context, c *console) error {
	routePath := t.Route
	if slices.Contains(traverse.Names(), t.Route) {
		routePath = ""
	}
	return t.stream(ctx, c, routePath, t.listOutputs(), func(world *assets.World, options systems.Options) error {
		route, err := t.route(ctx, world)
		if err != nil {
			return err
		}
		if t.Latency > 0 || t.FailRate > 0 {
			options.Executor = executor.Unreliable(new(executor.Pool), t.Latency, t.FailRate, t.Seed)
		}
		if t.Headless {
			return t.runHeadless(ctx, c, world, options, route)
		}
		return t.play(c, world, options, traversePicture, func(g *game.Game) error { return t.runDrawn(ctx, c, world, g, route) })
	})
}

// listOutputs returns the existing files that the command may overwrite.
func (t *traverseCommand) listOutputs() []string {
	paths := []string{t.Report}
	entries, _ := os.ReadDir(t.Frames) // A directory that does not exist has nothing to overwrite.
	for _, entry := range entries {
		if isFrame, _ := filepath.Match("frame-*.png", strings.ToLower(entry.Name())); isFrame {
			paths = append(paths, filepath.Join(t.Frames, entry.Name()))
		}
	}
	return paths
}

func (t *traverseCommand) route(ctx context.Context, world *assets.World) (traverse.Route, error) {
	ticks := defaultTicks
	if t.Ticks != nil {
		ticks = *t.Ticks
	}
	if slices.Contains(traverse.Names(), t.Route) {
		return traverse.Plan(ctx, world, t.Route, ticks, t.Seed)
	}
	file, err := os.Open(t.Route)
	if errors.Is(err, fs.ErrNotExist) {
		return traverse.Route{}, fmt.Errorf("%s: there is no such file, and the built-in routes are %s", t.Route, strings.Join(traverse.Names(), ", "))
	} else if err != nil {
		return traverse.Route{}, err
	}
	defer file.Close()
	route, err := traverse.ReadRoute(file)
	if err != nil {
		return traverse.Route{}, fmt.Errorf("%s: %w", t.Route, err)
	}
	if t.Ticks != nil {
		route = route.Looped(ticks)
	}
	return route, nil
}

func (t *traverseCommand) viewer() components.Viewer {
	picture := t.picture(traversePicture)
	return components.Viewer{Width: picture.X, Height: picture.Y, Distance: traverse.ViewDistance}
}

func (t *traverseCommand) runHeadless(ctx context.Context, c *console, world *assets.World, options systems.Options, route traverse.Route) error {
	schedule := ecs.NewSchedule()
	engine, err := systems.Install(schedule, world, options)
	if err != nil {
		return err
	}
	defer engine.Close()
	run := traverse.Start(schedule, engine, engine.AddViewer(t.viewer(), route.At(0)), route)
	run.Unpaced = t.Unpaced
	err = run.Finish(ctx)
	return t.finishRun(ctx, world, errors.Join(err, t.publish(c, world, run, nil)))
}

func (t *traverseCommand) runDrawn(ctx context.Context, c *console, world *assets.World, g *game.Game, route traverse.Route) error {
	viewer, _ := g.CameraComponents()
	*viewer = t.viewer()
	run := traverse.Start(g.Schedule, g.Engine, g.Camera, route)
	run.Unpaced = t.Unpaced

	saving, savingCtx := errgroup.WithContext(ctx)
	saving.SetLimit(2)
	speck := ebiten.NewImageWithOptions(image.Rect(0, 0, 1, 1), &ebiten.NewImageOptions{Unmanaged: true})
	err := runFrames(g, func(screen *ebiten.Image) error {
		if run.Done() {
			return errFinished
		}
		// Slow frames are caught up with, as in a game, unless each tick's frame is to be saved.
		for due := 0; due == 0 || due < mostTicksInFrame && t.Frames == "" && run.Behind(); due++ {
			if err := run.Tick(savingCtx); err != nil {
				return err
			}
		}
		g.Draw(screen)
		run.RecordFrame()
		if t.Frames != "" && run.Ticks() > 0 {
			path, picture := filepath.Join(t.Frames, fmt.Sprintf("frame-%06d.png", run.Ticks()-1)), readPicture(screen)
			if run.Ticks()%2 == 0 {
				swapCommandQueues(speck)
			}
			saving.Go(func() error { return writePNG(path, picture, png.BestSpeed) })
		}
		return nil
	})
	if failure := saving.Wait(); failure != nil {
		return failure
	}
	return t.finishRun(ctx, world, errors.Join(err, t.publish(c, world, run, new(traverse.Picture(g.Renderer.Stats())))))
}

// finishRun returns runErr, or else an error if part of the world could not be loaded.
func (t *traverseCommand) finishRun(ctx context.Context, world *assets.World, runErr error) error {
	if runErr != nil {
		return runErr
	}
	return t.loadErrors.getTraversalError(ctx, world)
}

// publish reports what was measured, even of a run that was cut short.
func (t *traverseCommand) publish(c *console, world *assets.World, run *traverse.Run, picture *traverse.Picture) error {
	t.finishProfile(c)
	if run.Ticks() == 0 {
		return nil
	}
	report := run.Report()
	report.Picture = picture
	if err := c.result(report, t.JSON); err != nil || t.Report == "" {
		return err
	}
	return writeFile(t.Report, func(w io.Writer) error {
		return run.WritePage(w, world.Name+": "+filepath.Base(t.Route), report)
	})
}
