package hud

import "github.com/overland-engine/overland/game/controls"

// Hint says what a key or a button does at the moment.
type Hint struct {
	Action controls.Action
	Does   string
}

const (
	// HintHeight is the height of a row of hints, in points.
	HintHeight      = LineHeight + 8
	keyPad, hintGap = 4, 12
)

// Hints draws hints in centred rows that end at a height, and returns where they begin.
func (c *Canvas) Hints(in *controls.Controls, bottom float64, hints ...Hint) (top float64) {
	rows := 0.0
	for rest := hints; len(rest) > 0; rows++ {
		count, _ := c.rowOfHints(in, rest)
		rest = rest[count:]
	}
	top = bottom - rows*HintHeight
	for y := top; len(hints) > 0; y += HintHeight {
		count, width := c.rowOfHints(in, hints)
		at := Point{float64(int(c.Size[0]-width) / 2), y}
		c.Rect(at.Sub(Point{keyPad, 0}), Point{width + 3*keyPad, HintHeight}, Shade.Faded(0.8))
		for _, hint := range hints[:count] {
			key := c.Write(in.Label(hint.Action))
			keyWidth := key.Width() + 2*keyPad
			c.Rect(at.Add(Point{0, 4}), Point{keyWidth, LineHeight}, Paper.Faded(0.92))
			key.Draw(at.Add(Point{keyPad, 4}), Style{Colour: Ink})
			at[0] += keyWidth + keyPad + c.Write(hint.Does).Draw(at.Add(Point{keyWidth + keyPad, 4}), Style{}) + hintGap
		}
		hints = hints[count:]
	}
	return top
}

// rowOfHints returns how many of the hints fit across the screen, and their width.
func (c *Canvas) rowOfHints(in *controls.Controls, hints []Hint) (count int, width float64) {
	for _, hint := range hints {
		more := c.Write(in.Label(hint.Action)).Add(hint.Does).Width() + 3*keyPad + hintGap
		if count > 0 && width+more > c.Size[0]-2*Margin {
			break
		}
		count, width = count+1, width+more
	}
	return count, width - hintGap
}
