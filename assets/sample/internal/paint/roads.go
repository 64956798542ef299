package paint

import (
	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
	"github.com/overland-engine/overland/assets/sample/internal/settle"
)

// roadZoom is the first zoom at which a road is more than a faint trace.
const roadZoom = 3

const (
	earth  = 176*red + 152*green + 112*blue
	gravel = 160*red + 148*green + 128*blue
)

// paintRoads lays roads and yards. It first finds each pixel's distance from the nearest, so that
// those that meet are painted once.
func (c *canvas) paintRoads(country *settle.Country, s *land.Scratch) {
	if c.Zoom < roadZoom {
		return
	}
	reach := settle.RoadHalfWidth + 1 + c.pixel
	// Nearness is reach less the distance, so that zero means far away.
	nearness := s.Grid(c.Window)
	clear(nearness.Values)
	shifted := &centred{half: float64(c.pixel / 2)}
	stamp := func(shape settle.Shape, inset float32) {
		shifted.Shape = shape
		settle.Stamp(&nearness, shifted, float64(reach-inset), func(v *float32, distance float64) {
			if near := reach - inset - float32(distance); near > *v {
				*v = near
			}
		})
	}
	for plan := range country.Plans(c.Rect().Padded(float64(reach))) {
		s.Yield()
		for i := range plan.Tracks {
			stamp(&plan.Tracks[i], 0)
		}
		for i := range plan.Yards {
			stamp(&plan.Yards[i], 1.3) // past the grass that grows between the ruts
		}
	}
	sharpness := 1 / max(c.pixel, 0.4)
	for z := c.Z; z < c.Z+c.Depth; z++ {
		s.YieldAt(z)
		for i, near := range nearness.Row(c.X, z) {
			if near > 0 {
				c.paintRoad(c.X+i, z, reach-near, sharpness)
			}
		}
	}
}

func (c *canvas) paintRoad(x, z int, distance, sharpness float32) {
	mottle := c.mottle.At(x, z)
	grit := noise.White(301, x, z) * noise.Clamp(1.25-c.pixel)
	cover := band(distance+0.3*grit, settle.RoadHalfWidth, sharpness) - (0.3+0.25*grit)*band(distance, 0.35, sharpness)
	surface := earth.mix(gravel, shareOf(0.4+0.7*mottle)).times(1 + 0.1*grit)
	surface.blend(c.from(x, z), shareOf(cover*noise.Clamp(c.heights.At(x, z))))
}

// band returns how much of a pixel is covered by a straight strip whose middle is some way off.
func band(distance, halfWidth, pixelsPerMetre float32) float32 {
	return noise.Clamp(0.5+(halfWidth-distance)*pixelsPerMetre) - noise.Clamp(0.5-(halfWidth+distance)*pixelsPerMetre)
}

// centred measures a shape from the middles of pixels, not their corners.
type centred struct {
	settle.Shape
	half float64
}

func (c *centred) Distance(x, z float64) float64 { return c.Shape.Distance(x+c.half, z+c.half) }
