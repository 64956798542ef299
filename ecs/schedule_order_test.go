package ecs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/ecs"
)

// runLog records the names of systems in execution order.
type runLog []string

func (l *runLog) newSystem(name string) ecs.System {
	return func(*ecs.World) { *l = append(*l, name) }
}

func listSystems(schedule *ecs.Schedule) (entries []string) {
	for timing := range schedule.Timings() {
		entries = append(entries, timing.Phase.String()+":"+timing.Name)
	}
	return entries
}

func TestAddSystemBeforeAndAfterInsertIntoExistingPhase(t *testing.T) {
	var log runLog
	schedule := ecs.NewSchedule()
	schedule.Add(ecs.Input, "keys", log.newSystem("keys"))
	schedule.Add(ecs.Simulate, "move", log.newSystem("move"))
	schedule.Add(ecs.Simulate, "collide", log.newSystem("collide"))
	schedule.Add(ecs.Draw, "render", log.newSystem("render"))

	schedule.AddSystemBefore("move", "steer", log.newSystem("steer"))
	schedule.AddSystemAfter("move", "clamp", log.newSystem("clamp"))
	schedule.AddSystemAfter("move", "drag", log.newSystem("drag"))
	schedule.AddSystemAfter("collide", "damage", log.newSystem("damage"))
	schedule.AddSystemBefore("render", "clear", log.newSystem("clear"))
	schedule.Add(ecs.Simulate, "score", log.newSystem("score"))

	expectedEntries := []string{
		"input:keys", "simulate:steer", "simulate:move", "simulate:drag", "simulate:clamp",
		"simulate:collide", "simulate:damage", "simulate:score", "draw:clear", "draw:render",
	}
	if entries := listSystems(schedule); !slices.Equal(entries, expectedEntries) {
		t.Errorf("systems = %v, expected %v", entries, expectedEntries)
	}
	schedule.Tick()
	if actual, expected := strings.Join(log, " "), "keys steer move drag clamp collide damage score"; actual != expected {
		t.Errorf("Tick ran %q, expected %q", actual, expected)
	}
}

func TestAddSystemBeforeAndAfterRejectInvalidArguments(t *testing.T) {
	var log runLog
	schedule := ecs.NewSchedule()
	schedule.Add(ecs.Simulate, "move", log.newSystem("move"))
	schedule.Add(ecs.Draw, "render", log.newSystem("render"))
	for methodName, addSystem := range map[string]func(string, string, ecs.System){
		"AddSystemBefore": schedule.AddSystemBefore,
		"AddSystemAfter":  schedule.AddSystemAfter,
	} {
		for _, testCase := range []struct {
			existingName, name string
			system             ecs.System
			expectedMessage    string
		}{
			{"walk", "steer", log.newSystem("steer"), `system "steer" relative to unknown system "walk": the schedule has ["move" "render"]`},
			{"move", "render", log.newSystem("render"), `the draw phase has a system "render" already`},
			{"move", "steer", nil, `system "steer" needs a known phase and a function`},
		} {
			message := panicOf(func() { addSystem(testCase.existingName, testCase.name, testCase.system) })
			if !strings.Contains(message, testCase.expectedMessage) {
				t.Errorf("%s: panic = %q, expected %q", methodName, message, testCase.expectedMessage)
			}
		}
	}
	if entries := listSystems(schedule); len(entries) != 2 {
		t.Errorf("systems = %v, expected only move and render", entries)
	}
}

func TestSystemInsertedByRunningSystemFirstRunsInNextTick(t *testing.T) {
	var log runLog
	schedule := ecs.NewSchedule()
	schedule.Add(ecs.Simulate, "install", func(*ecs.World) {
		log = append(log, "install")
		if schedule.Ticks() == 1 {
			schedule.AddSystemBefore("install", "before", log.newSystem("before"))
			schedule.AddSystemAfter("install", "after", log.newSystem("after"))
		}
	})
	schedule.Add(ecs.Simulate, "last", log.newSystem("last"))
	schedule.Tick()
	schedule.Tick()
	if actual, expected := strings.Join(log, " "), "install last before install after last"; actual != expected {
		t.Errorf("two ticks ran %q, expected %q", actual, expected)
	}
}
