package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

// patience ends a run that would otherwise hang.
const patience = time.Minute

// The land's west, south, east and north, and a place near its south edge.
var (
	bounds = []float64{11.25, 47.0402, 11.9531, 47.5172}
	eye    = [2]float64{11.6, 47.1}
)

type source struct {
	name, path string
	// deepest, if set, is stated along with the bounds.
	deepest *int
}

// stream opens the source with nothing downloaded, and ticks 60 times a second, with no frames, until
// a view of 640×360 is sharp.
func (s source) stream(ctx context.Context, dir string) (opened, sharp time.Time, err error) {
	var options open.Options
	if options.CacheDir, err = os.MkdirTemp(dir, "cache"); err != nil {
		return opened, sharp, err
	}
	if s.deepest != nil {
		options.Terrain.Bounds, options.Terrain.MaxZoom = bounds, s.deepest
	}
	world, err := open.World(ctx, s.path, options)
	if err != nil {
		return opened, sharp, err
	}
	defer world.Close()
	opened = time.Now()
	schedule := ecs.NewSchedule()
	engine, err := systems.Install(schedule, world, systems.Options{})
	if err != nil {
		return opened, sharp, err
	}
	defer engine.Close()
	x, z, _ := world.Geo.FromLonLat(eye[0], eye[1])
	viewer := engine.AddViewer(components.Viewer{Width: 640, Height: 360, Distance: 30e3},
		components.Transform{Position: [3]float64{x, 3500, z}, Pitch: -20})
	for ticks := time.Tick(time.Second / 60); time.Since(opened) < patience; <-ticks {
		if schedule.Tick(); engine.Progress(viewer).Sharp {
			return opened, time.Now(), nil
		}
	}
	return opened, sharp, fmt.Errorf("%s: the view is still %+v", s.name, engine.Progress(viewer))
}
