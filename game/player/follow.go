package player

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/systems"
)

// Metres.
const (
	// eyeHeight is how far above the feet the camera turns.
	eyeHeight              = 1.55
	usualBoom, longestBoom = 5.2, 14
	// glidingBoom is added to the boom, to take in the glider.
	glidingBoom = 2.5
	// clearance keeps the corners of the near plane out of walls. It fits inside a body.
	clearance = 0.2
	// Ground is drawn less exactly than it is walked on, so the camera keeps farther from it.
	groundClearance = 0.4
)

// A camera that admires something is this many metres back, and looks this many degrees up.
const admiringBoom, admiringPitch = 18, 1

// follower is a camera on a boom behind a body. The boom shortens at once for what is in the way,
// and grows back slowly.
type follower struct {
	// wanted is the length that the player has chosen, and length the one that there is room for.
	wanted, length float64
	// lag trails the feet, so that a stair is not a jolt.
	lag, lastFeet float64
	obstacles     []systems.Triangle
	// sight is what the camera stands back to show, for admiring more ticks.
	sight    mgl64.Vec3
	admiring int
}

func (f *follower) zoom(notches float64) {
	f.wanted = mgl64.Clamp((f.wanted+1)*math.Pow(0.85, notches)-1, 0, longestBoom)
}

// Admire has the camera stand back and turn to a point for a few seconds, or until the player looks away.
func (p *Player) Admire(sight mgl64.Vec3) { p.follower.sight, p.follower.admiring = sight, 4*60 }

func (f *follower) admire(body *Body, eye *components.Transform, in *controls.Input) {
	if f.admiring--; in.Look.LenSqr() > 0 || body.Airborne() {
		f.admiring = 0
	}
	if f.admiring > 0 {
		way := components.Transform{Position: body.Position}
		way.LookAt(f.sight)
		eye.Pitch += (admiringPitch - eye.Pitch) * 0.05
		if in.Move.LenSqr() == 0 { // turning would steer a walker
			eye.Yaw += math.Remainder(way.Yaw-eye.Yaw, 360) * 0.05
		}
	}
}

// step sets the eye's position, and leaves the way it faces.
func (f *follower) step(engine *systems.Engine, body *Body, eye *components.Transform) {
	if !body.Airborne() {
		f.lag += f.lastFeet - body.Position[1]
	}
	f.lag, f.lastFeet = mgl64.Clamp(f.lag*0.8, -stepHeight, Height-eyeHeight-clearance), body.Position[1]
	pivot := body.Position.Add(mgl64.Vec3{0, eyeHeight, 0})
	if body.Gait == Swimming {
		pivot[1] += 0.3
	} else {
		pivot[1] += f.lag
	}
	wanted := f.wanted
	if body.Gait == Gliding && wanted > 0 {
		wanted += glidingBoom
	} else if f.admiring > 0 {
		wanted = admiringBoom
	}
	boom := assets.Ray{Origin: pivot, Direction: eye.Forward().Mul(-1)}
	f.length = f.roomAmongWalls(engine, boom, eye.Rotation(), f.length+(wanted-f.length)*0.08)
	if body.Altitude > -Height { // and so not in a cave
		f.length = roomAboveGround(engine, boom, f.length)
	}
	eye.Position = boom.At(f.length)
}

// roomAmongWalls casts along the boom, and along four lines around it.
func (f *follower) roomAmongWalls(engine *systems.Engine, boom assets.Ray, axes mgl64.Mat3, room float64) float64 {
	margin := mgl64.Vec3{1, 1, 1}.Mul(2 * clearance)
	box := assets.Box{Min: boom.Origin, Max: boom.Origin}.Including(boom.At(room))
	f.obstacles, _ = engine.AppendObstacles(f.obstacles[:0], assets.Box{Min: box.Min.Sub(margin), Max: box.Max.Add(margin)})
	for _, offset := range [...]mgl64.Vec3{{}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}} {
		line := assets.Ray{Origin: boom.Origin.Add(axes.Mul3x1(offset).Mul(clearance)), Direction: boom.Direction}
		room = min(room, nearestOf(f.obstacles, &line)-clearance)
	}
	return max(room, 0)
}

// roomAboveGround walks along the boom until it comes too near to the ground or the water.
func roomAboveGround(engine *systems.Engine, boom assets.Ray, room float64) float64 {
	const stride = 0.4
	spare := func(along float64) float64 {
		at := boom.At(along)
		if lowest, found := lowestEye(engine, at); found {
			return at[1] - lowest
		}
		return longestBoom
	}
	for along, before := 0.0, spare(0); along < room; along += stride {
		after := spare(along + stride)
		if after < 0 && after < before {
			return min(room, along+stride*max(before, 0)/(before-after))
		}
		before = after
	}
	return room
}

// lowestEye returns the least height that keeps a camera out of the ground and the water.
func lowestEye(engine *systems.Engine, at mgl64.Vec3) (float64, bool) {
	ground := engine.Ground(at[0], at[2])
	lowest := ground.Height + groundClearance/max(ground.Normal[1], 0.3)
	if info := engine.Info(); info.HasWater {
		lowest = max(lowest, info.WaterLevel+clearance)
	}
	return lowest, ground.Found
}
