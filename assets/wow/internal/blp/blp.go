package blp

import (
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/overland-engine/overland/assets/wow/internal/chunked"
)

// MaxSide is the most pixels along a texture.
const MaxSide = 4096

const (
	encodingPalette = 1
	encodingDXT     = 2
	encodingPlain   = 3

	paletteOffset = 148
)

type header struct {
	_                               [2]uint32
	Encoding, AlphaBits, DXT, Flags uint8
	Width, Height                   uint32
	Offsets, Sizes                  [16]uint32
}

// Texture is an open file.
type Texture struct {
	file   *io.SectionReader
	header header
	mips   int
}

// Open reads and checks a header.
func Open(file *io.SectionReader) (*Texture, error) {
	magic, err := chunked.Bytes(file, 0, min(4, file.Size()))
	if err != nil {
		return nil, err
	}
	if string(magic) != "BLP2" {
		return nil, fmt.Errorf("the file starts with %q and so is not a BLP2 texture; convert the file to BLP2", magic)
	}
	t := &Texture{file: file}
	h := &t.header
	if err := chunked.Decode(file, 0, h); err != nil {
		return nil, err
	}
	for t.mips < len(h.Offsets) && h.Offsets[t.mips] != 0 && h.Sizes[t.mips] != 0 && max(h.Width, h.Height)>>t.mips > 0 {
		t.mips++
	}
	switch {
	case min(h.Width, h.Height) == 0 || max(h.Width, h.Height) > MaxSide:
		return nil, fmt.Errorf("the texture is %d×%d; each side must be from 1 to %d", h.Width, h.Height, MaxSide)
	case h.Encoding < encodingPalette || h.Encoding > encodingPlain:
		return nil, errors.New("the file's encoding is not a palette, DXT or plain pixels; save the texture as one of those")
	case h.Encoding == encodingDXT && !slices.Contains([]uint8{dxt1, dxt3, dxt5}, h.DXT):
		return nil, chunked.Later(fmt.Sprintf("the file's blocks are of kind %d", h.DXT))
	case h.Encoding == encodingPalette && !slices.Contains([]uint8{0, 1, 4, 8}, h.AlphaBits):
		return nil, chunked.Damaged("the file has %d bits of alpha", h.AlphaBits)
	case t.mips == 0 || int64(h.Offsets[0])+int64(h.Sizes[0]) > file.Size():
		return nil, chunked.Damaged("the file ends before the pixels do")
	}
	return t, nil
}

// Mips returns the number of mipmaps, counting the whole image.
func (t *Texture) Mips() int { return t.mips }

// Size returns the width and height of a mipmap.
func (t *Texture) Size(level int) image.Point {
	return image.Pt(max(1, int(t.header.Width>>level)), max(1, int(t.header.Height>>level)))
}

// Mip decodes a mipmap. It panics unless level is from 0 to below [Texture.Mips].
func (t *Texture) Mip(level int) (*image.NRGBA, error) {
	h, size := &t.header, t.Size(level)
	texels := size.X * size.Y
	need := 4 * texels
	switch h.Encoding {
	case encodingPalette:
		need = texels + (texels*int(h.AlphaBits)+7)/8
	case encodingDXT:
		need = (size.X + 3) / 4 * ((size.Y + 3) / 4) * blockBytes(h.DXT)
	}
	data, err := chunked.Bytes(t.file, int64(h.Offsets[:t.mips][level]), min(int64(h.Sizes[level]), int64(need)))
	if err != nil {
		return nil, err
	}
	// Mipmaps that are thinner than a block may be stored short.
	if len(data) < need && (h.Encoding != encodingDXT || min(size.X, size.Y) >= 4) {
		return nil, chunked.Damaged("mipmap %d has %d bytes, not %d", level, len(data), need)
	}
	data = append(data, make([]byte, need-len(data))...)
	pixels := image.NewNRGBA(image.Rectangle{Max: size})
	switch h.Encoding {
	case encodingPalette:
		err = t.lookUp(pixels.Pix, data[:texels], data[texels:])
	case encodingDXT:
		decodeBlocks(pixels, data, h.DXT, h.AlphaBits > 0)
	case encodingPlain:
		for i := 0; i < need; i += 4 {
			*(*[4]uint8)(pixels.Pix[i:]) = [4]uint8{data[i+2], data[i+1], data[i], data[i+3]}
		}
	}
	return pixels, err
}

func (t *Texture) lookUp(pixels, indices, alphas []byte) error {
	palette, err := chunked.Bytes(t.file, paletteOffset, 4*256)
	if err != nil {
		return err
	}
	bits := int(t.header.AlphaBits)
	full := 1<<bits - 1
	for i, index := range indices {
		colour, alpha := palette[4*int(index):], 255
		if bits > 0 {
			alpha = int(alphas[i*bits/8]) >> (i * bits % 8) & full * 255 / full
		}
		*(*[4]uint8)(pixels[4*i:]) = [4]uint8{colour[2], colour[1], colour[0], uint8(alpha)}
	}
	return nil
}
