package gltf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"slices"

	schema "github.com/qmuntal/gltf"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/filetype"
	"github.com/overland-engine/overland/assets/internal/imagefile"
)

// imageTextures has the numbers of the model's textures that were made from one image, or 0.
type imageTextures struct {
	withAlpha, withoutAlpha int
	err                     error
}

// findImages returns the indices of a texture's supported images, in order of preference.
func (d *document) findImages(textureIndex int) (images []int) {
	texture, err := getElement(d.Textures, textureIndex, "textures")
	if err != nil {
		return nil
	}
	var webp struct{ Source *int }
	_, _ = decodeExtension(texture.Extensions, webpExtension, &webp) // An invalid extension has no source.
	for _, source := range []*int{webp.Source, texture.Source} {
		if source != nil {
			images = append(images, *source)
		}
	}
	return images
}

func (d *document) haveSameImages(first, second *schema.TextureInfo) bool {
	return slices.Equal(d.findImages(first.Index), d.findImages(second.Index))
}

// findBaseColorImages returns the set of images that any material's base color may use.
func (d *document) findBaseColorImages() map[int]bool {
	isUsed := map[int]bool{}
	for _, declared := range d.Materials {
		if declared == nil {
			continue
		}
		if color, _ := d.selectBaseColor(declared); color.texture != nil { // readMaterial reports the error.
			for _, imageIndex := range d.findImages(color.texture.Index) {
				isUsed[imageIndex] = true
			}
		}
	}
	return isUsed
}

// readTexture returns the number of the model's texture for textures[index]. If none of its images is
// readable, readTexture adds a warning and returns 0, or an error for a required Basis texture.
func (b *builder) readTexture(index int, usesAlpha bool) (int, error) {
	var firstErr error
	for _, imageIndex := range b.doc.findImages(index) {
		number, err := b.readImage(imageIndex, usesAlpha)
		if err == nil {
			return number, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	if firstErr == nil {
		texture, err := getElement(b.doc.Textures, index, "textures")
		switch {
		case err != nil:
			firstErr = fmt.Errorf("%d was discarded: %w", index, err)
		case texture.Extensions[basisExtension] == nil:
			firstErr = fmt.Errorf("%d was discarded: textures[%[1]d] has no PNG, JPEG or WebP source (extensions: %.80q)", index, slices.Sorted(maps.Keys(texture.Extensions)))
		case slices.Contains(b.doc.ExtensionsRequired, basisExtension):
			return 0, b.doc.makeBasisError()
		default:
			firstErr = fmt.Errorf("%d was discarded: %w", index, b.doc.makeBasisError())
		}
	}
	b.warnings.add(fmt.Sprintf("texture %v", firstErr))
	return 0, nil
}

// readImage returns the number of the model's texture for images[index]. Errors start with the image's
// name. An opaque material shows the color of transparent texels, so it gets a copy without alpha.
func (b *builder) readImage(index int, usesAlpha bool) (int, error) {
	declared, err := getElement(b.doc.Images, index, "images")
	if err != nil {
		return 0, fmt.Errorf("%d was discarded: %w", index, err)
	}
	textures := b.images[index]
	if textures == nil {
		textures = &imageTextures{}
		b.images[index] = textures
	}
	number := &textures.withoutAlpha
	if usesAlpha {
		number = &textures.withAlpha
	}
	if *number != 0 || textures.err != nil {
		return *number, textures.err
	}
	name := reference{uri: declared.URI}.name(index)
	texture, err := b.decodeImage(declared)
	if err != nil {
		textures.err = fmt.Errorf("%s was discarded: %w", name, err)
		return 0, textures.err
	}
	*number = len(b.model.Textures) + 1
	pixels, isOpaque := texture.Mips[0], true
	for i := 3; i < len(pixels); i += 4 {
		isOpaque = isOpaque && pixels[i] == math.MaxUint8
		if !usesAlpha {
			pixels[i] = math.MaxUint8
		}
	}
	if isOpaque {
		textures.withAlpha, textures.withoutAlpha = *number, *number
	}
	if max(texture.Width, texture.Height) > assets.MaxTextureSide {
		texture = texture.Downsample(min(texture.Width, assets.MaxTextureSide), min(texture.Height, assets.MaxTextureSide))
		b.warnings.add(fmt.Sprintf("detail was discarded from textures wider or higher than %d texels, which were reduced to that size", assets.MaxTextureSide))
	}
	b.model.Textures = append(b.model.Textures, texture)
	return *number, nil
}

// decodeImage returns an image at its full size, which may exceed [assets.MaxTextureSide].
func (b *builder) decodeImage(declared *schema.Image) (assets.Texture, error) {
	data, err := []byte(nil), errors.New("the image has neither a uri nor a bufferView")
	if declared.BufferView != nil {
		data, _, err = b.doc.readBufferView(*declared.BufferView)
	} else if declared.URI != "" {
		data, err = b.doc.content(reference{declared.URI, imageClimb})
	}
	if err != nil {
		return assets.Texture{}, err
	}
	maxPixels := int64(min(MaxImagePixels, 4*MaxImagePixels-b.imagePixelCount))
	// The declared size is charged even if decoding then fails, which bounds the work on corrupt images.
	if config, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil && int64(config.Width)*int64(config.Height) <= maxPixels {
		b.imagePixelCount += config.Width * config.Height
	}
	decoded, format, err := imagefile.Decode(bytes.NewReader(data), maxPixels)
	if err != nil {
		if description := filetype.Describe(declared.URI, data); description != "" {
			err = fmt.Errorf("cannot decode %s: %w", description, err)
		}
		return assets.Texture{}, err
	}
	width, height := decoded.Bounds().Dx(), decoded.Bounds().Dy()
	pixels := make([]uint8, 4*width*height)
	for row := range height {
		imagefile.ReadRow(pixels[4*width*row:][:4*width], decoded, format, 0, row)
	}
	return assets.Texture{Width: width, Height: height, Mips: [][]uint8{pixels}}, nil
}
