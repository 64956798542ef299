package picture

import (
	"image"

	"github.com/overland-engine/overland/assets/internal/imagefile"
	"github.com/overland-engine/overland/assets/mapframe"
)

// decoded is an image that is held in memory in the form that its decoder gave.
type decoded struct {
	image  image.RGBA64Image
	format string
}

func openDecoded(path string) (Raster, error) {
	whole, format, err := imagefile.Read(path)
	if err != nil {
		return nil, err
	}
	return &decoded{whole, format}, nil
}

func (d *decoded) Size() (width, height int) { return d.image.Bounds().Dx(), d.image.Bounds().Dy() }
func (d *decoded) Frame() *mapframe.Frame    { return nil }
func (d *decoded) Close() error              { return nil }

func (d *decoded) ReadRow(pixels []uint8, column, row int) error {
	imagefile.ReadRow(pixels, d.image, d.format, column, row)
	return nil
}
