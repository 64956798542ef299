package systems

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
)

// Triangle is three vertices in world space, anticlockwise seen from the front.
type Triangle [3]mgl64.Vec3

// Listed reports whether every placement that may extend into area has its entity. It is false where a cell
// is pending, broken, refused by the budget or required by no viewer. It loads nothing: keep a viewer there.
//
// A moved placement is not known at its destination until the cell that lists it has loaded once.
func (e *Engine) Listed(area assets.Rect) bool {
	return !e.cells.hasCell(area, isCellUnlisted) && e.placements.edits.isListed(e.Info(), area)
}

// AppendObstacles appends the solid triangles of placements that may intersect box. complete is true only
// if those are all that the world has there: the area is [Engine.Listed], and the geometry of each
// placement that touches box is resident.
func (e *Engine) AppendObstacles(triangles []Triangle, box assets.Box) (_ []Triangle, complete bool) {
	complete = e.Listed(getFootprint(&box))
	e.visitPlacements(&box, func(placement *components.Placement, transform *components.Transform) {
		if _, model := e.Model(placement.Model); model != nil {
			triangles = appendSolidTriangles(triangles, model.Levels[0].Parts, transform, &box)
		} else {
			complete = false
		}
	})
	return triangles, complete
}

// IsCollisionPending reports whether waiting, with a viewer at box, may change what AppendObstacles returns
// for it. If that is incomplete and not pending, a cell or model is broken, absent or refused by the budget.
func (e *Engine) IsCollisionPending(box assets.Box) bool {
	area := getFootprint(&box)
	if e.cells.hasCell(area, isCellPending) || !e.placements.edits.isListed(e.Info(), area) {
		return true
	}
	isPending := false
	e.visitPlacements(&box, func(placement *components.Placement, _ *components.Transform) {
		if _, model := e.Model(placement.Model); model == nil && placement.Form != components.Placeholder {
			isPending = true
		}
	})
	return isPending
}

// AppendPlaceholders appends the triangles of the placeholders' boxes that may intersect box. It omits a box
// that contains position, so that a body which is inside one can leave.
func (e *Engine) AppendPlaceholders(triangles []Triangle, box assets.Box, position mgl64.Vec3) []Triangle {
	e.visitPlacements(&box, func(placement *components.Placement, transform *components.Transform) {
		if placement.Form != components.Placeholder {
			return
		}
		ref, _ := e.Model(placement.Model)
		localPosition := transform.Rotation().Transpose().Mul3x1(position.Sub(transform.Position)).Mul(1 / transform.Factor())
		if ref.Bounds.Distance(localPosition) > 0 {
			triangles = appendSolidTriangles(triangles, []assets.Part{assets.BoxPart(ref.Bounds)}, transform, &box)
		}
	})
	return triangles
}

// visitPlacements calls visit for each spawned placement whose bounds touch box. An iterator that wraps
// [Engine.Placements] would make box escape to the heap.
func (e *Engine) visitPlacements(box *assets.Box, visit func(*components.Placement, *components.Transform)) {
	for entity := range e.Placements(func(group *assets.Box, _ float64) bool { return group.Touches(box) }) {
		if placement, transform, bounds, _, _ := e.placements.mapper.Get(entity); bounds.Touches(box) {
			visit(placement, transform)
		}
	}
}

// appendSolidTriangles appends the triangles of parts, placed by transform, that may intersect box.
func appendSolidTriangles(triangles []Triangle, parts []assets.Part, transform *assets.Transform, box *assets.Box) []Triangle {
	// Triangles are tested in model space, so that only those that pass are transformed.
	rotation := transform.Rotation()
	toWorld, toModel := rotation.Mul(transform.Factor()), rotation.Transpose().Mul(1/transform.Factor())
	centre := toModel.Mul3x1(box.Centre().Sub(transform.Position))
	halfSize := toModel.Abs().Mul3x1(box.Max.Sub(box.Min).Mul(0.5))
	localBox := assets.Box{Min: centre.Sub(halfSize), Max: centre.Add(halfSize)}
	for index := range parts {
		part := &parts[index]
		for first := 0; first < len(part.Indices) && part.Material.Role != assets.Decoration; first += 3 {
			a, b, c := part.Corners(first)
			if bounds := (assets.Box{Min: a, Max: a}).Including(b).Including(c); bounds.Touches(&localBox) {
				origin := transform.Position
				triangles = append(triangles, Triangle{origin.Add(toWorld.Mul3x1(a)), origin.Add(toWorld.Mul3x1(b)), origin.Add(toWorld.Mul3x1(c))})
			}
		}
	}
	return triangles
}

func getFootprint(box *assets.Box) assets.Rect {
	return assets.Rect{MinX: box.Min[0], MinZ: box.Min[2], MaxX: box.Max[0], MaxZ: box.Max[2]}
}
