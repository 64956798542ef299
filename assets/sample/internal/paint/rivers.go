package paint

import (
	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

// riverZoom is the first zoom whose terrain dips below the water in every river.
const riverZoom = 4

// paintRivers draws the rivers that are too narrow for the terrain to show.
func (c *canvas) paintRivers(island *land.Island, s *land.Scratch) {
	if c.Zoom >= riverZoom {
		return
	}
	const halfWidth = 0.65 * land.RiverReach
	river := island.River.Grid(s, c.heights.Window)
	for z := c.Z; z < c.Z+c.Depth; z++ {
		north, south := river.Row(c.X, z), river.Row(c.X, z+1)
		for i := range c.Width {
			if distance := noise.Abs(north[i]+south[i+1]) / 2; distance < halfWidth+c.pixel {
				height := c.heights.At(c.X+i, z)
				flowing := noise.Ramp(land.RiverSource, 0.5*land.RiverSource, height) * noise.Clamp(3+height)
				shallows.mix(deeps, whole/2).blend(c.from(c.X+i, z), shareOf(flowing*band(distance, halfWidth, 0.7/c.pixel)))
			}
		}
	}
}
