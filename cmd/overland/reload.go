package main

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

const watchInterval = 250 * time.Millisecond

// reloader opens a world again when one of its files is saved, and shows the change in place.
type reloader struct {
	flags *worldFlags
	// tell is called on the main thread.
	tell func(message string)

	opened chan reopening
	// current is streaming, unless the first world still is. previous is closed a tick after it was replaced.
	current, previous *assets.World
}

type reopening struct {
	world    *assets.World
	messages []string
}

// reloadOnSave adds the system "reload", and watches the world's files, if it has any, until stop is called.
func (f *worldFlags) reloadOnSave(ctx context.Context, schedule *ecs.Schedule, engine *systems.Engine, tell func(string)) (stop func() error) {
	if f.watch == nil {
		return func() error { return nil }
	}
	ctx, cancel := context.WithCancel(ctx)
	r := &reloader{flags: f, tell: tell, opened: make(chan reopening)}
	var watching sync.WaitGroup
	watching.Go(func() { r.reopenOnSave(ctx, f.told) })
	schedule.Add(ecs.Simulate, "reload", func(*ecs.World) { r.swap(engine) })
	return func() error {
		cancel()
		watching.Wait()
		return errors.Join(closeWorld(r.previous), closeWorld(r.current))
	}
}

func (r *reloader) reopenOnSave(ctx context.Context, told []string) {
	for ticker := time.Tick(watchInterval); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
			return
		case <-ticker:
		}
		if !r.flags.watch.Changed() {
			continue
		}
		world, messages, err := r.flags.open(ctx, nil, nil)
		next := reopening{world, []string{"reloaded"}}
		if err != nil {
			next.messages = []string{"not reloaded: " + err.Error()}
		} else {
			// A bake repeats its messages, and only the new ones are news.
			news := slices.DeleteFunc(slices.Clone(messages), func(message string) bool { return slices.Contains(told, message) })
			next.messages, told = append(next.messages, news...), messages
		}
		select {
		case <-ctx.Done():
			_ = closeWorld(world) // it was never shown, and nobody is left to tell
		case r.opened <- next:
		}
	}
}

func (r *reloader) swap(engine *systems.Engine) {
	err := closeWorld(r.previous)
	r.previous = nil
	select {
	case next := <-r.opened:
		for _, message := range next.messages {
			r.tell(message)
		}
		if next.world != nil {
			err = errors.Join(err, engine.ReloadWorld(next.world))
			r.previous, r.current = r.current, next.world
		}
	default:
	}
	if err != nil {
		r.tell(err.Error())
	}
}

func closeWorld(world *assets.World) error {
	if world == nil {
		return nil
	}
	return world.Close()
}
