package main

import (
	"cmp"
	"context"
	"errors"
	"image"
	"reflect"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/assets/web"
)

// worldFlags name the world that a command works on.
type worldFlags struct {
	World   string           `arg:"" optional:"" help:"A manifest, a pack, a heightmap (a file, a glob or a pattern) or tiles, by path or URL. Left out, the built-in sample."`
	Terrain manifest.Terrain `embed:"" group:"For a bare heightmap"`
	Sizes   []size           `name:"size" sep:"none" placeholder:"WxH|METRES" help:"The picture's size in pixels, which sets the detail loaded; or a bare heightmap's width, in place of --spacing. Repeat it to give both."`

	// watched is set before opening by a command that will call reloadOnSave.
	watched bool
	watch   *open.Watch
	// revalidate is [open.Options.Revalidate].
	revalidate bool
	// told is what opening the world said.
	told []string
}

// picture returns the size of picture that was asked for, or else usual.
func (f *worldFlags) picture(usual image.Point) image.Point {
	for _, s := range f.Sizes {
		usual = cmp.Or(s.picture, usual)
	}
	return usual
}

// withWorld opens the world, and closes it after use.
func (f *worldFlags) withWorld(ctx context.Context, c *console, use func(world *assets.World) error) error {
	for _, s := range f.Sizes {
		f.Terrain.Size = cmp.Or(s.metres, f.Terrain.Size)
	}
	var world *assets.World
	if f.World == "" {
		if !reflect.ValueOf(f.Terrain).IsZero() {
			return errors.New("the heightmap flags need a heightmap; a picture's --size is WxH")
		}
		world = sample.World()
	} else {
		if f.watched {
			f.watch = new(open.Watch)
		}
		var err error
		world, f.told, err = f.open(ctx, c.progress, c.say)
		for _, message := range f.told {
			c.say(message)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(use(world), world.Close())
}

// open opens the world. progress and reportPause, which is [web.Options.OnPause], may be nil.
func (f *worldFlags) open(ctx context.Context, progress func(done, total int), reportPause func(string)) (world *assets.World, messages []string, err error) {
	world, err = open.World(ctx, f.World, open.Options{
		Terrain: f.Terrain, Watch: f.watch, Progress: progress, Revalidate: f.revalidate, Web: web.Options{OnPause: reportPause},
		Notify: func(message string) { messages = append(messages, message) },
	})
	return world, messages, err
}
