package systems

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// Hit is where a ray met the world.
type Hit struct {
	Distance      float64
	Point, Normal mgl64.Vec3
	// Placement is the entity that was hit, or zero for terrain.
	Placement ecs.Entity
	// Certainty is Coarse for terrain that is not fully loaded, and for a placeholder's box.
	Certainty Certainty
}

// Cast returns the first terrain or placement that a ray meets within a distance, in metres. It
// answers from what the viewers keep loaded, and loads nothing.
func (e *Engine) Cast(ray assets.Ray, within float64) (Hit, bool) {
	hit, found := e.CastTerrain(ray, within)
	if found {
		within = hit.Distance
	}
	ray.Direction = ray.Direction.Normalize()
	for entity := range e.Placements(func(box *assets.Box, _ float64) bool { return ray.MeetsBox(box, within) }) {
		placement, at, bounds, _, _ := e.placements.mapper.Get(entity)
		if !ray.MeetsBox(&bounds.Box, within) {
			continue
		}
		certainty, parts := Exact, []assets.Part(nil)
		if ref, model := e.Model(placement.Model); model != nil {
			parts = model.Levels[0].Parts
		} else if placement.Form == components.Placeholder {
			certainty, parts = Coarse, []assets.Part{assets.BoxPart(ref.Bounds)}
		}
		if distance, normal := castParts(parts, at, &ray); distance <= within {
			hit, found, within = Hit{distance, ray.At(distance), normal, entity, certainty}, true, distance
		}
	}
	return hit, found
}

// CastTerrain is [Engine.Cast] for terrain alone.
func (e *Engine) CastTerrain(ray assets.Ray, within float64) (Hit, bool) {
	ray.Direction = ray.Direction.Normalize()
	if math.IsNaN(ray.Direction.Add(ray.Origin).LenSqr()) {
		return Hit{}, false
	}
	distance, chunk := e.terrain.selection.CastRay(&ray, within)
	if chunk == nil {
		return Hit{}, false
	}
	hit := Hit{Distance: distance, Point: ray.At(distance), Certainty: e.getCertainty(chunk)}
	_, hit.Normal, _ = chunk.Ground(e.Info(), hit.Point[0], hit.Point[2])
	return hit, true
}

// castParts returns the distance to the nearest triangle of a placed model, or NaN, and its normal
// on the side that the ray comes from.
func castParts(parts []assets.Part, at *assets.Transform, ray *assets.Ray) (float64, mgl64.Vec3) {
	rotation := at.Rotation()
	undo := rotation.Transpose().Mul(1 / at.Factor())
	local := assets.Ray{Origin: undo.Mul3x1(ray.Origin.Sub(at.Position)), Direction: undo.Mul3x1(ray.Direction)}
	nearest, normal := math.Inf(1), mgl64.Vec3{}
	for i := range parts {
		part := &parts[i]
		for first := 0; first < len(part.Indices) && part.Material.Role != assets.Collider; first += 3 {
			a, b, c := part.Corners(first)
			if distance := local.MeetTriangle(a, b, c); distance < nearest {
				nearest, normal = distance, b.Sub(a).Cross(c.Sub(a))
			}
		}
	}
	if math.IsInf(nearest, 1) {
		return math.NaN(), normal
	}
	if normal.Dot(local.Direction) > 0 {
		normal = normal.Mul(-1)
	}
	return nearest, rotation.Mul3x1(normal).Normalize()
}
