package settle

import (
	"math"

	"github.com/overland-engine/overland/assets/sample/internal/land"
)

const (
	// deepestCut is the most by which terraces move the ground, in metres.
	deepestCut = 6
	// bankReach is the distance from a terrace at which its bank has risen by more than deepestCut.
	bankReach = 9
	// terraceZoom is the first zoom fine enough to show a terrace.
	terraceZoom = 5
)

// terrace is a level plot. Around it the ground is held between two banks, one rising and one
// falling. Unlike blending, that leaves a neighbouring terrace level.
type terrace struct {
	Plot
	height float64
}

// bank returns how far from a terrace's height the ground may be at some distance from it.
func bank(distance float64) float64 { return distance * (0.3 + 0.05*distance) }

// disturbs reports whether two terraces overlap, or the bank of one would cut into the other.
func (t terrace) disturbs(other terrace) bool {
	gap := t.gap(&other.Plot)
	return gap < 0 || math.Abs(t.height-other.height) > bank(gap)
}

// Level cuts the terraces into natural ground. It returns how much further they let deeper zooms
// stray from it.
func (c *Country) Level(ground *land.Grid) (slack float32) {
	if ground.Zoom < terraceZoom {
		return deepestCut
	}
	for plan := range c.Plans(ground.Rect()) {
		for i := range plan.terraces {
			t := &plan.terraces[i]
			Stamp(ground, t, bankReach, func(height *float32, distance float64) {
				*height = float32(min(max(float64(*height), t.height-bank(distance)), t.height+bank(distance)))
				slack = min(deepestCut, land.Spacing(ground.Zoom))
			})
		}
	}
	return slack
}
