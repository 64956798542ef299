package main

import (
	"context"
	"image"
	"image/color"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/render"
)

// spark is a component, and also a name that is the same each time the spark streams in.
type spark struct {
	Cell  caches.TileKey
	Index int
}

func addSparks(g *game.Game, cart ecs.Entity) (taken map[spark]bool, err error) {
	sheet, err := g.Renderer.AddSheet(sparkFrames(), render.SheetOptions{FrameWidth: 15, PixelArt: true})
	if err != nil {
		return nil, err
	}
	taken = map[spark]bool{}
	world, info := g.Schedule.World(), *g.Engine.Info() // a copy, since Load may not call the engine
	maker := generic.NewMap3[spark, components.Transform, render.Sprite](world)
	sparks := generic.NewFilter3[spark, components.Transform, render.Sprite]()

	systems.AddKind(g.Engine, systems.CellKind[[]mgl64.Vec3]{
		Name: "sparks", Side: 64, Reach: 150,
		Load: func(_ context.Context, key caches.TileKey) ([]mgl64.Vec3, error) {
			area, dice := info.TileRect(key), rand.New(rand.NewPCG(uint64(key), 1))
			places := make([]mgl64.Vec3, 24)
			for i := range places {
				places[i] = mgl64.Vec3{area.MinX + dice.Float64()*area.Width(), 0, area.MinZ + dice.Float64()*area.Depth()}
			}
			return places, nil
		},
		Bytes: func(places []mgl64.Vec3) int64 { return 24 * int64(len(places)) },
		Open: func(key caches.TileKey, places []mgl64.Vec3) {
			for i, place := range places {
				if name := (spark{key, i}); !taken[name] {
					maker.NewWith(&name, &components.Transform{Position: place}, &render.Sprite{Sheet: sheet, Height: 1.2})
				}
			}
		},
		Close: func(key caches.TileKey, _ []mgl64.Vec3) {
			for query := sparks.Query(world); query.Next(); {
				if name, _, _ := query.Get(); name.Cell == key {
					g.Schedule.Commands().Despawn(query.Entity())
				}
			}
		},
	})

	transforms := generic.NewMap[components.Transform](world)
	g.Schedule.Add(ecs.Simulate, "collect", func(w *ecs.World) {
		driver := transforms.Get(cart).Position
		for query := sparks.Query(w); query.Next(); {
			name, at, sprite := query.Get()
			ground := g.Engine.Ground(at.Position[0], at.Position[2]) // each tick, since it sharpens as the cart nears
			at.Position[1], sprite.Hidden = ground.Height+0.3, !ground.Found
			sprite.Frame = int(g.Schedule.Ticks()/8) + name.Index
			if at.Position.Sub(driver).Len() < 2.5 {
				taken[*name] = true
				g.Schedule.Commands().Despawn(query.Entity())
			}
		}
	})
	return taken, nil
}

// sparkFrames draws four frames of 15×15, side by side: a diamond that turns.
func sparkFrames() image.Image {
	frames := image.NewRGBA(image.Rect(0, 0, 4*15, 15))
	for frame, width := range []int{7, 5, 2, 5} {
		for y := -7; y <= 7; y++ {
			half := width * (7 - max(y, -y)) / 7
			for x := -half; x <= half; x++ {
				frames.Set(15*frame+7+x, 7+y, color.RGBA{255, 230, 0, 255})
			}
		}
	}
	return frames
}
