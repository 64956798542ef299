package game_test

import (
	"fmt"
	"strings"
	"testing"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/generic"
	"github.com/mlange-42/arche/listener"

	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/internal/testing/playtest"
	"github.com/overland-engine/overland/internal/testing/testworld"
)

func TestPointerComponentInOptionsEntitiesPanics(t *testing.T) {
	type inventory struct{ Items []int }
	spawnInventory := func(world *ecs.World) { new(generic.NewMap1[inventory](world)).New() }
	newFixture := func(t *testing.T, world *ecs.World) *playtest.Rig {
		source := testworld.New(1024, 2, 0, 4, func(_, _ float64) float64 { return 0 })
		return playtest.New(t, source.World(), game.Options{Entities: world})
	}
	// Each case returns the call that is expected to panic.
	for name, prepareCall := range map[string]func(t *testing.T, world *ecs.World) func(){
		"before New": func(t *testing.T, world *ecs.World) func() {
			spawnInventory(world)
			return func() { newFixture(t, world) }
		},
		"between updates": func(t *testing.T, world *ecs.World) func() {
			fixture := newFixture(t, world)
			fixture.Hold(controls.Input{}, 1)
			spawnInventory(world)
			return func() { fixture.Hold(controls.Input{}, 1) }
		},
		"in system": func(t *testing.T, world *ecs.World) func() {
			fixture := newFixture(t, world)
			fixture.Schedule.Add(ecs.React, "spawn", spawnInventory)
			return func() { fixture.Hold(controls.Input{}, 1) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			world := arche.NewWorld()
			world.SetListener(new(listener.NewCallback(func(*arche.World, arche.EntityEvent) {}, event.All)))
			call := prepareCall(t, &world)
			defer func() {
				const expected = "game_test.inventory.Items has type []int"
				if message := fmt.Sprint(recover()); !strings.Contains(message, expected) {
					t.Errorf("panic = %q, expected %q", message, expected)
				}
			}()
			call()
		})
	}
}
