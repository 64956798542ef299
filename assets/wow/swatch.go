package wow

import (
	"context"
	"image"

	"golang.org/x/image/draw"

	"github.com/overland-engine/overland/assets/wow/internal/blp"
	"github.com/overland-engine/overland/assets/wow/internal/client"
)

// neutral stands for a texture that is missing, and covers a chunk that has none.
var neutral = [4]uint8{160, 160, 160, 255}

// swatch is one repeat of a ground texture, at exactly the size that some level draws it.
type swatch struct {
	// pixels are row by row, each in lanes. The side is a power of two.
	pixels []lanes
	side   int
	// fault says why the swatch is neutral.
	fault error
}

type swatchKey struct {
	path string
	side int
}

func (s *swatch) Bytes() int64 { return 256 + 8*int64(len(s.pixels)) }

func neutralSwatch(fault error) *swatch {
	return &swatch{pixels: []lanes{spread(neutral)}, side: 1, fault: fault}
}

func (l *land) readSwatch(ctx context.Context, key swatchKey) (*swatch, error) {
	s, err := client.Read(ctx, l.files, key.path, func(file *client.File) (*swatch, error) {
		// A mipmap smaller than a block has only the colours that 16 bits can hold.
		const blockSide = 4
		least := max(key.side, blockSide)
		pixels, err := decodeTexture(file, false, func(_, smaller image.Point) bool { return min(smaller.X, smaller.Y) >= least })
		if err != nil {
			return nil, err
		}
		pixels = resize(pixels, image.Pt(key.side, key.side))
		s := &swatch{pixels: make([]lanes, key.side*key.side), side: key.side}
		for i := range s.pixels {
			s.pixels[i] = spread([4]uint8(pixels.Pix[4*i:]))
		}
		return s, nil
	})
	if err != nil {
		return neutralSwatch(err), ctx.Err()
	}
	return s, nil
}

// decodeTexture goes down the mipmaps for as long as descend says to, and decodes the last. Alpha
// stays straight, although the type says otherwise, so that resizing treats it as one more channel.
func decodeTexture(file *client.File, keepAlpha bool, descend func(size, smaller image.Point) bool) (*image.RGBA, error) {
	texture, err := blp.Open(file.SectionReader)
	if err != nil {
		return nil, err
	}
	level := 0
	for level+1 < texture.Mips() && descend(texture.Size(level), texture.Size(level+1)) {
		level++
	}
	pixels, err := texture.Mip(level)
	if err != nil {
		return nil, err
	}
	for i := 3; !keepAlpha && i < len(pixels.Pix); i += 4 {
		pixels.Pix[i] = 255
	}
	return (*image.RGBA)(pixels), nil
}

// resize averages when it shrinks, and interpolates when it enlarges.
func resize(pixels *image.RGBA, size image.Point) *image.RGBA {
	if pixels.Rect.Size() == size {
		return pixels
	}
	kernel := draw.BiLinear
	if size.In(pixels.Rect) {
		kernel = &draw.Kernel{Support: 0.5001, At: func(float64) float64 { return 1 }}
	}
	resized := image.NewRGBA(image.Rectangle{Max: size})
	kernel.Scale(resized, resized.Rect, pixels, pixels.Rect, draw.Src, nil)
	return resized
}
