package heightmap

import (
	"fmt"
	"strings"

	"github.com/overland-engine/overland/assets/internal/decimal"
	"github.com/overland-engine/overland/assets/manifest"
)

// What makes a plausible landscape when a heightmap's units are not known.
const (
	defaultSpacing = 4    // metres
	steepness      = 0.08 // the span of heights, as a share of the longer side
	highestRelief  = 3000 // metres
)

// Units turn a raster's samples into metres.
type Units struct {
	// Spacing is the distance between samples.
	Spacing float64
	// A height is Offset + Scale × the stored value. Scale is positive.
	Scale, Offset float64
}

// Units returns the units that the keys give, or else the file, with plausible values for those that
// both lack. The note says what was chosen, and is empty if nothing was.
func (m *Measurements) Units(keys *manifest.Terrain) (units Units, note string) {
	facts := m.raster.Facts()
	units = Units{Spacing: m.statedSpacing(keys), Scale: facts.Scale, Offset: facts.Offset}
	if keys.Scale != nil {
		units.Scale = *keys.Scale
	}
	if keys.Offset != nil {
		units.Offset = *keys.Offset
	}
	if ends := keys.HeightRange; len(ends) == 2 {
		units.Scale = (ends[1] - ends[0]) / (facts.High - facts.Low)
		units.Offset = ends[0] - facts.Low*units.Scale
	}

	var chosen []string
	chooseScale := func(scale float64) {
		units.Scale = scale
		chosen = append(chosen, fmt.Sprintf("scale = %.7g (heights from %.6g to %.6g m)",
			units.Scale, units.metres(m.values.low), units.metres(m.values.high)))
	}
	if scale := m.likelyScale(facts); units.Scale == 0 && scale != 0 {
		chooseScale(scale)
	}
	cells, stored := float64(max(m.width, m.height)-1), float64(m.values.high-m.values.low)
	if units.Spacing == 0 {
		units.Spacing = defaultSpacing
		if relief := units.Scale * stored; relief > 0 {
			units.Spacing = decimal.Round(relief/steepness/cells, 2)
		}
		chosen = append(chosen, fmt.Sprintf("spacing = %g (%.6g × %.6g m)",
			units.Spacing, units.Spacing*float64(m.width-1), units.Spacing*float64(m.height-1)))
	}
	if units.Scale == 0 {
		// A map that is nearly flat is meant to be, so its few levels are not made into mountains.
		relief := min(steepness*cells*units.Spacing, highestRelief)
		chooseScale(decimal.Round(relief/max(stored, (facts.High-facts.Low)/16), 2))
	}
	if chosen != nil {
		note = "the file gives no units, so assuming " + strings.Join(chosen, " and ")
	}
	return units, note
}

// statedSpacing returns 0 if neither the keys nor the file give one.
func (m *Measurements) statedSpacing(keys *manifest.Terrain) float64 {
	across, down := axesOf(m.raster)
	switch frame := m.raster.Facts().Frame; {
	case keys.Spacing != nil:
		return *keys.Spacing
	case keys.Size != nil:
		return *keys.Size / across.cells()
	case frame != nil:
		width, depth := frame.PixelMetres(down.samples)
		return min(width, depth) / min(across.stride, down.stride)
	}
	return 0
}

// likelyScale is for stored values that are plainly lengths, and not shades between black and white.
func (m *Measurements) likelyScale(facts Facts) float64 {
	const slop = 2 // terrain tools overshoot their range of 0 to 1 a little
	switch {
	case facts.Frame != nil:
		return facts.Frame.System.Unit
	case facts.Low < 0, facts.High == 1 && max(-m.values.low, m.values.high) > slop:
		return 1
	}
	return 0
}

func (u Units) metres(stored float32) float32 {
	// The conversion forbids a fused multiply-add, which would differ between processors.
	return float32(u.Offset + float64(u.Scale*float64(stored)))
}
