package render

import (
	"fmt"
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/systems"
)

// Device holds the tile atlas and the models' textures on the GPU. It implements [systems.Device].
// The zero value is ready to use.
type Device struct {
	pages    []*ebiten.Image
	layers   []layer
	textures map[uint64]*texture
}

// layer is a slot in a page. Its sub-image is kept, because making one allocates.
type layer struct {
	page int
	slot *ebiten.Image
}

// texture has its mipmaps side by side. A level starts at column 2 × (width - the level's width).
type texture struct {
	image               *ebiten.Image
	width, height, mips int
}

// AddPage implements [systems.Device].
func (d *Device) AddPage(size systems.Page) error {
	page, err := newImage(image.Rect(0, 0, size.Width, size.Height))
	if err != nil {
		return err
	}
	d.pages = append(d.pages, page)
	const side = assets.ImageSide
	for y := 0; y+side <= size.Height; y += side {
		for x := 0; x+side <= size.Width; x += side {
			d.layers = append(d.layers, layer{len(d.pages) - 1, subImage(page, image.Rect(x, y, x+side, y+side))})
		}
	}
	return nil
}

// RemovePages implements [systems.Device].
func (d *Device) RemovePages() {
	for _, page := range d.pages {
		page.Deallocate()
	}
	d.pages, d.layers = nil, nil
}

// WriteTile implements [systems.Device].
func (d *Device) WriteTile(layer int, tile *assets.ImageTile) error {
	if layer < 0 || layer >= len(d.layers) {
		return fmt.Errorf("the atlas has no layer %d", layer)
	}
	d.layers[layer].slot.WritePixels(tile.Pixels[:])
	return nil
}

// AddTexture implements [systems.Device].
func (d *Device) AddTexture(id uint64, source *assets.Texture) error {
	uploaded, err := upload(source)
	if err != nil {
		return err
	}
	if d.textures == nil {
		d.textures = map[uint64]*texture{}
	}
	d.textures[id] = uploaded
	return nil
}

// RemoveTexture implements [systems.Device].
func (d *Device) RemoveTexture(id uint64) {
	if t := d.textures[id]; t != nil {
		t.free()
		delete(d.textures, id)
	}
}

func upload(source *assets.Texture) (*texture, error) {
	sheet, err := newImage(image.Rect(0, 0, 2*source.Width, source.Height))
	if err != nil {
		return nil, err
	}
	for level, pixels := range source.Mips {
		width, height := source.Width>>level, source.Height>>level
		x := 2 * (source.Width - width)
		subImage(sheet, image.Rect(x, 0, x+width, height)).WritePixels(pixels)
	}
	return &texture{sheet, source.Width, source.Height, len(source.Mips)}, nil
}

func (t *texture) free() {
	t.image.Deallocate()
	t.image = nil
}

// newImage makes an image that Ebitengine neither moves nor packs with others, so that its memory
// is known and goes when it is deallocated.
func newImage(bounds image.Rectangle) (*ebiten.Image, error) {
	if most := ebiten.MaxImageSize(); most > 0 && max(bounds.Dx(), bounds.Dy()) > most {
		return nil, fmt.Errorf("the GPU's images are at most %d pixels a side, not %d×%d", most, bounds.Dx(), bounds.Dy())
	}
	return ebiten.NewImageWithOptions(bounds, &ebiten.NewImageOptions{Unmanaged: true}), nil
}

func subImage(of *ebiten.Image, bounds image.Rectangle) *ebiten.Image {
	part, _ := of.SubImage(bounds).(*ebiten.Image)
	return part
}
