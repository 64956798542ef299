package player

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/systems"
)

// footing is what would hold a body up at a point.
type footing struct {
	found  bool
	height float64
	gait   Gait
	// built means that it is a placement's floor.
	built, cliff bool
	// surface is the height of the terrain or the water, whatever is built there.
	surface float64
}

func (b *Body) floorAt(engine *systems.Engine, at mgl64.Vec3) footing {
	built := at[1] + stepHeight - b.nearest(at, down)
	ground, water := engine.Ground(at[0], at[2]), waterFloor(engine.Info())
	f := footing{found: !math.IsInf(built, 0), height: built, built: true, surface: built}
	if !ground.Found {
		return f
	}
	f.surface = max(ground.Height, water)
	underground := f.found && b.offTerrain && f.surface > at[1]+Height
	if !underground && f.surface >= built {
		f.found, f.height, f.built = true, f.surface, false
		f.cliff = ground.Height > water && ground.Normal[1] < 1/math.Hypot(1, steepestClimb)
		if water > ground.Height {
			f.gait = Swimming
		}
	}
	return f
}

// restingHeight returns where the terrain or the water holds a body's feet.
func restingHeight(engine *systems.Engine, at mgl64.Vec3) (height float64, found bool) {
	ground := engine.Ground(at[0], at[2])
	return max(ground.Height, waterFloor(engine.Info())), ground.Found
}

// waterFloor returns the height at which water holds a swimmer's feet.
func waterFloor(info *assets.Info) float64 {
	if !info.HasWater {
		return math.Inf(-1)
	}
	return info.WaterLevel - swimDepth
}

const up, down = 1, -1

// nearest returns how far up or down the first obstacle is, from the knees of a body at a point.
func (b *Body) nearest(at mgl64.Vec3, way float64) float64 {
	return nearestOf(b.obstacles, &assets.Ray{Origin: at.Add(mgl64.Vec3{0, stepHeight, 0}), Direction: mgl64.Vec3{0, way, 0}})
}

// nearestOf returns how far a ray goes before it meets a triangle, or infinity.
func nearestOf(triangles []systems.Triangle, ray *assets.Ray) float64 {
	distance := math.Inf(1)
	for i := range triangles {
		distance = min(distance, ray.MeetTriangle(triangles[i][0], triangles[i][1], triangles[i][2]))
	}
	return distance
}
