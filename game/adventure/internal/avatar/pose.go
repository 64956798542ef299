package avatar

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/overland-engine/overland/game/player"
)

// pose is how each bone is turned about its joint.
type pose struct {
	// turns are radians about x, y and z. A positive x swings a limb forwards.
	turns [boneCount]vec
	// rise lifts the whole figure, and spread is how far the glider is open.
	rise, spread float32
}

// motion is what a pose is worked out from.
type motion struct {
	// stride goes round once in two paces, and clock counts seconds.
	stride, clock float64
	// speed is in metres a second, and turning in degrees a tick.
	speed, turning float32
}

func sin(angle float64) float32 { return float32(math.Sin(angle)) }

func (m *motion) pose(gait player.Gait) (p pose) {
	switch gait {
	case player.Walking:
		m.walk(&p)
	case player.Swimming:
		m.swim(&p)
	case player.Falling:
		m.fall(&p)
	case player.Gliding:
		m.glide(&p)
	}
	wind := min(m.speed/7, 1)
	p.turns[scarf] = vec{0.7*(1-wind) + 0.25*wind*sin(17*m.clock) - p.turns[hips][0], 0.3, 0}
	p.turns[scarfEnd] = vec{0.8*(1-wind) + (0.08+0.5*wind)*sin(17*m.clock-1.5)*wind, 0, 0}
	return p
}

// eachSide visits the left and then the right, whose sign is positive and whose stride is half a turn on.
func (m *motion) eachSide(visit func(side bone, sign float32, stride float64)) {
	visit(0, -1, m.stride)
	visit(1, 1, m.stride+math.Pi)
}

// walk also stands and runs.
func (m *motion) walk(p *pose) {
	swing, running := min(m.speed/4, 1), mgl32.Clamp((m.speed-4)/6, 0, 1)
	breath := 0.02 * sin(2*m.clock)
	m.eachSide(func(side bone, sign float32, stride float64) {
		lifted := max(sin(stride+math.Pi/2+0.4), 0)
		p.turns[thigh+side][0] = swing*(0.68+0.35*running)*sin(stride) + 0.15*swing + 0.25*running
		p.turns[shin+side][0] = -swing * (0.15 + (1.1+0.8*running)*lifted)
		p.turns[upperArm+side] = vec{-swing * (0.65 + 0.45*running) * sin(stride), 0, sign * (0.13 + breath)}
		p.turns[forearm+side][0] = 0.2 + 0.6*swing + 0.7*running
	})
	p.turns[hips] = vec{-0.07*swing - 0.22*running, 0, mgl32.Clamp(0.02*m.turning*swing, -0.2, 0.2)}
	p.turns[chest] = vec{breath, 0.18 * swing * sin(m.stride), 0}
	p.turns[head] = vec{0.18 * running, -0.15*swing*sin(m.stride) + 0.3*(1-swing)*sin(0.5*m.clock)*sin(0.23*m.clock), 0}
	p.rise = swing * (0.035*sin(2*m.stride+math.Pi/2) - 0.035)
}

func (m *motion) swim(p *pose) {
	pace := min(m.speed/2.5, 1)
	m.eachSide(func(side bone, sign float32, stride float64) {
		stroke := stride/2 + 2.5*m.clock + float64(side)*math.Pi/2
		p.turns[upperArm+side] = vec{0.9 + pace*(0.8+1.2*sin(stroke)), 0, sign * (0.8 + 0.45*sin(stroke+math.Pi/2))}
		p.turns[forearm+side][0] = 0.4
		p.turns[thigh+side][0] = 0.35 * sin(stride+6*m.clock)
		p.turns[shin+side][0] = -0.35
	})
	p.turns[hips][0], p.turns[head][0] = -1.25*pace, 0.9*pace
	p.rise = 0.05 + 0.3*pace + 0.025*sin(2.5*m.clock)
}

func (m *motion) fall(p *pose) {
	m.eachSide(func(side bone, sign float32, _ float64) {
		p.turns[thigh+side][0] = 0.35 + 0.55*sign
		p.turns[shin+side][0] = -0.95
		p.turns[upperArm+side] = vec{-0.5 * sign, 0, sign * (1 + 0.15*sin(9*m.clock))}
		p.turns[forearm+side][0] = 0.6
	})
	p.turns[hips][0] = -0.12
}

func (m *motion) glide(p *pose) {
	pace := min(m.speed/25, 1)
	m.eachSide(func(side bone, sign float32, _ float64) {
		p.turns[upperArm+side] = vec{0.1, 0, sign * 2.75}
		p.turns[thigh+side] = vec{-0.35*pace + 0.14*sign*sin(2.2*m.clock), 0, 0.05 * sign}
		p.turns[shin+side][0] = -0.35 - 0.35*pace
	})
	p.turns[hips] = vec{-0.3 * pace, 0, mgl32.Clamp(0.25*m.turning, -0.55, 0.55) + 0.03*sin(1.3*m.clock)}
	p.turns[head][0], p.spread = 0.25*pace, 1
}

// ease moves the pose a share of the way to another, so that no change of gait is a jump.
func (p *pose) ease(to *pose, share float32) {
	for b := range p.turns {
		p.turns[b] = p.turns[b].Add(to.turns[b].Sub(p.turns[b]).Mul(share))
	}
	p.rise += (to.rise - p.rise) * share
	p.spread += (to.spread - p.spread) * share * 0.6
}
