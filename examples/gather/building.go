package main

import (
	"context"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/mesh"
)

var cairn = assets.ModelRef{Path: "cairn", Bounds: assets.Box{Min: [3]float64{-0.6, -0.5, -0.6}, Max: [3]float64{0.6, 2, 0.6}}}

// models adds one model to those of another source.
type models struct{ others assets.ModelSource }

func (m models) Model(ctx context.Context, path string) (*assets.Model, error) {
	if path == cairn.Path {
		return mesh.Model(mesh.Box(mesh.Colour{40, 60, 200, 255}, cairn.Bounds)), nil
	}
	return m.others.Model(ctx, path)
}

func withCairns(world *assets.World) *assets.World {
	world.Models = models{world.Models}
	return world
}

func addBuilding(g *game.Game) {
	placements := generic.NewMap[components.Placement](g.Schedule.World())
	nextID := uint64(1)
	g.Schedule.Add(ecs.Input, "build", func(*ecs.World) {
		if !inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
			return
		}
		hit, found := g.Engine.Cast(g.Ray(ebiten.CursorPositionF()), 200)
		switch {
		case !found:
		case !hit.Placement.IsZero():
			g.Engine.RemovePlacement(placements.Get(hit.Placement).ID)
		default:
			if err := g.Engine.Place(nextID, cairn, assets.Transform{Position: hit.Point}); err != nil {
				log.Println(err)
			}
			nextID++
		}
	})
}
