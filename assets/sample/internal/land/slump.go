package land

import (
	"math"

	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

// slump lowers the ground wherever it is steeper than its rock can stand. Soft rock opens into side
// valleys, and slopes that retreat from two sides meet in a sharp ridge.
func slump(heights *Grid) {
	const lowest = 30 // metres; lower ground is left as it is
	hardness := make([]float32, len(heights.Values))
	for i, height := range heights.Values {
		if x, z := heights.Sample(i); height > lowest {
			hardness[i] = Spacing(0) * (1.45 - 1.1*noise.Clamp(1-2.2*noise.Abs(noise.Smooth(12, float32(x)/10, float32(z)/10))))
		}
	}
	// Slopes are gentle at the foot and steep at the top.
	rest := func(i, on int, run float32) {
		foot := heights.Values[on]
		if limit := foot + run*(0.26+0.55*noise.Clamp(foot*(1.0/1000))); limit < heights.Values[i] {
			heights.Values[i] = limit
		}
	}
	// Two sweeps each way carry the limit round corners, as in a chamfer distance transform.
	last := len(hardness) - 1
	for _, step := range [...]int{1, -1, 1, -1} {
		for n := range hardness {
			i := n
			if step < 0 {
				i = last - n
			}
			if hardness[i] == 0 {
				continue
			}
			straight, diagonal := hardness[i], math.Sqrt2*hardness[i]
			behind := i - step*heights.Width // the sea keeps this off the edges
			rest(i, i-step, straight)
			rest(i, behind, straight)
			rest(i, behind-1, diagonal)
			rest(i, behind+1, diagonal)
		}
	}
}
