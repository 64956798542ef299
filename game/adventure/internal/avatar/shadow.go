package avatar

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/mesh"
	"github.com/overland-engine/overland/game/player"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/render"
)

// Metres. The shadow floats a little, since ground is drawn less exactly than it is walked on.
const shadowRadius, shadowLift, shadowFadesBy = 0.42, 0.035, 8

// shadow is a dark disc under the body. Without one, nobody can tell where a jump will land.
type shadow struct {
	engine *systems.Engine
	entity ecs.Entity
	disc   assets.Part
}

func (s *shadow) prepare(g *game.Game, figures *generic.Map2[render.Figure, components.Transform]) error {
	mesh.Lathe(&s.disc, mgl32.Ident4(), 12, ring(shadowRadius, 0, ink), ring(0, shadowLift, ink))
	handle, err := g.Renderer.AddMesh(mesh.Model(s.disc))
	if err == nil {
		s.engine, s.entity = g.Engine, figures.NewWith(&render.Figure{Mesh: handle, Glows: true}, &components.Transform{})
	}
	return err
}

// follow lays the disc on the floor, and drapes it if that is terrain.
func (s *shadow) follow(body *player.Body, figure *render.Figure, at *components.Transform) {
	at.Position = mgl64.Vec3{body.Position[0], body.Floor + shadowLift, body.Position[2]}
	figure.Faded = float32(0.45 + 0.55*(body.Position[1]-body.Floor)/shadowFadesBy)
	figure.Hidden = figure.Faded >= 1 || body.Gait == player.Swimming
	onTerrain := math.Abs(s.engine.Ground(at.Position[0], at.Position[2]).Height-body.Floor) < shadowLift
	for i := range s.disc.Vertices {
		corner := &s.disc.Vertices[i].Position
		corner[1] = 0
		if ground := s.engine.Ground(at.Position[0]+float64(corner[0]), at.Position[2]+float64(corner[2])); onTerrain && ground.Found {
			corner[1] = float32(ground.Height - body.Floor)
		}
	}
}
