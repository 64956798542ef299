package imagefile

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
)

// ReadRow fills pixels with sRGB and straight alpha, from a column of a row of an image that was
// decoded from the named format.
func ReadRow(pixels []uint8, source image.RGBA64Image, format string, column, row int) {
	switch source := source.(type) {
	case *image.NRGBA:
		copy(pixels, source.Pix[source.PixOffset(column, row):])
	case *image.RGBA: // The decoders use this form only for opaque images.
		copy(pixels, source.Pix[source.PixOffset(column, row):])
	case *image.YCbCr:
		convertRow(pixels, source, format, column, row)
	case *image.NYCbCrA:
		convertRow(pixels, &source.YCbCr, format, column, row)
		for i, alpha := range source.A[source.AOffset(column, row):][:len(pixels)/4] {
			pixels[4*i+3] = alpha
		}
	case *image.NRGBA64: // Conversion through premultiplied alpha would lose the color of transparent pixels.
		samples := source.Pix[source.PixOffset(column, row):]
		for i := range pixels {
			pixels[i] = samples[2*i]
		}
	case *image.Gray:
		for i, grey := range source.Pix[source.PixOffset(column, row):][:len(pixels)/4] {
			*(*[4]uint8)(pixels[4*i:]) = [4]uint8{grey, grey, grey, math.MaxUint8}
		}
	default:
		for i := range len(pixels) / 4 {
			*(*[4]uint8)(pixels[4*i:]) = straightPixel(source, column+i, row)
		}
	}
}

// SpreadRGB fills pixels with opaque colours from as many of 3 bytes each.
func SpreadRGB(pixels, rgb []uint8) {
	const opaque = 0xff000000_ff000000
	for ; len(pixels) >= 8 && len(rgb) >= 8; pixels, rgb = pixels[8:], rgb[6:] {
		two := binary.LittleEndian.Uint64(rgb)
		binary.LittleEndian.PutUint64(pixels, two&0xffffff|two>>24<<32|opaque)
	}
	for ; len(pixels) >= 4; pixels, rgb = pixels[4:], rgb[3:] {
		*(*[4]uint8)(pixels) = [4]uint8{rgb[0], rgb[1], rgb[2], math.MaxUint8}
	}
}

// lumaChroma holds the weights of ITU-R BT.601, in 65,536ths.
type lumaChroma struct {
	black, luma, redInRed, blueInGreen, redInGreen, blueInBlue int32
}

func weightsOf(format string) lumaChroma {
	// In lossy WebP black is 16 and white is 235. Package image would take it for JPEG's full range
	// and lose contrast.
	if format == "webp" {
		return lumaChroma{16, 76309, 104597, 25675, 53279, 132201}
	}
	return lumaChroma{0, 65536, 91881, 22554, 46802, 116130}
}

func convertRow(pixels []uint8, source *image.YCbCr, format string, column, row int) {
	w, shift := weightsOf(format), 0
	switch source.SubsampleRatio {
	case image.YCbCrSubsampleRatio422, image.YCbCrSubsampleRatio420:
		shift = 1
	case image.YCbCrSubsampleRatio411, image.YCbCrSubsampleRatio410:
		shift = 2
	}
	first := source.COffset(0, row)
	blues, reds := source.Cb[first:], source.Cr[first:]
	for i, y := range source.Y[source.YOffset(column, row):][:len(pixels)/4] {
		at := (column + i) >> (shift & 3)
		luma, blue, red := w.luma*(int32(y)-w.black)+1<<15, int32(blues[at])-128, int32(reds[at])-128
		r, g, b := luma+w.redInRed*red, luma-w.blueInGreen*blue-w.redInGreen*red, luma+w.blueInBlue*blue
		const full = 1<<24 - 1
		if uint32(r|g|b) > full { // seldom, in a photograph
			r, g, b = min(max(r, 0), full), min(max(g, 0), full), min(max(b, 0), full)
		}
		binary.LittleEndian.PutUint32(pixels[4*i:], uint32(r>>16|g>>16<<8|b>>16<<16)|0xff<<24)
	}
}

func straightPixel(source image.RGBA64Image, column, row int) [4]uint8 {
	if c := source.RGBA64At(column, row); c.A == math.MaxUint16 {
		return [4]uint8{uint8(c.R >> 8), uint8(c.G >> 8), uint8(c.B >> 8), math.MaxUint8}
	}
	c := color.NRGBAModel.Convert(source.At(column, row)).(color.NRGBA)
	return [4]uint8{c.R, c.G, c.B, c.A}
}
