package reduce

import (
	"slices"
	"testing"

	"github.com/overland-engine/overland/assets"
)

func TestWrapTexelIndexOfAnOddSize(t *testing.T) {
	for mode, expected := range map[assets.Wrap][]int{
		assets.Repeat: {0, 1, 2, 0, 1, 2, 0, 1, 2},
		assets.Clamp:  {0, 0, 0, 0, 1, 2, 2, 2, 2},
		assets.Mirror: {2, 1, 0, 0, 1, 2, 2, 1, 0},
	} {
		var actual []int
		for texel := -3; texel < 6; texel++ {
			actual = append(actual, wrapTexelIndex((float64(texel)+0.5)/3, 3, mode))
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("wrap mode %d: indices = %v, expected %v", mode, actual, expected)
		}
	}
}
