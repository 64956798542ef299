package overlay

import "github.com/overland-engine/overland/game/hud"

// Points. Three columns fit the smallest screen.
const (
	panelWidth, padding, gap = 204, 6, 4
	innerWidth               = panelWidth - 2*padding
	rowHeight                = 12
	// The top and the bottom of the screen are left to the game.
	pageTop, pageFoot = 62, 58
)

// page lays panels out down columns, and rows down each panel.
type page struct {
	*hud.Canvas
	// next is where the next panel goes, and pen where the next row does.
	next, pen hud.Point
	top       float64
}

func newPage(c *hud.Canvas) page {
	top := float64(pageTop)
	if c.Size[1] < 480 {
		top = hud.Margin
	}
	return page{Canvas: c, next: hud.Point{hud.Margin, top}, top: top}
}

// room returns the most height that the content of a panel can have.
func (p *page) room() float64 { return p.Size[1] - pageFoot - p.top - 2*padding - hud.LineHeight }

// panel begins one with content of some height, and returns where its title's row ends.
func (p *page) panel(title string, height float64) (titleEnd hud.Point) {
	height += 2*padding + hud.LineHeight
	if p.next[1] > p.top && p.next[1]+height > p.Size[1]-pageFoot {
		p.next = hud.Point{p.next[0] + panelWidth + gap, p.top}
	}
	p.Rect(p.next, hud.Point{panelWidth, height}, hud.Ink.Faded(0.82))
	at := p.next.Add(hud.Point{padding, padding - 2})
	p.Write(title).Draw(at, hud.Style{Colour: hud.Amber})
	p.pen, p.next[1] = at.Add(hud.Point{0, hud.LineHeight + 2}), p.next[1]+height+gap
	return at.Add(hud.Point{innerWidth, 0})
}

// take returns the corner of the next stretch of a panel.
func (p *page) take(height float64) hud.Point {
	at := p.pen
	p.pen[1] += height
	return at
}

// row writes a name, and returns where a value that is aligned to the right goes.
func (p *page) row(name string) hud.Point {
	at := p.take(rowHeight)
	p.Write(name).Draw(at, hud.Style{Colour: hud.Muted})
	return at.Add(hud.Point{innerWidth, 0})
}

func value() hud.Style { return hud.Style{Align: hud.Right} }
