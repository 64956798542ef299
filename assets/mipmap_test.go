package assets_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/overland-engine/overland/assets"
)

func makeCutOutModel(width, height int, getAlpha func(x, y int) uint8) *assets.Model {
	var pixels []uint8
	for index := range width * height {
		pixels = append(pixels, 0, 200, 0, getAlpha(index%width, index/width))
	}
	return &assets.Model{
		Levels:   []assets.Level{{Parts: []assets.Part{{Material: assets.Material{Texture: 1, AlphaCutoff: 0.5}}}}},
		Textures: []assets.Texture{{Width: width, Height: height, Mips: [][]uint8{pixels}}},
	}
}

// measureCoverage returns the fraction of texels whose alpha is at least cutoff.
func measureCoverage(pixels []uint8, cutoff uint8) float64 {
	coveredCount := 0
	for texel := range slices.Chunk(pixels, 4) {
		if texel[3] >= cutoff {
			coveredCount++
		}
	}
	return float64(4*coveredCount) / float64(len(pixels))
}

func TestCutOutMipmapsPreserveCoverageAtEveryCutoff(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	toAlpha := map[bool]uint8{true: 255}
	for name, getAlpha := range map[string]func(x, y int) uint8{
		"sparse noise": func(int, int) uint8 { return toAlpha[random.Float64() < 0.3] },
		"dense noise":  func(int, int) uint8 { return toAlpha[random.Float64() < 0.7] },
		"soft noise":   func(int, int) uint8 { return uint8(random.Uint32()) },
		"stripes":      func(x, _ int) uint8 { return toAlpha[x%4 == 0] },
		"grid":         func(x, y int) uint8 { return toAlpha[x%16 == 0 || y%16 == 0] },
	} {
		for _, size := range [][2]int{{256, 256}, {300, 171}} {
			model := makeCutOutModel(size[0], size[1], getAlpha)
			texture := model.MakeMipmappedTexture(0)
			if len(model.Textures[0].Mips) != 1 || len(texture.Mips) != texture.MipCount() {
				t.Fatalf("the model has %d levels and the result %d", len(model.Textures[0].Mips), len(texture.Mips))
			}
			levels := append(slices.Clone(texture.Mips[:len(texture.Mips)-3]), texture.Downsample(200, 100).Mips[0])
			for level, pixels := range levels {
				for _, cutoff := range []uint8{25, 128, 230} {
					actual, expected := measureCoverage(pixels, cutoff), measureCoverage(levels[0], cutoff)
					if math.Abs(actual-expected) > 0.02 {
						t.Errorf("%s %v, level %d, cutoff %d: coverage = %.3f, expected %.3f", name, size, level, cutoff, actual, expected)
					}
				}
			}
		}
	}
}

func TestAtlasRegionsKeepTheirOwnCoverage(t *testing.T) {
	texture := makeCutOutModel(128, 128, func(x, y int) uint8 {
		if x%8 < 1+2*(y/64) {
			return 255
		}
		return 0
	}).MakeMipmappedTexture(0)
	pixels := texture.Mips[3]
	if upper, lower := measureCoverage(pixels[:len(pixels)/2], 128), measureCoverage(pixels[len(pixels)/2:], 128); upper != 1.0/8 || lower != 3.0/8 {
		t.Errorf("coverage = %g and %g, expected 1/8 and 3/8", upper, lower)
	}
}

func TestMipmapOfAnOddSizeWeightsTexelsByArea(t *testing.T) {
	var row []uint8
	for _, gray := range []uint8{0, 50, 100, 150, 200} {
		row = append(row, gray, gray, gray, 255)
	}
	texture := assets.Texture{Width: 5, Height: 3, Mips: [][]uint8{slices.Repeat(row, 3)}}
	texture.MakeMips()
	// (0 + 50 + 100/2) / 2.5 and (100/2 + 150 + 200) / 2.5
	if expected := []uint8{40, 40, 40, 255, 160, 160, 160, 255}; !slices.Equal(texture.Mips[1], expected) {
		t.Errorf("level 1 = %v, expected %v", texture.Mips[1], expected)
	}
}

func TestTextureBytesIncludeThePaddingToAPowerOfTwo(t *testing.T) {
	if actual := (&assets.Texture{Width: 300, Height: 3}).Bytes(); actual != 4*1024*16 {
		t.Errorf("Bytes() = %d, expected %d", actual, 4*1024*16)
	}
}
