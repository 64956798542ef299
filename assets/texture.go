package assets

import (
	"fmt"
	"math/bits"
)

// MaxTextureSide is the maximum width and height of a model's texture, in texels.
const MaxTextureSide = 2048

// Texture is an image that a model uses.
type Texture struct {
	// Width and Height are from 1 to [MaxTextureSide]. They need not be powers of two.
	Width, Height int
	// Mips hold sRGB pixels with straight alpha, 4 bytes each, row by row from the top. Level n is
	// Width>>n by Height>>n. A source need only supply level 0.
	Mips [][]uint8
}

// MipCount returns the number of mipmaps in a full chain, which ends when the width or height is 1.
func (t *Texture) MipCount() int {
	return bits.Len(uint(min(t.Width, t.Height)))
}

// Bytes returns the memory that the texture takes on the GPU, where its mipmaps share an image of twice
// the width. Ebitengine rounds an image's width and height up to a power of two, and to at least 16.
func (t *Texture) Bytes() int64 {
	roundUp := func(size int) int64 { return 1 << bits.Len(uint(max(size, 16)-1)) }
	return 4 * roundUp(2*t.Width) * roundUp(t.Height)
}

// MakeMips adds the mipmaps that the texture lacks, by averaging. [Model.MakeMipmappedTexture] also
// preserves the alpha coverage of a cut-out.
func (t *Texture) MakeMips() {
	for level := len(t.Mips); level < t.MipCount(); level++ {
		t.Mips = append(t.Mips, t.getLevel(level-1).downsample(t.Width>>level, t.Height>>level).pixels)
	}
}

// Downsample returns level 0 reduced to width by height, which must not exceed the texture's size. The
// result has the same fraction of texels above any alpha cutoff.
func (t *Texture) Downsample(width, height int) Texture {
	source := t.getLevel(0)
	reduced := source.downsample(width, height)
	reduced.matchAlphaHistogram(source)
	return Texture{Width: width, Height: height, Mips: [][]uint8{reduced.pixels}}
}

func (t *Texture) getLevel(level int) mipLevel {
	return mipLevel{t.Mips[level], t.Width >> level, t.Height >> level}
}

func (t *Texture) validate() error {
	if min(t.Width, t.Height) < 1 || max(t.Width, t.Height) > MaxTextureSide {
		return fmt.Errorf("size = %d×%d, expected a width and height from 1 to %d", t.Width, t.Height, MaxTextureSide)
	}
	if len(t.Mips) == 0 || len(t.Mips) > t.MipCount() {
		return fmt.Errorf("mipmap count = %d, expected 1 to %d", len(t.Mips), t.MipCount())
	}
	for level, pixels := range t.Mips {
		if expected := 4 * (t.Width >> level) * (t.Height >> level); len(pixels) != expected {
			return fmt.Errorf("mipmap %d has %d bytes, expected %d", level, len(pixels), expected)
		}
	}
	return nil
}
