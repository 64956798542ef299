package ecs_test

import (
	"fmt"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/ecs"
)

func ExampleSchedule() {
	schedule := ecs.NewSchedule()
	schedule.Add(ecs.React, "second", func(*ecs.World) { fmt.Println("react") })
	schedule.Add(ecs.Input, "first", func(*ecs.World) { fmt.Println("input") })
	schedule.Add(ecs.Draw, "third", func(*ecs.World) { fmt.Println("draw") })
	schedule.Tick()
	schedule.Frame()
	// Output:
	// input
	// react
	// draw
}

func ExampleNewScheduleOn() {
	own := arche.NewWorld()
	hero := own.NewEntity()
	schedule := ecs.NewScheduleOn(&own)
	schedule.Commands().Despawn(hero)
	schedule.Tick()
	fmt.Println(own.Alive(hero))
	// Output: false
}

func ExampleCommands() {
	type fuse struct{ Ticks int }

	schedule := ecs.NewSchedule()
	fuses, filter := generic.NewMap1[fuse](schedule.World()), generic.NewFilter1[fuse]()
	bomb := fuses.NewWith(&fuse{Ticks: 3})
	schedule.Add(ecs.Simulate, "burn", func(w *ecs.World) {
		for query := filter.Query(w); query.Next(); {
			if query.Get().Ticks--; query.Get().Ticks == 0 {
				schedule.Commands().Despawn(query.Entity())
			}
		}
	})
	for schedule.World().Alive(bomb) {
		schedule.Tick()
	}
	fmt.Println("it went off in tick", schedule.Ticks())
	// Output: it went off in tick 3
}

func ExampleEvents() {
	type scored struct{ Points int }

	schedule := ecs.NewSchedule()
	scores := ecs.EventsOf[scored](schedule)
	reader := scores.Reader()
	schedule.Add(ecs.Simulate, "play", func(*ecs.World) { scores.Send(scored{10 * int(schedule.Ticks())}) })
	schedule.Add(ecs.React, "tell", func(*ecs.World) { fmt.Println(reader.Read()) })
	schedule.Tick()
	schedule.Tick()
	// Output:
	// [{10}]
	// [{20}]
}

func ExampleTable() {
	type sign struct{ Text ecs.Handle[string] }

	schedule := ecs.NewSchedule()
	var texts ecs.Table[string]
	signs := generic.NewMap1[sign](schedule.World())
	signs.NewWith(&sign{Text: texts.Add("Beware of the dog")})

	filter := generic.NewFilter1[sign]()
	schedule.Add(ecs.React, "read-signs", func(w *ecs.World) {
		for query := filter.Query(w); query.Next(); {
			fmt.Println(texts.Get(query.Get().Text))
		}
	})
	schedule.Tick()
	// Output: Beware of the dog true
}
