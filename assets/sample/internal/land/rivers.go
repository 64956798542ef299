package land

import "github.com/overland-engine/overland/assets/sample/internal/noise"

const (
	// RiverReach is the distance from the middle of a river to the top of its bank.
	RiverReach = 26
	riverDepth = 7.5
	// RiverSource is the height of the valley floor above which it holds no river.
	RiverSource = 14
)

// Heights returns the natural ground over a window.
func (l *Island) Heights(s *Scratch, w Window) Grid {
	ground := l.Relief(s, w)
	if l.NearRiver(w) {
		river, spacing := l.River.Grid(s, w), Spacing(w.Zoom)
		for i, distance := range river.Values {
			if noise.Abs(distance) < RiverReach+spacing {
				ground.Values[i] -= riverCut(distance, ground.Values[i], spacing)
			}
		}
	}
	return ground
}

// riverCut returns how far a river lowers ground of some height at some distance from its middle.
// The channel is blurred to suit the spacing, so that coarse samples do not break it into pools.
func riverCut(distance, height, spacing float32) float32 {
	reach := RiverReach + spacing
	return riverDepth * RiverReach / reach * noise.Ramp(reach, 6, noise.Abs(distance)) *
		noise.Ramp(RiverSource, floodPlain+1, height) * noise.Ramp(-12, 0, height)
}

// NearRiver reports false only if no river reaches the window.
func (l *Island) NearRiver(w Window) bool {
	const margin = 150 // metres, for a river that bends between the map's samples
	near := l.River.Map.Near(w.Rect())
	var left, right bool
	for z := near.Z; z < near.Z+near.Depth; z++ {
		for _, distance := range l.River.Map.Row(near.X, z)[:near.Width] {
			left, right = left || distance < margin, right || distance > -margin
		}
	}
	return left && right
}
