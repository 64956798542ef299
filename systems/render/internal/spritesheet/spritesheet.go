// Package spritesheet lays the frames of a picture out as a model's texture, so that filtering neither
// mixes one frame with the next nor darkens a cut-out's edge.
package spritesheet

import (
	"fmt"
	"image"
	"image/draw"
	"math"
	"math/bits"

	"github.com/overland-engine/overland/assets"
)

// The shader always filters, so pixel art is kept sharp by repeating each pixel up to this many times.
const mostRepeats = 8

// Layout says where each frame lies in the texture.
type Layout struct {
	// frame and perRow describe the picture; the rest describe the texture, before pixels are repeated.
	frame          image.Point
	perRow, frames int
	gutter         int
	cell           image.Point
	columns        int
	repeats        int
	size           image.Point
}

// Plan lays out the whole frames of a picture of this size.
func Plan(picture, frame image.Point, pixelArt bool) (Layout, error) {
	if frame.X <= 0 || frame.Y <= 0 || frame.X > picture.X || frame.Y > picture.Y {
		return Layout{}, fmt.Errorf("a picture of %d×%d has no frame of %d×%d", picture.X, picture.Y, frame.X, frame.Y)
	}
	l := Layout{frame: frame, perRow: picture.X / frame.X, repeats: 1}
	if l.frames = l.perRow * (picture.Y / frame.Y); l.frames > 1 {
		// Enough for the mipmaps of a frame that is drawn 8 pixels across.
		l.gutter = max(frame.X, frame.Y)/8 + 1
	}
	l.cell = frame.Add(image.Pt(2*l.gutter, 2*l.gutter))
	square := int(math.Ceil(math.Sqrt(float64(l.frames) * float64(l.cell.Y) / float64(l.cell.X))))
	l.columns = max(min(powerOfTwo(square*l.cell.X), assets.MaxTextureSide)/l.cell.X, 1)
	l.columns = min(l.columns, l.frames)
	l.size = image.Pt(powerOfTwo(l.columns*l.cell.X), powerOfTwo((l.frames+l.columns-1)/l.columns*l.cell.Y))
	longest := max(l.size.X, l.size.Y)
	if longest > assets.MaxTextureSide {
		return Layout{}, fmt.Errorf("%d frames of %d×%d, with their margins, do not fit a sheet of %d pixels a side", l.frames, frame.X, frame.Y, assets.MaxTextureSide)
	}
	if pixelArt {
		l.repeats = min(assets.MaxTextureSide/longest, mostRepeats)
	}
	return l, nil
}

func powerOfTwo(least int) int { return 1 << bits.Len(uint(least-1)) }

// Aspect returns a frame's width over its height.
func (l *Layout) Aspect() float64 { return float64(l.frame.X) / float64(l.frame.Y) }

// UV returns where a corner of a frame is: 0,0 is its top left and 1,1 its bottom right. Frames wrap.
func (l *Layout) UV(frame int, corner image.Point) [2]float32 {
	frame = (frame%l.frames + l.frames) % l.frames
	return [2]float32{
		float32(frame%l.columns*l.cell.X+l.gutter+corner.X*l.frame.X) / float32(l.size.X),
		float32(frame/l.columns*l.cell.Y+l.gutter+corner.Y*l.frame.Y) / float32(l.size.Y),
	}
}

// Texture copies the frames. All around each one are its own edge pixels.
func (l *Layout) Texture(picture image.Image) assets.Texture {
	source := image.NewNRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(source, source.Rect, picture, picture.Bounds().Min, draw.Src)
	frames := make([]*image.NRGBA, l.frames)
	for i := range frames {
		frames[i], _ = source.SubImage(image.Rectangle{Max: l.frame}.Add(image.Pt(i%l.perRow*l.frame.X, i/l.perRow*l.frame.Y))).(*image.NRGBA)
		spreadColour(frames[i])
	}
	out := image.NewNRGBA(image.Rectangle{Max: l.size.Mul(l.repeats)})
	lastRow := (l.frames - 1) / l.columns
	for y := range out.Rect.Dy() {
		row := min(y/l.repeats/l.cell.Y, lastRow)
		down := min(max(y/l.repeats-row*l.cell.Y-l.gutter, 0), l.frame.Y-1)
		for x := range out.Rect.Dx() {
			column := min(x/l.repeats/l.cell.X, l.columns-1)
			if i := row*l.columns + column; i < l.frames {
				across := min(max(x/l.repeats-column*l.cell.X-l.gutter, 0), l.frame.X-1)
				out.SetNRGBA(x, y, frames[i].NRGBAAt(frames[i].Rect.Min.X+across, frames[i].Rect.Min.Y+down))
			}
		}
	}
	return assets.Texture{Width: out.Rect.Dx(), Height: out.Rect.Dy(), Mips: [][]uint8{out.Pix}}
}

// spreadColour gives each clear pixel the colour of a neighbour that is not, since filtering mixes them.
func spreadColour(frame *image.NRGBA) {
	for y := frame.Rect.Min.Y; y < frame.Rect.Max.Y; y++ {
		for x := frame.Rect.Min.X; x < frame.Rect.Max.X; x++ {
			if frame.NRGBAAt(x, y).A != 0 {
				continue
			}
			for _, step := range [...]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}} {
				if colour := frame.NRGBAAt(x+step.X, y+step.Y); colour.A != 0 {
					colour.A = 0
					frame.SetNRGBA(x, y, colour)
					break
				}
			}
		}
	}
}
