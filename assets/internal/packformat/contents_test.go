package packformat

import (
	"testing"

	"github.com/overland-engine/overland/assets"
)

// FuzzContents compresses its input, so that changes reach the parsers and not only zstd.
func FuzzContents(f *testing.F) {
	encoder, _ := NewEncoder()
	decoder, _ := NewDecoder()
	cell, _ := encoder.Cell(&assets.Cell{Models: []assets.ModelRef{{Path: "a.glb"}}, Placements: make([]assets.Placement, 2),
		Properties: assets.Properties{Names: []string{"owner"}, Text: "Jo", Ends: []uint32{0, 2}}})
	body, _ := encoder.Model([]assets.Level{{Parts: []assets.Part{{Vertices: make([]assets.Vertex, 3), Indices: []uint32{0, 1, 2}}}}}, nil)
	_, levels, _ := SplitModel(body)
	texture := encoder.Texture(assets.Texture{Width: 2, Height: 1, Mips: [][]uint8{make([]uint8, 8)}})
	for _, data := range [][]byte{cell, levels, texture, encoder.Heights(new(assets.HeightTile)), encoder.Image(new(assets.ImageTile))} {
		if err := decoder.decompress(data, MaxCellBytes, func(c *cursor) { f.Add(append([]byte(nil), c.take(len(c.rest))...)) }); err != nil {
			f.Fatal(err)
		}
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		data := encoder.compress(raw)
		if tile, err := decoder.Heights(data); err == nil && tile.Validate() != nil {
			t.Error("an unfit height tile was let through")
		}
		if _, err := decoder.Image(data); (err == nil) != (len(raw) == assets.ImageTileBytes) {
			t.Errorf("%d bytes as an image tile gave %v", len(raw), err)
		}
		if cell, err := decoder.Cell(data); err == nil && cell.Validate() != nil {
			t.Error("an unfit cell was let through")
		}
		if model, err := decoder.Model(data, nil); err == nil && model.Validate() != nil {
			t.Error("an unfit model was let through")
		}
		if texture, err := decoder.Texture(data); err == nil && len(texture.Mips) != texture.MipCount() {
			t.Error("a texture lacks mipmaps")
		}
		if textures, rest, err := SplitModel(raw); err == nil && len(textures)*len(Hash{})+len(rest) >= len(raw) {
			t.Error("a model's parts are longer than its body")
		}
	})
}
