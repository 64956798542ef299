package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/player"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/executor"
)

// A shot gives up when no load has ended well for this long.
const shotPatience = time.Minute

type shotCommand struct {
	engineFlags
	Output  string    `short:"o" required:"" placeholder:"F.png" help:"The picture to write."`
	Eye     []float64 `xor:"eye" placeholder:"X,Y,Z" help:"Where the camera is. Left out, where a player starts."`
	Look    []float64 `xor:"look" placeholder:"X,Y,Z" help:"The point that it faces."`
	TopDown bool      `xor:"eye,look" help:"Fit the world's data to the picture, north up."`
}

func (s *shotCommand) Validate() error {
	if s.Eye != nil && slices.Equal(s.Eye, s.Look) {
		return errors.New("--eye and --look are the same point")
	}
	return errors.Join(checkPoint("eye", "X,Y,Z", s.Eye), checkPoint("look", "X,Y,Z", s.Look))
}

func (s *shotCommand) Run(ctx context.Context, c *console) error {
	return s.stream(ctx, c, "", []string{s.Output}, func(world *assets.World, options systems.Options) error {
		// No frame is waiting, so loads may have every processor and all of a tick.
		options.Executor, options.TickTime, options.TickBytes = &executor.Pool{Processors: executor.AllProcessors}, time.Second, 1<<30
		return s.play(c, world, options, image.Pt(1280, 720), func(g *game.Game) error {
			g.Schedule.Add(ecs.Simulate, "aim", func(*ecs.World) { s.aim(g) })
			return runFrames(g, func(screen *ebiten.Image) error {
				if err := s.settle(ctx, g); err != nil {
					return err
				}
				g.Draw(screen)
				return cmp.Or(writePNG(s.Output, readPicture(screen), png.DefaultCompression), s.loadErrors.getError(), errFinished)
			})
		})
	})
}

func (s *shotCommand) aim(g *game.Game) {
	viewer, eye := g.CameraComponents()
	switch data := g.Engine.Info().Extent(); {
	case s.TopDown, g.Engine.Flat() && s.Eye == nil && s.Look == nil:
		viewer.Lens = components.TopDown
		*eye = components.Transform{Position: data.Between(0, 0).Centre()}
	case s.Eye != nil:
		eye.Position = [3]float64(s.Eye)
	default:
		player.Stand(g.Engine, eye)
	}
	if s.Look != nil {
		eye.LookAt([3]float64(s.Look))
	}
}

// settle ticks until the view has been settled twice running, since the ground that arrived last
// may move the eye.
func (s *shotCommand) settle(ctx context.Context, g *game.Game) error {
	var ended int64
	for settled, deadline := 0, time.Now().Add(shotPatience); settled < 2; time.Sleep(time.Millisecond) {
		if err := ctx.Err(); err != nil {
			return err
		}
		g.Schedule.Tick()
		progress, loads := g.Engine.Progress(g.Camera), g.Engine.Stats().Loads
		if settled++; !progress.Settled {
			settled = 0
		}
		if loads.Completed+loads.Missing > ended {
			ended, deadline = loads.Completed+loads.Missing, time.Now().Add(shotPatience)
		} else if time.Now().After(deadline) {
			return fmt.Errorf("the view stopped loading at %d of %d things", progress.Done, progress.Wanted)
		}
	}
	return nil
}
