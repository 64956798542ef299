package packformat

import (
	"encoding/binary"
	"slices"

	"github.com/overland-engine/overland/assets"
)

// Image encodes an image tile without loss.
func (e *Encoder) Image(tile *assets.ImageTile) []byte {
	planes := e.scratch.take(len(tile.Pixels))
	defer e.scratch.giveBack(planes)
	return e.compress(filter(*planes, tile.Pixels[:], assets.ImageSide)...)
}

// Image decodes an image tile.
func (d *Decoder) Image(data []byte) (*assets.ImageTile, error) {
	tile := new(assets.ImageTile)
	err := d.decompress(data, assets.ImageTileBytes, func(c *cursor) {
		unfilter(tile.Pixels[:], c.take(assets.ImageTileBytes), assets.ImageSide)
	})
	if err != nil {
		return nil, err
	}
	return tile, nil
}

// Texture encodes a valid texture without loss, with all of its mipmaps.
func (e *Encoder) Texture(texture assets.Texture) []byte {
	texture.Mips = slices.Clone(texture.Mips)
	texture.MakeMips()
	streams := [][]byte{appendCount(appendCount(nil, texture.Width), texture.Height)}
	for level, pixels := range texture.Mips {
		streams = append(streams, filter(make([]byte, len(pixels)), pixels, texture.Width>>level)...)
	}
	return e.compress(streams...)
}

// Texture decodes a texture. The model that uses it validates it.
func (d *Decoder) Texture(data []byte) (assets.Texture, error) {
	const limit = 6 * assets.MaxTextureSide * assets.MaxTextureSide
	var texture assets.Texture
	err := d.decompress(data, limit, func(c *cursor) {
		texture.Width, texture.Height = c.upTo(assets.MaxTextureSide), c.upTo(assets.MaxTextureSide)
		for level := range texture.MipCount() {
			size := 4 * (texture.Width >> level) * (texture.Height >> level)
			if size > len(c.rest) {
				c.fail()
				return
			}
			pixels := make([]uint8, size)
			unfilter(pixels, c.take(size), texture.Width>>level)
			texture.Mips = append(texture.Mips, pixels)
		}
	})
	return texture, err
}

// filter divides into among four planes of small numbers: each pixel less the one to its west, or to its north
// at the start of a row, and then red and blue less green.
func filter(into []byte, pixels []uint8, width int) [][]byte {
	count := len(pixels) / 4
	planes := slices.Collect(slices.Chunk(into, count))
	var north uint32
	for start := 0; start < count; start += width {
		row := pixels[4*start:][:4*width]
		reds, greens, blues, alphas := planes[0][start:][:width], planes[1][start:][:width], planes[2][start:][:width], planes[3][start:][:width]
		last := north
		for x := range reds {
			// As one word the last pixel stays in a register; an array would go through memory.
			pixel := binary.LittleEndian.Uint32(row[4*x : 4*x+4 : 4*x+4])
			green := pixel>>8 - last>>8
			reds[x], greens[x], blues[x], alphas[x] = byte(pixel-last-green), byte(green), byte(pixel>>16-last>>16-green), byte(pixel>>24-last>>24)
			last = pixel
		}
		north = binary.LittleEndian.Uint32(row)
	}
	return planes
}

// unfilter undoes [filter], whose planes lie end to end.
func unfilter(pixels []uint8, planes []byte, width int) {
	count := len(pixels) / 4
	var north [4]uint8
	for start := 0; start < count; start += width {
		row := pixels[4*start:][:4*width]
		reds, greens, blues, alphas := planes[start:][:width], planes[count+start:][:width], planes[2*count+start:][:width], planes[3*count+start:][:width]
		r, g, b, a := north[0], north[1], north[2], north[3]
		for x, green := range greens {
			r, g, b, a = r+reds[x]+green, g+green, b+blues[x]+green, a+alphas[x]
			pixel := row[4*x : 4*x+4 : 4*x+4]
			pixel[0], pixel[1], pixel[2], pixel[3] = r, g, b, a
		}
		north = [4]uint8(row)
	}
}
