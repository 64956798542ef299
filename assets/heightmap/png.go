package heightmap

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/overland-engine/overland/assets/internal/imagefile"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/mapframe"
)

// tint is how far apart, out of 65535, a pixel's channels may be while it still counts as grey.
// Paint programs leave a few levels of it when they dither or convert between colour profiles.
const tint = 4 * 257

// grey is a decoded image whose brightness is height. A transparent pixel is no ground.
type grey struct {
	path  string
	image image.RGBA64Image
	// shift takes a 16-bit colour to the stored value.
	shift int
}

func openPNG(path string, keys *manifest.Terrain) (Raster, error) {
	decoded, _, err := imagefile.Read(path)
	if err != nil {
		return nil, err
	}
	raster := &grey{path: path, image: decoded, shift: 8}
	switch decoded.ColorModel() {
	case color.Gray16Model, color.RGBA64Model, color.NRGBA64Model:
		raster.shift = 0
	}
	if at, found := raster.findColour(); found {
		return nil, fmt.Errorf("%s: the pixel at column %d, row %d is not grey; a heightmap must be grey, and a colour image goes in a manifest's [imagery]", path, at.X, at.Y)
	}
	return applySidecars(raster, mapframe.Metadata{}, keys)
}

func (g *grey) findColour() (image.Point, bool) {
	switch g.image.(type) {
	case *image.Gray, *image.Gray16:
		return image.Point{}, false
	}
	width, height := g.Size()
	for y := range height {
		for x := range width {
			if c := g.image.RGBA64At(x, y); max(c.R, c.G, c.B)-min(c.R, c.G, c.B) > tint {
				return image.Pt(x, y), true
			}
		}
	}
	return image.Point{}, false
}

func (g *grey) Name() string              { return g.path }
func (g *grey) Size() (width, height int) { return g.image.Bounds().Dx(), g.image.Bounds().Dy() }
func (g *grey) Facts() Facts              { return Facts{High: float64(uint16(math.MaxUint16) >> g.shift)} }
func (g *grey) Close() error              { return nil }

func (g *grey) ReadRow(values []float32, column, row int) error {
	if common, ok := g.image.(*image.Gray16); ok {
		pixels := common.Pix[common.PixOffset(column, row):]
		for i := range values {
			values[i] = float32(binary.BigEndian.Uint16(pixels[2*i:]))
		}
		return nil
	}
	for i := range values {
		switch c := g.image.RGBA64At(column+i, row); c.A {
		case 0:
			values[i] = noGround()
		case math.MaxUint16:
			values[i] = float32(c.G >> g.shift)
		default:
			values[i] = float32(g.straightGreen(column+i, row) >> g.shift)
		}
	}
	return nil
}

// straightGreen reads a translucent pixel without the loss that multiplying by alpha brings.
func (g *grey) straightGreen(column, row int) uint16 {
	pixel := g.image.At(column, row)
	if straight, ok := pixel.(color.NRGBA); ok {
		return uint16(straight.G) * 257
	}
	return color.NRGBA64Model.Convert(pixel).(color.NRGBA64).G
}
