package hud

import (
	"image"
	"image/draw"

	"github.com/hajimehoshi/bitmapfont/v4"
	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

const (
	// LineHeight is the distance between lines of ordinary text, in points.
	LineHeight = 14
	// The sheet is a square of square cells. The first is solid, for shapes.
	cellSide, cellsAcross = 16, 32
	baseline              = 11
)

// glyphs keeps each character that has been drawn in one image, so that text and shapes batch.
type glyphs struct {
	image  *ebiten.Image
	byRune map[rune]glyph
}

type glyph struct {
	source Point
	width  float64
}

// solid returns a point of the sheet that is white.
func solid() Point { return Point{cellSide / 2, cellSide / 2} }

func (g *glyphs) sheet() *ebiten.Image {
	if g.image == nil {
		g.image, g.byRune = ebiten.NewImage(cellSide*cellsAcross, cellSide*cellsAcross), map[rune]glyph{}
		g.write(0, func(cell *image.RGBA) { draw.Draw(cell, cell.Rect, image.White, image.Point{}, draw.Src) })
	}
	return g.image
}

// of returns a character's glyph, or a blank once the sheet is full.
func (g *glyphs) of(r rune) glyph {
	found, known := g.byRune[r]
	if !known && len(g.byRune)+1 < cellsAcross*cellsAcross {
		g.sheet()
		found.source = g.write(len(g.byRune)+1, func(cell *image.RGBA) {
			pen := font.Drawer{Dst: cell, Src: image.White, Face: bitmapfont.Face, Dot: fixed.P(0, baseline)}
			pen.DrawString(string(r))
			found.width = float64(pen.Dot.X.Ceil())
		})
		g.byRune[r] = found
	}
	return found
}

func (g *glyphs) write(index int, paint func(cell *image.RGBA)) Point {
	cell := image.NewRGBA(image.Rect(0, 0, cellSide, cellSide))
	paint(cell)
	at := image.Pt(index%cellsAcross, index/cellsAcross).Mul(cellSide)
	g.image.SubImage(cell.Rect.Add(at)).(*ebiten.Image).WritePixels(cell.Pix)
	return Point{float64(at.X), float64(at.Y)}
}

func (g *glyphs) free() {
	if g.image != nil {
		g.image.Deallocate()
		*g = glyphs{}
	}
}
