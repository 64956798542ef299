package loader

import (
	"testing"

	"github.com/overland-engine/overland/assets"
)

func TestOnlyCutOutsShareACutOutsTextureID(t *testing.T) {
	getID := func(alphaCutoff float32) TextureID {
		return describeTexture(&assets.Model{
			Levels:   []assets.Level{{Parts: []assets.Part{{Material: assets.Material{Texture: 1, AlphaCutoff: alphaCutoff}}}}},
			Textures: []assets.Texture{{Width: 1, Height: 1, Mips: [][]uint8{{1, 2, 3, 4}}}},
		}, 0).ID
	}
	if opaque, low, high := getID(0), getID(0.25), getID(0.75); opaque == low || low != high {
		t.Errorf("IDs at cutoffs 0, 0.25 and 0.75 = %x, %x and %x, expected only the last two to be equal", opaque, low, high)
	}
}
