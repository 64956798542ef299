package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/traverse"
	"github.com/overland-engine/overland/systems"
)

// trace is the keys that a cache of some capacity is asked for.
type trace struct {
	name     string
	keys     []caches.TileKey
	capacity int
}

func recordTraces(ticks int) (traces []trace, err error) {
	if ticks == 0 {
		return nil, nil
	}
	for _, route := range []string{"flight", "spin", "teleport"} {
		t, err := record(route, ticks)
		if err != nil {
			return nil, err
		}
		traces = append(traces, t)
	}
	return traces, nil
}

// record runs a route over the sample, and lists each tick's patches with their ancestors. The
// capacity is the most that any tick has, so that a replay has to evict.
func record(name string, ticks int) (t trace, err error) {
	ctx, world, schedule := context.Background(), sample.World(), ecs.NewSchedule()
	route, err := traverse.Plan(ctx, world, name, ticks, 1)
	if err != nil {
		return t, err
	}
	engine, err := systems.Install(schedule, world, systems.Options{})
	if err != nil {
		return t, err
	}
	defer engine.Close()
	viewer := engine.AddViewer(components.Viewer{Width: 1280, Height: 720, Distance: traverse.ViewDistance}, route.At(0))
	schedule.Add(ecs.React, "record", func(*ecs.World) {
		start := len(t.keys)
		for _, patch := range engine.View(viewer).Patches {
			for key := patch.Key; key != 0 && !slices.Contains(t.keys[start:], key); key = key.Parent() {
				t.keys = append(t.keys, key)
			}
		}
		t.capacity = min(max(t.capacity, len(t.keys)-start), capacity)
	})
	err = traverse.Start(schedule, engine, viewer, route).Finish(ctx)
	t.name = fmt.Sprintf("Route %s, in %d layers", name, t.capacity)
	return t, err
}
