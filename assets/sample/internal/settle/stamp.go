package settle

import (
	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/land"
)

// Shape is something on the map.
type Shape interface {
	Bounds(reach float64) assets.Rect
	Distance(x, z float64) float64
}

// Stamp visits each sample of a grid that is within reach of a shape.
func Stamp(g *land.Grid, shape Shape, reach float64, visit func(value *float32, distance float64)) {
	near, spacing := g.Near(shape.Bounds(reach)), float64(land.Spacing(g.Zoom))
	for z := near.Z; z < near.Z+near.Depth; z++ {
		row := g.Row(near.X, z)[:near.Width]
		for i := 0; i < len(row); i++ {
			if distance := shape.Distance(float64(near.X+i)*spacing, float64(z)*spacing); distance < reach {
				visit(&row[i], distance)
			} else {
				i += int((distance - reach) / spacing) // none of these can be within reach
			}
		}
	}
}
