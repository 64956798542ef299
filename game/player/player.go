package player

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
)

const (
	// usualPitch looks a little down, over the character's head.
	usualPitch = -6
	// anchorReach is how far around the body exact ground and every placement are kept, in metres.
	anchorReach = 24
)

// Player is a body and the camera that goes with it.
type Player struct {
	Body Body
	// Flying means that the camera has left the body behind.
	Flying bool
	// Paused holds both still.
	Paused bool

	game     *game.Game
	input    *controls.Input
	follower follower
	// anchor streams what the body touches, whichever way the camera looks.
	anchor  game.Viewer
	journey journey
}

// Install adds the system "player", which moves the game's camera from now on.
func Install(g *game.Game, input *controls.Input) *Player {
	p := &Player{game: g, input: input, follower: follower{wanted: usualBoom, length: usualBoom}}
	p.anchor, p.journey.scout = g.NewViewer(), g.NewViewer()
	_, eye := g.CameraComponents()
	eye.Pitch = usualPitch
	p.Body.Place(eye.Position, eye.Yaw)
	g.Schedule.Add(ecs.Simulate, "player", p.update)
	return p
}

// Whereabouts returns where the player is and which way they face: the camera's while it flies.
func (p *Player) Whereabouts() (at mgl64.Vec3, yaw float64) {
	if _, eye := p.game.CameraComponents(); p.Flying {
		return eye.Position, eye.Yaw
	}
	return p.Body.Position, p.Body.Yaw
}

// CameraDistance returns how far the following camera is from the character's head.
func (p *Player) CameraDistance() float64 { return p.follower.length }

func (p *Player) update(*ecs.World) {
	if p.journey.underWay {
		p.travel()
	} else if !p.Paused {
		p.step()
	}
	if p.Flying || p.Body.Altitude > 2*nearGround {
		p.anchor.Remove()
	} else {
		p.anchor.Set(components.Viewer{Lens: components.NoCamera, Distance: anchorReach, Priority: 2}, components.Transform{Position: p.Body.Position})
	}
}

func (p *Player) step() {
	engine := p.game.Engine
	_, eye := p.game.CameraComponents()
	if p.input.Began(controls.Fly) {
		p.toggleFlight(eye)
	}
	if p.Flying {
		Fly(engine, eye, p.input)
		return
	}
	look(eye, p.input)
	p.follower.admire(&p.Body, eye, p.input)
	p.Body.refining = !engine.Progress(p.anchor.Entity()).Settled
	p.Body.Step(engine, p.input, eye.Yaw)
	p.follower.zoom(p.input.Zoom)
	p.follower.step(engine, &p.Body, eye)
}

// toggleFlight drops the body in front of a camera that lands. With nothing below, the camera goes
// back to where the body was left.
func (p *Player) toggleFlight(eye *components.Transform) {
	feet := eye.Position.Add(eye.Forward().Mul(p.follower.length)).Sub(mgl64.Vec3{0, eyeHeight, 0})
	if ground := p.game.Engine.Ground(feet[0], feet[2]); p.Flying && ground.Found {
		feet[1] = max(feet[1], ground.Height)
		p.Body.Drop(feet, eye.Yaw)
		p.Body.Altitude = feet[1] - ground.Height
	} else if p.Flying { // a world may be all building
		if floor, found := p.game.Engine.Cast(assets.Ray{Origin: eye.Position, Direction: mgl64.Vec3{0, down, 0}}, math.Inf(1)); found {
			p.Body.Drop(floor.Point, eye.Yaw)
		}
	}
	p.Flying = !p.Flying
}
