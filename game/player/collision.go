package player

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/systems"
)

// Metres.
const (
	// Height is that of a body.
	Height = 1.8
	// Radius is that of a body.
	Radius = 0.35
	// What is lower than stepHeight is a floor to step onto, and what is higher a wall.
	stepHeight = 0.5
	// No part of a move is longer than this, so that no wall is jumped over.
	longestStride = Radius / 2
	// A swimmer's feet hang this far below the surface.
	swimDepth = 1.25
	// Terrain that rises by more than this for each metre is a cliff.
	steepestClimb = 3
	// A floor is looked for this far down, where there is no terrain.
	deepestFloor = 5
	// Coarse terrain may be this far from the true ground, and nothing is this tall unless it is
	// large enough to have loaded from far away.
	nearGround = 120
)

// move carries the body along its velocity as far as walls, floors and loading let it.
func (b *Body) move(engine *systems.Engine) {
	if height, found := restingHeight(engine, b.Position); found && !b.offTerrain {
		b.Position[1] = height
	}
	step := b.Velocity.Mul(tick)
	b.Waiting = !b.collectObstacles(engine, step)
	if b.Waiting {
		b.Velocity = mgl64.Vec3{}
		return
	}
	from, strides := b.Position, math.Ceil(step.Len()/longestStride)
	for range max(int(strides), 1) {
		b.advance(engine, b.Velocity.Mul(tick/max(strides, 1)))
	}
	// Speed that a wall has taken is lost, so that the body does not run on the spot.
	if moved := b.Position.Sub(from).Mul(1 / tick); len(b.obstacles) > 0 && math.Hypot(moved[0], moved[2]) < b.Speed()/2 {
		b.Velocity[0], b.Velocity[2] = moved[0], moved[2]
	}
}

// collectObstacles gathers the triangles that the body may touch during step. It returns false if the body
// must wait, because the terrain or the placements there are not known.
func (b *Body) collectObstacles(engine *systems.Engine, step mgl64.Vec3) bool {
	destination := b.Position.Add(step)
	ground := engine.Ground(destination[0], destination[2])
	if ground.Certainty == systems.Unknown {
		return false
	}
	box := assets.Box{Min: b.Position, Max: b.Position}.Including(destination)
	box.Min = box.Min.Sub(mgl64.Vec3{1, deepestFloor, 1})
	box.Max = box.Max.Add(mgl64.Vec3{1, Height + stepHeight, 1})
	area := assets.Rect{MinX: box.Min[0], MinZ: box.Min[2], MaxX: box.Max[0], MaxZ: box.Max[2]}
	isListed := engine.Listed(area)
	if !isListed && b.Altitude < nearGround {
		// The body does not enter a cell that is broken or refused, but it is not trapped in one.
		currentArea := assets.Rect{MinX: b.Position[0], MinZ: b.Position[2], MaxX: b.Position[0], MaxZ: b.Position[2]}.Padded(1)
		if engine.IsCollisionPending(box) || engine.Listed(currentArea) {
			return false
		}
	}
	if ground.Certainty == systems.Coarse && !ground.Outdated && !b.offTerrain && b.refining {
		// On ground of the wrong height, the body could pass under a wall and come up inside.
		column := area.Between(box.Min[1]-nearGround, box.Max[1]+nearGround)
		b.obstacles, _ = engine.AppendObstacles(b.obstacles[:0], column)
		if len(b.obstacles) > 0 || engine.IsCollisionPending(column) {
			return false
		}
	}
	var isComplete bool
	b.obstacles, isComplete = engine.AppendObstacles(b.obstacles[:0], box)
	if isComplete {
		return true
	}
	b.obstacles = engine.AppendPlaceholders(b.obstacles, box, b.Position.Add(mgl64.Vec3{0, Height / 2, 0}))
	return !isListed || !engine.IsCollisionPending(box)
}

// advance makes one short move: across the map, and then up or down.
func (b *Body) advance(engine *systems.Engine, step mgl64.Vec3) {
	to, fits := b.outOfWalls(b.Position.Add(b.slowedByClimb(engine, mgl64.Vec3{step[0], 0, step[2]})))
	floor := b.floorAt(engine, to)
	if !fits || !floor.found || floor.cliff && floor.height > b.Position[1] {
		to = b.Position
		if floor = b.floorAt(engine, to); !floor.found {
			b.Velocity = mgl64.Vec3{}
			return
		}
	}
	level := to
	to[1] += step[1]
	if step[1] > 0 && b.nearest(to, up) < Height-stepHeight {
		to[1], b.Velocity[1] = level[1], 0
	}
	// A walker keeps to stairs and slopes on the way down, instead of hopping.
	landed := to[1] <= floor.height || !b.Airborne() && to[1]-floor.height <= stepHeight
	if landed {
		to[1] = floor.height
	}
	switch pushed, fits := b.outOfWalls(to); {
	case fits:
		to = pushed
	case to[1] < level[1]: // a gap that is too narrow to fall into is a floor
		to, landed, floor.height, floor.built, floor.gait = level, true, level[1], true, Walking
	default: // and one that is too low to rise into is a wall
		b.Velocity[1] = 0
		return
	}
	if landed {
		b.Velocity[1], b.Gait, b.offTerrain = 0, floor.gait, floor.built
	} else if !b.Airborne() {
		b.Gait, b.offTerrain = Falling, true
	}
	b.Position, b.Altitude, b.Floor = to, to[1]-floor.surface, floor.height
}

// slowedByClimb shortens a step across the map, so that a walker is no faster along a slope.
func (b *Body) slowedByClimb(engine *systems.Engine, across mgl64.Vec3) mgl64.Vec3 {
	here := engine.Ground(b.Position[0], b.Position[2])
	if !here.Found || b.Gait != Walking || b.offTerrain || across.LenSqr() == 0 {
		return across
	}
	return across.Mul(1 / math.Hypot(1, max(-here.Normal.Dot(across.Normalize())/here.Normal[1], 0)))
}
