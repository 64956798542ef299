package hud

import (
	"cmp"
	"math"
	"strconv"
	"unicode/utf8"
)

// Align says which part of a line of text is at the point where it is drawn.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Centre
	Right
)

// Style says how text looks. The zero value is small and pale, with a shadow.
type Style struct {
	Align  Align
	Colour Colour
	// Backdrop, if set, fills a box behind the text.
	Backdrop Colour
	// Size multiplies the text's size. Whole numbers keep it crisp.
	Size float64
}

// Phrase is a line of text that is being put together. Unlike fmt, that allocates nothing.
type Phrase struct {
	canvas *Canvas
	text   []byte
}

// Write begins a phrase, which is lent until the next call.
func (c *Canvas) Write(text string) *Phrase {
	c.phrase.canvas, c.phrase.text = c, c.phrase.text[:0]
	return c.phrase.Add(text)
}

// Add appends text.
func (p *Phrase) Add(text string) *Phrase {
	p.text = append(p.text, text...)
	return p
}

// Int appends a whole number.
func (p *Phrase) Int(value int) *Phrase {
	p.text = strconv.AppendInt(p.text, int64(value), 10)
	return p
}

// Number appends a number with so many decimal places.
func (p *Phrase) Number(value float64, decimals int) *Phrase {
	p.text = strconv.AppendFloat(p.text, value, 'f', decimals, 64)
	return p
}

// Distance appends a length in metres or kilometres.
func (p *Phrase) Distance(metres float64) *Phrase {
	if math.Abs(metres) < 999.5 {
		return p.Int(int(math.Round(metres))).Add(" m")
	}
	return p.Number(metres/1000, 1).Add(" km")
}

// Width returns the phrase's width at the ordinary size, in points.
func (p *Phrase) Width() (width float64) {
	for _, r := range string(p.text) {
		width += p.canvas.glyphs.of(r).width
	}
	return width
}

// Fit shortens the phrase, with an ellipsis, until it is no wider than this.
func (p *Phrase) Fit(width float64) *Phrase {
	const ellipsis = 18
	if p.Width() <= width {
		return p
	}
	for at, r := range string(p.text) {
		if width -= p.canvas.glyphs.of(r).width; width < ellipsis {
			p.text = p.text[:at]
			break
		}
	}
	return p.Add("...")
}

// Draw draws the phrase with its top at a point, and returns its width.
func (p *Phrase) Draw(at Point, style Style) float64 {
	const padding = 5
	c, size, colour := p.canvas, cmp.Or(style.Size, 1), cmp.Or(style.Colour, Paper)
	width := p.Fit((c.Size[0]-2*Margin)/size).Width() * size
	at = Point{math.Round(at[0] - width*float64(style.Align)/2), math.Round(at[1])}
	if style.Backdrop != 0 {
		c.Rect(at.Sub(Point{padding, 2}), Point{width + 2*padding, LineHeight*size + 4}, style.Backdrop)
	} else if colour != Ink {
		p.stamp(at.Add(Point{1, 1}.Mul(math.Ceil(size/2))), size, Ink.Faded(0.85*float64(colour&0xff)/255))
	}
	p.stamp(at, size, colour)
	return width
}

func (p *Phrase) stamp(at Point, size float64, colour Colour) {
	for text := p.text; len(text) > 0; {
		r, length := utf8.DecodeRune(text)
		g := p.canvas.glyphs.of(r)
		if cell := (Point{g.width, cellSide}); r > ' ' {
			p.canvas.quad(at, cell.Mul(size), g.source, cell, colour)
		}
		at[0], text = at[0]+g.width*size, text[length:]
	}
}
