package pngrows

import (
	"fmt"
	"image"
	"io"
)

// Decode returns a whole image of at most so many pixels, in less time than package image/png takes.
func Decode(file io.Reader, maxPixels int) (*image.NRGBA, error) {
	d, err := newDecoder(file)
	if err != nil {
		return nil, err
	}
	if d.width > maxPixels/d.height {
		return nil, fmt.Errorf("the image is %d×%d, which is more than %d pixels", d.width, d.height, maxPixels)
	}
	decoded := image.NewNRGBA(image.Rect(0, 0, d.width, d.height))
	row, above := make([]byte, d.rowBytes()), make([]byte, d.rowBytes())
	for y := range d.height {
		if err := d.inflate(row, y == d.height-1); err != nil {
			return nil, err
		}
		d.unfilter(row, above)
		d.convert(decoded.Pix[y*decoded.Stride:][:decoded.Stride], row[1:], 0)
		row, above = above, row
	}
	return decoded, nil
}
