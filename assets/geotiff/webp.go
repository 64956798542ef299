package geotiff

import (
	"bufio"
	"image"
	"io"

	"golang.org/x/image/webp"

	"github.com/overland-engine/overland/assets/internal/imagefile"
)

// decodeWebP decodes a block, which is a complete WebP file. An opaque block of an RGBA image may omit alpha.
func (l *layout) decodeWebP(data []byte, stored *io.SectionReader) error {
	rowCount := len(data) / l.blockRowBytes()
	config, err := webp.DecodeConfig(io.NewSectionReader(stored, 0, stored.Size()))
	if err != nil {
		return err
	}
	if config.Width != l.blockWidth || config.Height < rowCount || config.Height > l.blockHeight {
		return errBlockShape
	}
	decoded, err := webp.Decode(bufio.NewReader(stored))
	if err != nil {
		return err
	}
	source, ok := decoded.(image.RGBA64Image)
	if !ok || source.Bounds() != image.Rect(0, 0, config.Width, config.Height) {
		return errBlockShape
	}
	bandCount := l.blockBands()
	pixels := make([]uint8, 4*l.blockWidth)
	for row := range rowCount {
		imagefile.ReadRow(pixels, source, "webp", 0, row)
		for column := range l.blockWidth {
			data = data[copy(data, pixels[4*column:][:bandCount]):]
		}
	}
	return nil
}
