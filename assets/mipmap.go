package assets

import (
	"image"
	"slices"
)

// IsTextureCutOut reports whether a material with a positive AlphaCutoff uses Textures[index].
func (m *Model) IsTextureCutOut(index int) bool {
	return slices.ContainsFunc(m.Levels, func(level Level) bool {
		return slices.ContainsFunc(level.Parts, func(part Part) bool {
			return part.Material.Texture == index+1 && part.Material.AlphaCutoff > 0
		})
	})
}

// MakeMipmappedTexture returns Textures[index] with a full mip chain, and does not modify the model. If
// the texture is a cut-out, each added level has the alpha coverage of the previous level at every
// cutoff, so foliage neither thins nor thickens with distance.
func (m *Model) MakeMipmappedTexture(index int) Texture {
	texture := m.Textures[index]
	suppliedCount := len(texture.Mips)
	texture.Mips = slices.Clip(texture.Mips)
	texture.MakeMips()
	if m.IsTextureCutOut(index) {
		for level := suppliedCount; level < len(texture.Mips); level++ {
			texture.getLevel(level).matchAlphaHistogram(texture.getLevel(level - 1))
		}
	}
	return texture
}

// mipLevel is an image with 4 bytes per texel and straight alpha.
type mipLevel struct {
	pixels        []uint8
	width, height int
}

// boxTap is a source row or column, and the length of its overlap with a destination texel.
type boxTap struct {
	index  int
	weight uint64
}

// makeBoxTaps returns the taps of each of size destination texels. Each texel's weights sum to sourceSize.
func makeBoxTaps(sourceSize, size int) [][]boxTap {
	taps := make([][]boxTap, size)
	for texel := range taps {
		start, end := texel*sourceSize, (texel+1)*sourceSize
		for index := start / size; index*size < end; index++ {
			taps[texel] = append(taps[texel], boxTap{index, uint64(min(end, (index+1)*size) - max(start, index*size))})
		}
	}
	return taps
}

// downsample applies a box filter. Colors are weighted by alpha, so that the color of transparent texels
// does not darken the edge of a cut-out.
func (l mipLevel) downsample(width, height int) mipLevel {
	pixels := make([]uint8, 0, 4*width*height)
	columnTaps, area := makeBoxTaps(l.width, width), uint64(l.width)*uint64(l.height)
	for _, rows := range makeBoxTaps(l.height, height) {
		for _, columns := range columnTaps {
			var red, green, blue, total uint64
			for _, row := range rows {
				for _, column := range columns {
					texel := (*[4]uint8)(l.pixels[4*(row.index*l.width+column.index):])
					weight := row.weight * column.weight * (uint64(texel[3]) + 1)
					red += weight * uint64(texel[0])
					green += weight * uint64(texel[1])
					blue += weight * uint64(texel[2])
					total += weight
				}
			}
			pixels = append(pixels, uint8((red+total/2)/total), uint8((green+total/2)/total), uint8((blue+total/2)/total), uint8((total-area/2)/area))
		}
	}
	return mipLevel{pixels, width, height}
}

// matchAlphaHistogram replaces each alpha of l, which was downsampled from source, with the alpha of the
// same rank in source. Ranking within blocks keeps the coverage of each region of an atlas separate.
func (l mipLevel) matchAlphaHistogram(source mipLevel) {
	const blockSize = 8
	var sourceKeys, keys []uint64
	for y := 0; y < l.height; y += blockSize {
		for x := 0; x < l.width; x += blockSize {
			block := image.Rect(x, y, min(x+blockSize, l.width), min(y+blockSize, l.height))
			sourceBlock := image.Rect(x*source.width/l.width, y*source.height/l.height, block.Max.X*source.width/l.width, block.Max.Y*source.height/l.height)
			if source.hasUniformAlpha(sourceBlock) {
				continue
			}
			sourceKeys = source.sortByAlpha(sourceKeys[:0], sourceBlock)
			keys = l.sortByAlpha(keys[:0], block)
			for rank, key := range keys {
				sourceRank := (2*rank + 1) * len(sourceKeys) / (2 * len(keys))
				l.pixels[uint32(key)] = source.pixels[uint32(sourceKeys[sourceRank])]
			}
		}
	}
}

func (l mipLevel) hasUniformAlpha(block image.Rectangle) bool {
	first := l.pixels[4*(block.Min.Y*l.width+block.Min.X)+3]
	for y := block.Min.Y; y < block.Max.Y; y++ {
		for x := block.Min.X; x < block.Max.X; x++ {
			if l.pixels[4*(y*l.width+x)+3] != first {
				return false
			}
		}
	}
	return true
}

// sortByAlpha appends a key for each texel of block to keys, and sorts them. A key's low 32 bits are the
// offset of the texel's alpha. The R2 low-discrepancy sequence breaks ties, which turns a uniform average
// into an even dither.
func (l mipLevel) sortByAlpha(keys []uint64, block image.Rectangle) []uint64 {
	for y := block.Min.Y; y < block.Max.Y; y++ {
		for x := block.Min.X; x < block.Max.X; x++ {
			offset, dither := 4*(y*l.width+x)+3, uint16(x*49472+y*37345)
			keys = append(keys, uint64(l.pixels[offset])<<48|uint64(dither)<<32|uint64(offset))
		}
	}
	slices.Sort(keys)
	return keys
}
