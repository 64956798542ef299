package player_test

import (
	"context"
	"errors"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/player"
	"github.com/overland-engine/overland/internal/testing/testworld"
)

var crateRef = assets.ModelRef{Path: "crate", Bounds: assets.Box{Min: vec{-0.5, 0, -0.5}, Max: vec{0.5, 1, 0.5}}}

func newCrateYard() *testworld.Source {
	source := yard()
	source.Baked["crate"] = testworld.Model(assets.BoxPart(crateRef.Bounds))
	source.Fault = func(_ context.Context, subject components.Subject) error {
		if subject.Path == "absent" {
			return assets.ErrAbsent // not reported
		}
		return nil
	}
	return source
}

func checkError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectDistance(t *testing.T, r rig, minDistance float64) {
	t.Helper()
	if distance := 100 - r.Body.Position[2]; distance < minDistance {
		t.Errorf("distance walked = %.2f m, expected at least %g; waiting = %v", distance, minDistance, r.Body.Waiting)
	}
}

func TestThePlayerWalksWhileTheGamePlacesInEveryTick(t *testing.T) {
	r := play(t, newCrateYard())
	checkError(t, r.Engine.Place(9, crateRef, assets.Transform{Position: vec{105, 0, 105}}))
	r.Settle()
	id := uint64(10)
	r.Schedule.Add(ecs.Simulate, "spawner", func(*ecs.World) {
		id++
		checkError(t, r.Engine.Place(id, crateRef, assets.Transform{Position: r.Body.Position.Add(vec{3, 0, 0})}))
	})
	r.Hold(forward, 180)
	expectDistance(t, r, 10)
}

func TestThePlayerPassesAPlaceholderWhileOtherLoadsArePending(t *testing.T) {
	for _, name := range []string{"move", "invalidate", "retry"} {
		t.Run(name, func(t *testing.T) {
			source := newCrateYard()
			source.Place(1, "absent", crateRef.Bounds, assets.Transform{Position: vec{101.3, 0, 95}})
			source.Place(2, "crate", crateRef.Bounds, assets.Transform{Position: vec{110, 0, 100}})
			r := play(t, source)
			r.Settle()
			switch name {
			case "move":
				r.Schedule.Add(ecs.Poll, "mover", func(*ecs.World) {
					checkError(t, r.Engine.MovePlacement(2, assets.Transform{Position: vec{110, 0, 100}}))
				})
			case "invalidate":
				r.Schedule.Add(ecs.Simulate, "invalidator", func(*ecs.World) { r.Engine.Invalidate(assets.Rect{MinX: 120, MinZ: 100, MaxX: 121, MaxZ: 101}) })
			case "retry":
				r.Tolerant = true
				source.Fault = func(_ context.Context, subject components.Subject) error {
					if subject.Path == "remote" {
						return &assets.TryAgainError{Err: errors.New("503")}
					}
					return nil
				}
				checkError(t, r.Engine.Place(3, assets.ModelRef{Path: "remote", Bounds: crateRef.Bounds}, assets.Transform{Position: vec{115, 0, 100}}))
			}
			r.Hold(forward, 400)
			expectDistance(t, r, 20)
		})
	}
}

func TestABodyWithNoPlayerPassesAPlaceholder(t *testing.T) {
	source := newCrateYard()
	source.Place(1, "absent", crateRef.Bounds, assets.Transform{Position: vec{101.3, 0, 95}})
	r := play(t, source)
	r.Settle()
	var body player.Body
	body.Place(vec{100, 0, 100}, 0)
	for range 180 {
		input := forward
		body.Step(r.Engine, &input, 0)
		r.Hold(still, 1)
	}
	if body.Position[2] > 90 {
		t.Errorf("z = %.2f, expected below 90; waiting = %v", body.Position[2], body.Waiting)
	}
}

func TestThePlayerLeavesAPlaceholderThatContainsIt(t *testing.T) {
	source := newCrateYard()
	source.Place(1, "absent", testworld.House, assets.Transform{Position: vec{100, 0, 100}})
	r := play(t, source)
	r.Settle()
	r.Hold(forward, 300)
	expectDistance(t, r, 10)
}
