package geotiff

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"io"
)

const (
	startOfImage = "\xff\xd8"
	endOfImage   = "\xff\xd9"
	// adobeMarker lacks its last byte, which says whether three components are luma and chroma.
	adobeMarker = "\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00"
)

var errBlockShape = errors.New("the size or band count of the compressed image differs from the TIFF tags")

// jpegStream makes a whole JPEG of a block, whose tables and colour space a TIFF keeps in its tags.
func (l *layout) jpegStream(stored *io.SectionReader) io.Reader {
	head := append([]byte(startOfImage+adobeMarker), 0)
	if l.photometric == lumaChroma {
		head[len(head)-1] = 1
	}
	head = append(head, bytes.TrimSuffix(bytes.TrimPrefix(l.jpegTables, []byte(startOfImage)), []byte(endOfImage))...)
	return io.MultiReader(bytes.NewReader(head), io.NewSectionReader(stored, int64(len(startOfImage)), stored.Size()))
}

func (l *layout) decodeJPEG(data []byte, stored *io.SectionReader) error {
	bands, rows := l.blockBands(), len(data)/l.blockRowBytes()
	config, err := jpeg.DecodeConfig(l.jpegStream(stored))
	if err != nil {
		return err
	}
	if config.Width != l.blockWidth || config.Height < rows || config.Height > l.blockHeight {
		return errBlockShape
	}
	decoded, err := jpeg.Decode(l.jpegStream(stored))
	if err != nil {
		return err
	}
	pixel, components := componentsOf(decoded, l.photometric == lumaChroma)
	if components != bands {
		return errBlockShape
	}
	for y := range rows {
		for x := range l.blockWidth {
			samples := pixel(x, y)
			data = data[copy(data, samples[:bands]):]
		}
	}
	return nil
}

func componentsOf(decoded image.Image, toRGB bool) (pixel func(x, y int) [4]uint8, count int) {
	switch source := decoded.(type) {
	case *image.Gray:
		return func(x, y int) [4]uint8 { return [4]uint8{source.GrayAt(x, y).Y} }, 1
	case *image.RGBA:
		return func(x, y int) [4]uint8 { return [4]uint8(source.Pix[source.PixOffset(x, y):]) }, 3
	case *image.YCbCr:
		return func(x, y int) [4]uint8 {
			c := source.YCbCrAt(x, y)
			if !toRGB {
				return [4]uint8{c.Y, c.Cb, c.Cr}
			}
			r, g, b := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
			return [4]uint8{r, g, b}
		}, 3
	case *image.CMYK: // The decoder takes any four components for inks, and inverts them.
		return func(x, y int) [4]uint8 {
			c := source.CMYKAt(x, y)
			return [4]uint8{^c.C, ^c.M, ^c.Y, ^c.K}
		}, 4
	}
	return nil, 0
}
