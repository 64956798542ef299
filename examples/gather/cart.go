package main

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/mesh"
	"github.com/overland-engine/overland/systems/render"
)

func addCart(g *game.Game) (ecs.Entity, error) {
	// A mesh's front is towards -z, which is where Transform.Forward points.
	body := mesh.Box(mesh.Colour{210, 40, 40, 255}, assets.Box{Min: mgl64.Vec3{-0.7, 0.2, -1}, Max: mgl64.Vec3{0.7, 0.8, 1}})
	mesh.Ball(&body, mesh.Colour{250, 240, 220, 255}, mgl32.Vec3{0, 1.1, 0.3}, mgl32.Vec3{0.35, 0.35, 0.35})
	shape, err := g.Renderer.AddMesh(mesh.Model(body))
	if err != nil {
		return ecs.Entity{}, err
	}
	info := g.Engine.Info()
	figures := generic.NewMap2[components.Transform, render.Figure](g.Schedule.World())
	cart := figures.NewWith(
		&components.Transform{Position: mgl64.Vec3{info.StartX, info.MaxHeight, info.StartZ}, Yaw: info.StartYaw},
		&render.Figure{Mesh: shape})

	g.Schedule.Add(ecs.Simulate, "drive", func(*ecs.World) {
		at, _ := figures.Get(cart)
		at.Yaw += 2 * axis(ebiten.KeyA, ebiten.KeyD)
		step := at.Forward().Mul(axis(ebiten.KeyW, ebiten.KeyS) * 12 / 60) // 12 m/s
		if _, blocked := g.Engine.Cast(assets.Ray{Origin: at.Position.Add(mgl64.Vec3{0, 1, 0}), Direction: step}, 1.2); !blocked {
			at.Position = at.Position.Add(step)
		}
		if ground := g.Engine.Ground(at.Position[0], at.Position[2]); ground.Found {
			at.Position[1] = ground.Height
		}
		_, eye := g.CameraComponents()
		eye.Position = at.Position.Sub(at.Forward().Mul(9)).Add(mgl64.Vec3{0, 4, 0})
		eye.LookAt(at.Position.Add(mgl64.Vec3{0, 2, 0}))
	})
	return cart, nil
}

func axis(more, less ebiten.Key) (value float64) {
	if ebiten.IsKeyPressed(more) {
		value++
	}
	if ebiten.IsKeyPressed(less) {
		value--
	}
	return value
}
