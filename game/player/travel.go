package player

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/game"
)

const (
	// A journey is never shorter than this, so that the screen has time to fade.
	shortestJourneyTicks = 20
	// After this long it ends anyway. The view then sharpens as the player watches.
	longestJourneyTicks = 8 * 60
)

// journey streams a destination before the player is moved there.
type journey struct {
	underWay bool
	ticks    int
	to       components.Transform
	// scout sees what the camera will see on arriving.
	scout game.Viewer
}

// TravelTo takes the player to a point of the map, facing a yaw, once the view from there has loaded.
// If there proves to be no ground, the player stays put.
func (p *Player) TravelTo(x, z, yaw float64) {
	j := &p.journey
	j.underWay, j.ticks = true, 0
	j.to = components.Transform{Position: mgl64.Vec3{x, p.game.Engine.Info().MaxHeight, z}, Yaw: yaw, Pitch: usualPitch}
}

// Journey reports whether the player is travelling, and the share of the destination that has loaded.
func (p *Player) Journey() (loaded float64, underWay bool) {
	if !p.journey.underWay {
		return 1, false
	}
	progress := p.game.Engine.Progress(p.journey.scout.Entity())
	return float64(progress.Done) / float64(max(progress.Wanted, 1)), true
}

func (p *Player) travel() {
	j, engine := &p.journey, p.game.Engine
	settled, before := engine.Progress(j.scout.Entity()).Settled, j.to.Position
	Stand(engine, &j.to)
	view := j.to
	view.Position = view.Position.Sub(view.Forward().Mul(p.follower.wanted))
	// Finer ground moves the eye, which then wants another look.
	if j.ticks++; j.ticks < shortestJourneyTicks || j.ticks < longestJourneyTicks && (!settled || j.to.Position != before) {
		camera, _ := p.game.CameraComponents()
		lens := *camera
		lens.Priority = 4
		j.scout.Set(lens, view)
		return
	}
	j.underWay = false
	j.scout.Remove()
	if feet, found := restingHeight(engine, j.to.Position); found {
		_, eye := p.game.CameraComponents()
		*eye, p.Flying, p.follower.length = view, false, p.follower.wanted
		p.Body.Place(mgl64.Vec3{j.to.Position[0], feet, j.to.Position[2]}, j.to.Yaw)
		p.follower.step(engine, &p.Body, eye)
	}
}
