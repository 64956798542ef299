package blp

import (
	"encoding/binary"
	"image"
)

// The kinds of block, as the header numbers them.
const (
	dxt1 = 0
	dxt3 = 1
	dxt5 = 7
)

func blockBytes(kind uint8) int {
	if kind == dxt1 {
		return 8
	}
	return 16
}

func decodeBlocks(pixels *image.NRGBA, data []byte, kind uint8, hasAlpha bool) {
	size, step := pixels.Rect.Max, blockBytes(kind)
	for top := 0; top < size.Y; top += 4 {
		for left := 0; left < size.X; left, data = left+4, data[step:] {
			texels := colourBlock(data[step-8:], kind == dxt1, hasAlpha)
			switch kind {
			case dxt3:
				explicitAlpha(&texels, binary.LittleEndian.Uint64(data))
			case dxt5:
				interpolatedAlpha(&texels, binary.LittleEndian.Uint64(data))
			}
			for row := range min(4, size.Y-top) {
				copy(pixels.Pix[pixels.PixOffset(left, top+row):], texels[16*row:][:4*min(4, size.X-left)])
			}
		}
	}
}

// block is 4×4 texels of 4 bytes.
type block [64]uint8

func colourBlock(data []byte, mayHaveThree, hasAlpha bool) (texels block) {
	first, second := binary.LittleEndian.Uint16(data), binary.LittleEndian.Uint16(data[2:])
	colours := [4][4]uint8{widen(first), widen(second), {3: 255}, {3: 255}}
	three := mayHaveThree && first <= second
	for c := range 3 {
		if a, b := int(colours[0][c]), int(colours[1][c]); three {
			colours[2][c] = uint8((a + b) / 2)
		} else {
			colours[2][c], colours[3][c] = uint8((2*a+b)/3), uint8((a+2*b)/3)
		}
	}
	if three && hasAlpha {
		colours[3][3] = 0
	}
	selectors := binary.LittleEndian.Uint32(data[4:])
	for i := range 16 {
		*(*[4]uint8)(texels[4*i:]) = colours[selectors>>(2*i)&3]
	}
	return texels
}

// widen repeats the top bits of each RGB565 channel, so that white stays white.
func widen(colour uint16) [4]uint8 {
	r, g, b := uint8(colour>>11), uint8(colour>>5&63), uint8(colour&31)
	return [4]uint8{r<<3 | r>>2, g<<2 | g>>4, b<<3 | b>>2, 255}
}

func explicitAlpha(texels *block, stored uint64) {
	for i := range 16 {
		texels[4*i+3] = uint8(stored>>(4*i)&15) * 17
	}
}

func interpolatedAlpha(texels *block, stored uint64) {
	first, second, steps := int(stored&255), int(stored>>8&255), 7
	if first <= second {
		steps = 5
	}
	alphas := [8]uint8{uint8(first), uint8(second), 7: 255}
	for k := 1; k < steps; k++ {
		alphas[k+1] = uint8(((steps-k)*first + k*second) / steps)
	}
	for i := range 16 {
		texels[4*i+3] = alphas[stored>>(16+3*i)&7]
	}
}
