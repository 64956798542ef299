// Custom streams dialogue files by path as an asset kind of its own, and replaces the eviction system with
// its own policy. A player with no display walks past three villagers and back.
package main

import (
	"fmt"
	"log"
	"time"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

func main() {
	world, schedule := sample.World(), ecs.NewSchedule()
	engine, err := systems.Install(schedule, world, systems.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	villagers := []villager{
		{[3]float64{world.StartX, 0, world.StartZ}, "dialogue/smith.txt"},
		{[3]float64{world.StartX + 300, 0, world.StartZ}, "dialogue/miller.txt"},
		{[3]float64{world.StartX + 600, 0, world.StartZ}, "dialogue/guard.txt"},
	}
	dialogues := engine.AddAssetKind(dialogueKind{villagers}, systems.AssetKindOptions{Name: "dialogue"})
	schedule.Replace("eviction", newEvictionPolicy(schedule, engine, dialogues.Kind()).Update)

	events := ecs.EventsOf[components.ResidencyChanged](schedule).Reader()
	schedule.Add(ecs.React, "log", func(*ecs.World) {
		for _, event := range events.Read() {
			switch {
			case event.Kind != dialogues.Kind():
			case event.To == components.Resident:
				fmt.Println("loaded", event.Path)
			case event.From == components.Resident:
				fmt.Println("evicted", event.Path)
			}
		}
	})

	player := engine.AddViewer(components.Viewer{Lens: components.NoCamera, Distance: 20}, components.Transform{})
	transforms, ticker := generic.NewMap[components.Transform](schedule.World()), time.Tick(time.Second/60)
	for _, index := range []int{0, 1, 2, 1, 0} {
		transforms.Get(player).Position = villagers[index].position
		for schedule.Tick(); !engine.Progress(player).Settled; schedule.Tick() {
			<-ticker
		}
		text, _ := dialogues.Get(villagers[index].dialoguePath)
		fmt.Print(text)
	}
}
