package ecs_test

import (
	"reflect"
	"strings"
	"testing"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/generic"
	"github.com/mlange-42/arche/listener"

	"github.com/overland-engine/overland/ecs"
)

type inventory struct{ Items []int }

const inventoryMessage = "ecs_test.inventory.Items has type []int"

func spawnInventory(world *ecs.World) { new(generic.NewMap1[inventory](world)).New() }

func TestPointerComponentPanicNamesField(t *testing.T) {
	type slot struct{ Label string }
	type bag struct {
		Weight float64
		Slots  [4]slot
	}
	type pet struct{ Owner *health }
	type pointerFree struct {
		Friend ecs.Entity
		Name   ecs.Handle[string]
	}
	for expected, spawnEntity := range map[string]func(world *ecs.World){
		"ecs_test.bag.Slots[].Label has type string":   func(world *ecs.World) { new(generic.NewMap2[health, bag](world)).New() },
		"ecs_test.pet.Owner has type *ecs_test.health": func(world *ecs.World) { new(generic.NewMap1[pet](world)).New() },
		"[]int has type []int":                         func(world *ecs.World) { new(generic.NewMap1[[]int](world)).NewBatch(3) },
		"<nil>":                                        func(world *ecs.World) { new(generic.NewMap1[pointerFree](world)).New() },
	} {
		schedule := ecs.NewSchedule()
		spawnEntity(schedule.World())
		if message := panicOf(schedule.Tick); !strings.Contains(message, expected) {
			t.Errorf("panic = %q, expected %q", message, expected)
		}
	}
}

func TestNewScheduleOnRejectsRegisteredPointerComponent(t *testing.T) {
	world := arche.NewWorld()
	arche.ComponentID[health](&world)
	spawnInventory(&world)
	if message := panicOf(func() { ecs.NewScheduleOn(&world) }); !strings.Contains(message, inventoryMessage) {
		t.Errorf("panic = %q, expected %q", message, inventoryMessage)
	}
}

func TestPointerComponentPanicsBeforeNextSystem(t *testing.T) {
	attachInventory := func(schedule *ecs.Schedule) {
		ecs.Attach(schedule.Commands(), schedule.World().NewEntity(), inventory{})
	}
	for name, registerType := range map[string]func(schedule *ecs.Schedule, phase ecs.Phase){
		"between runs":            func(schedule *ecs.Schedule, _ ecs.Phase) { spawnInventory(schedule.World()) },
		"in command between runs": func(schedule *ecs.Schedule, _ ecs.Phase) { attachInventory(schedule) },
		"in system":               func(schedule *ecs.Schedule, phase ecs.Phase) { schedule.Add(phase, "spawn", spawnInventory) },
		"in command of system": func(schedule *ecs.Schedule, phase ecs.Phase) {
			schedule.Add(phase, "attach", func(*ecs.World) { attachInventory(schedule) })
		},
	} {
		for phase, runSchedule := range map[ecs.Phase]func(*ecs.Schedule){ecs.Input: (*ecs.Schedule).Tick, ecs.Draw: (*ecs.Schedule).Frame} {
			t.Run(name+"/"+phase.String(), func(t *testing.T) {
				world := arche.NewWorld()
				schedule := ecs.NewScheduleOn(&world)
				createdCount := 0
				world.SetListener(new(listener.NewCallback(func(*arche.World, arche.EntityEvent) { createdCount++ }, event.EntityCreated)))
				runSchedule(schedule)

				registerType(schedule, phase)
				schedule.Add(phase, "next", func(*ecs.World) { t.Error("a system ran after the type was registered") })
				if message := panicOf(func() { runSchedule(schedule) }); !strings.Contains(message, inventoryMessage) {
					t.Errorf("panic = %q, expected %q", message, inventoryMessage)
				}
				if createdCount != 1 {
					t.Errorf("listener call count = %d, expected 1", createdCount)
				}
			})
		}
	}
}

func TestPointerCheckCoversFullRegistry(t *testing.T) {
	for expected, lastType := range map[string]reflect.Type{
		"<nil>":          reflect.TypeFor[health](),
		inventoryMessage: reflect.TypeFor[inventory](),
	} {
		schedule := ecs.NewSchedule()
		for index := range arche.MaskTotalBits - 1 {
			arche.TypeID(schedule.World(), reflect.ArrayOf(index+1, reflect.TypeFor[byte]()))
		}
		schedule.Tick()
		arche.TypeID(schedule.World(), lastType)
		// A recovered panic must not mark the type as checked.
		for range 2 {
			if message := panicOf(schedule.Tick); !strings.Contains(message, expected) {
				t.Errorf("panic = %q, expected %q", message, expected)
			}
		}
	}
}
