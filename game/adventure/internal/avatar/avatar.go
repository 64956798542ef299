package avatar

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/mesh"
	"github.com/overland-engine/overland/game/player"
	"github.com/overland-engine/overland/systems/render"
)

// Nearer than this to the camera, in metres, the figure would fill the picture, and is hidden.
const nearestCamera = 0.8

type avatar struct {
	player  *player.Player
	figures generic.Map2[render.Figure, components.Transform]
	entity  ecs.Entity

	shape *shape
	// rest keeps the vertices as they were built, since those of the shape are moved.
	rest   []assets.Vertex
	pose   pose
	motion motion
	shadow shadow
}

// Install adds the system "avatar", which must come after the player's.
func Install(g *game.Game, p *player.Player) error {
	a := &avatar{player: p, shape: newShape(), figures: generic.NewMap2[render.Figure, components.Transform](g.Schedule.World())}
	a.rest = slices.Clone(a.shape.part.Vertices)
	handle, err := g.Renderer.AddMesh(mesh.Model(a.shape.part))
	if err != nil {
		return err
	}
	a.entity = a.figures.NewWith(&render.Figure{Mesh: handle}, &components.Transform{})
	if err := a.shadow.prepare(g, &a.figures); err != nil {
		return err
	}
	g.Schedule.Add(ecs.Simulate, "avatar", a.update)
	return nil
}

func (a *avatar) update(*ecs.World) {
	body, m := &a.player.Body, &a.motion
	figure, at := a.figures.Get(a.entity)
	figure.Hidden = !a.player.Flying && a.player.CameraDistance() < nearestCamera
	m.turning += (float32(math.Remainder(body.Yaw-at.Yaw, 360)) - m.turning) * 0.1
	at.Position, at.Yaw = body.Position, body.Yaw

	m.speed = float32(body.Speed())
	if a.player.Flying || a.player.Paused {
		m.speed = 0
	}
	m.clock += 1.0 / 60
	m.stride += math.Sqrt(float64(m.speed)) * 0.085 // paces lengthen as they quicken
	wanted := m.pose(body.Gait)
	a.pose.ease(&wanted, 0.3)
	a.skin()
	figure, at = a.figures.Get(a.shadow.entity)
	a.shadow.follow(body, figure, at)
}

// skin moves each vertex with its bone.
func (a *avatar) skin() {
	var frames [boneCount]mgl32.Mat4
	frames[hips] = mgl32.Translate3D(0, a.pose.rise, 0)
	for b, j := range a.shape.joints {
		turn := a.pose.turns[b]
		local := mgl32.HomogRotate3DY(turn[1]).Mul4(mgl32.HomogRotate3DX(turn[0])).Mul4(mgl32.HomogRotate3DZ(turn[2]))
		if bone(b) == glider { // it folds away inside the chest
			local = mgl32.Scale3D(a.pose.spread, a.pose.spread, a.pose.spread)
		}
		frames[b] = frames[j.parent].Mul4(mgl32.Translate3D(j.at.Elem())).Mul4(local).Mul4(mgl32.Translate3D(j.at.Mul(-1).Elem()))
	}
	for i, b := range a.shape.bones {
		from, to, frame := &a.rest[i], &a.shape.part.Vertices[i], &frames[b]
		for axis := range 3 {
			x, y, z := frame[axis], frame[4+axis], frame[8+axis]
			to.Position[axis] = x*from.Position[0] + y*from.Position[1] + z*from.Position[2] + frame[12+axis]
			to.Normal[axis] = x*from.Normal[0] + y*from.Normal[1] + z*from.Normal[2]
		}
	}
}
