package main

import (
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/bench/internal/measure"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

var callNames = []string{"Ground", "CastTerrain", "Cast", "AppendObstacles", "Listed", "Progress", "Stats", "Place and its share of a tick"}

// calls returns a side that times what a game asks of the engine, at points near the first viewer.
func (r *rig) calls() measure.Side {
	var triangles []systems.Triangle
	var placed uint64
	eye := r.homes[0].Position
	box := func(at mgl64.Vec3) assets.Box {
		at[1] = r.Ground(at[0], at[2]).Height
		return assets.Box{Min: at.Sub(mgl64.Vec3{1, 1, 1}), Max: at.Add(mgl64.Vec3{1, 2, 1})}
	}
	calls := []func(at mgl64.Vec3){
		func(at mgl64.Vec3) { r.Ground(at[0], at[2]) },
		func(at mgl64.Vec3) { r.CastTerrain(assets.Ray{Origin: eye, Direction: at.Sub(eye)}, 5000) },
		func(at mgl64.Vec3) { r.Cast(assets.Ray{Origin: eye, Direction: at.Sub(eye)}, 5000) },
		func(at mgl64.Vec3) { triangles, _ = r.AppendObstacles(triangles[:0], box(at)) },
		func(at mgl64.Vec3) { r.Listed(assets.Rect{MinX: at[0], MinZ: at[2], MaxX: at[0] + 2, MaxZ: at[2] + 2}) },
		func(mgl64.Vec3) { r.Progress(r.viewers[0]) },
		func(mgl64.Vec3) { r.Stats() },
		func(at mgl64.Vec3) {
			placed++
			_ = r.Place(1<<40+placed%1000, assets.ModelRef{Path: "house", Bounds: testworld.House}, assets.Transform{Position: at}) // both are valid
			if placed%1000 == 0 {
				r.tick()
			}
		},
	}
	return func() (measure.Figures, error) {
		const count = 5000
		figures := measure.Figures{}
		for i, call := range calls {
			random, began := rand.New(rand.NewPCG(3, 4)), time.Now()
			for range count {
				call(mgl64.Vec3{eye[0] + 1000*random.Float64() - 500, 0, eye[2] + 1000*random.Float64() - 500})
			}
			figures[callNames[i]] = time.Since(began).Seconds() * 1e6 / count
		}
		for id := range uint64(1000) {
			r.RemovePlacement(1<<40 + id)
		}
		r.tick()
		return figures, nil
	}
}
