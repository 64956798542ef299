package player

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/systems"
)

// Metres and seconds.
const (
	tick      = 1.0 / 60
	walkSpeed = 4.2
	runSpeed  = 11
	swimShare = 0.6
	jumpSpeed = 7.5
	gravity   = 22
	// A glider and a fall are faster the higher they are, so that a large world is not a long wait.
	slowestGlide, fastestGlide, glideGain = 12, 150, 0.16
	slowestFall, fallGain                 = 55, 0.6
	parachuteSink                         = 2.5
	diveFactor, diveRatio                 = 1.6, 3.5
	// A glider will not open nearer to the ground than this.
	gliderClearance = 0.5
	// lateJumpTicks forgives a jump that is pressed just after running off an edge.
	lateJumpTicks = 6
)

// GlideRatio is how many metres a glider goes forward for each that it sinks.
const GlideRatio = 16

// Gait is how a body is getting about.
type Gait uint8

// The gaits.
const (
	Walking Gait = iota
	Swimming
	Falling
	Gliding
)

// Body is an upright cylinder. The zero value stands on the terrain as soon as there is any.
type Body struct {
	// Position is that of the feet, and Velocity is in metres a second.
	Position, Velocity mgl64.Vec3
	// Yaw is the way it faces, as a camera would.
	Yaw  float64
	Gait Gait
	// Lift is how fast the air rises here. The game sets it, and a glider rides it.
	Lift float64
	// Altitude is the height above the terrain or the water. It is negative under them.
	Altitude float64
	// Floor is the height of what the body stands on, or would land on.
	Floor float64
	// Waiting means that the way ahead has not loaded.
	Waiting bool

	// offTerrain is false while the body rests on terrain, which it then follows as finer ground
	// replaces coarse.
	offTerrain bool
	// refining means that finer ground is on its way. Ground that will stay coarse is not waited for.
	refining  bool
	lateJump  int
	obstacles []systems.Triangle
}

// Place stands the body on the terrain at a point.
func (b *Body) Place(at mgl64.Vec3, yaw float64) {
	*b = Body{Position: at, Yaw: yaw, obstacles: b.obstacles}
}

// Drop lets the body fall from a point.
func (b *Body) Drop(from mgl64.Vec3, yaw float64) {
	b.Place(from, yaw)
	b.Gait, b.offTerrain = Falling, true
}

// Airborne reports whether the body is falling or gliding.
func (b *Body) Airborne() bool { return b.Gait >= Falling }

// Speed returns how fast the body crosses the map.
func (b *Body) Speed() float64 { return math.Hypot(b.Velocity[0], b.Velocity[2]) }

// Step moves the body by one tick. Forwards is the way of a camera with this yaw.
func (b *Body) Step(engine *systems.Engine, in *controls.Input, yaw float64) {
	if b.lateJump--; !b.Airborne() {
		b.lateJump = lateJumpTicks
	}
	if in.Began(controls.Jump) {
		b.jump()
	}
	wish := heading(components.Transform{Yaw: yaw}, in.Move)
	if b.Gait == Gliding {
		b.glide(wish, in.Holds(controls.Hurry))
	} else {
		b.stride(wish, in.Holds(controls.Hurry))
	}
	if wish.LenSqr() > 0 {
		b.turnTo(wish)
	}
	b.move(engine)
}

// jump also opens and folds the glider.
func (b *Body) jump() {
	switch {
	case b.lateJump > 0:
		b.Gait, b.Velocity[1], b.offTerrain, b.lateJump = Falling, jumpSpeed, true, 0
	case b.Gait == Gliding:
		b.Gait = Falling
	case math.Abs(b.Altitude) > gliderClearance || b.Velocity[1] > 0:
		b.Gait = Gliding
	}
}

func (b *Body) stride(wish mgl64.Vec3, hurry bool) {
	speed, grip := walkSpeed, 0.2
	if hurry {
		speed = runSpeed
	}
	switch b.Gait {
	case Swimming:
		speed, grip = speed*swimShare, 0.06
	case Falling:
		grip = 0.04
	}
	sinking := max(b.Velocity[1]-gravity*tick*(1+max(b.Altitude, 0)/500), -max(slowestFall, fallGain*b.Altitude))
	b.Velocity = towards(b.Velocity, wish.Mul(speed), grip)
	b.Velocity[1] = sinking
}

// glide drifts straight down when it is not steered, so that it can land on a spot.
func (b *Body) glide(wish mgl64.Vec3, dive bool) {
	speed, ratio := min(slowestGlide+glideGain*max(b.Altitude, 0), fastestGlide), float64(GlideRatio)
	if dive {
		speed, ratio = speed*diveFactor, diveRatio
	}
	want, steered := wish.Mul(speed), wish.Len()
	want[1] = b.Lift - speed/ratio*steered - max(parachuteSink, speed/ratio)*(1-steered)
	b.Velocity = towards(b.Velocity, want, 0.04)
}

func (b *Body) turnTo(direction mgl64.Vec3) {
	var facing components.Transform
	facing.LookAt(direction)
	rate := 0.25
	if b.Gait == Gliding {
		rate = 0.06
	}
	b.Yaw += math.Remainder(facing.Yaw-b.Yaw, 360) * rate
}

// heading turns the movement keys into a direction in the world.
func heading(facing components.Transform, move mgl64.Vec2) mgl64.Vec3 {
	return facing.Rotation().Mul3x1(mgl64.Vec3{move[0], 0, -move[1]})
}

// towards goes a share of the way, and arrives once it is near, so that what stops is still.
func towards(from, to mgl64.Vec3, share float64) mgl64.Vec3 {
	if gap := to.Sub(from); gap.LenSqr() > 1e-6 {
		return from.Add(gap.Mul(share))
	}
	return to
}
