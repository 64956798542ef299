package adt_test

import (
	"bytes"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets/wow/internal/adt"
	"github.com/overland-engine/overland/assets/wow/internal/chunked"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

// pattern has runs and noise, in values that four bits can hold.
var pattern = wowtest.Alpha(func(x, y int) uint8 { return uint8((max(x, 30)*7 + y*3) % 16 * 17) })

// tileWith has something in its chunk of column 1, row 0.
func tileWith(chunk wowtest.Chunk) wowtest.Tile {
	return wowtest.Tile{Textures: []string{"a.blp", "b.blp"}, Chunk: func(column, row int) wowtest.Chunk {
		if column == 1 && row == 0 {
			return chunk
		}
		return wowtest.Chunk{}
	}}
}

func readChunk(t *testing.T, chunk wowtest.Chunk, bigAlpha bool) *adt.Chunk {
	t.Helper()
	tile, err := adt.ReadTile(chunked.Section(tileWith(chunk).Bytes()), &adt.Map{BigAlpha: bigAlpha}, func(at image.Point) bool { return at == image.Pt(1, 0) })
	if err != nil {
		t.Fatal(err)
	}
	if tile.Chunks[0] != nil {
		t.Error("a chunk that was not wanted was read")
	}
	return tile.Chunks[1]
}

func TestDecodesEachAlphaEncoding(t *testing.T) {
	overshooting := wowtest.Layer{Texture: 1, Flags: 0x300, Alpha: bytes.Repeat([]byte{0xFF, 9}, 33)}
	for name, c := range map[string]struct {
		layer    wowtest.Layer
		flags    int
		bigAlpha bool
		want     wowtest.Alpha
	}{
		"4 bits":              {pattern.Nibbles(1), wowtest.EdgesComplete, false, pattern},
		"4 bits, short edges": {pattern.Nibbles(1), 0, false, func(x, y int) uint8 { return pattern(min(x, 62), min(y, 62)) }},
		"8 bits":              {pattern.Plain(1), 0, true, pattern},
		"runs":                {pattern.Runs(1), 0, true, pattern},
		"a run too long":      {overshooting, 0, true, func(int, int) uint8 { return 9 }},
	} {
		chunk := readChunk(t, wowtest.Chunk{Flags: c.flags, Layers: []wowtest.Layer{{}, c.layer, c.layer}}, c.bigAlpha)
		for _, layer := range chunk.Layers[1:] {
			var got adt.AlphaMap
			if layer.Alpha(&got); !bytes.Equal(got[:], c.want.Plain(0).Alpha) || layer.Texture != 1 || chunk.Weighted != c.bigAlpha {
				t.Errorf("%s: texture %d, and the first row is %v", name, layer.Texture, got[:64])
			}
		}
	}
}

func TestReadsBothFormsOfLiquid(t *testing.T) {
	chunk := readChunk(t, wowtest.Chunk{Liquids: []wowtest.Liquid{
		{Type: 2, Format: 2, Level: -3, Cells: image.Rect(0, 0, 8, 8)},
		{Type: 7, Level: 1, Cells: image.Rect(5, 2, 7, 3), Mask: []byte{0b10}, Heights: []float32{math.MaxFloat32, 2, 3, 4, 5, 6}},
	}}, false)
	sea, lava := &chunk.Liquids[0], &chunk.Liquids[1]
	if sea.Kind != adt.Ocean || !sea.Covers(7, 7) || sea.Corner(8, 8) != -3 {
		t.Errorf("the sea is %+v", sea)
	}
	if lava.Kind != adt.Magma || lava.Covers(5, 2) || !lava.Covers(6, 2) || lava.Corner(7, 2) != 3 || lava.Corner(6, 3) != 5 || lava.Corner(5, 2) != 1 {
		t.Errorf("the lava is %+v", lava)
	}
	const riverAndSlime = 0x24
	surfaces := wowtest.Bytes(wowtest.OldLiquid(7, func(column, _ int) bool { return column == 3 }), wowtest.OldLiquid(9, func(int, int) bool { return true }))
	old := readChunk(t, wowtest.Chunk{Flags: riverAndSlime, OldLiquid: surfaces}, false).Liquids
	if len(old) != 2 || old[0].Kind != adt.River || !old[0].Covers(3, 5) || old[0].Covers(5, 3) || old[1].Kind != adt.Slime || old[1].Corner(8, 8) != 9 {
		t.Errorf("the old liquids are %+v", old)
	}
}

func TestInterpolatesTintsOverTheFourTriangles(t *testing.T) {
	tints := make([]byte, 4*145)
	tints[4*(17+9+2)] = 254 // blue, at the centre of cell 2,1
	tints[4*(17+3)+2] = 127 // red, at its north-east corner
	chunk := readChunk(t, wowtest.Chunk{Tints: tints}, false)
	for at, want := range map[[2]float32][3]float32{{2.5, 1.5}: {0, 0, 2}, {3, 1}: {1, 0, 0}, {2.5, 1.25}: {0.25, 0, 1}, {2.75, 1.5}: {0.25, 0, 1}, {2.25, 1.5}: {0, 0, 1}} {
		if got := chunk.Tint(at[0], at[1]); got != want {
			t.Errorf("at %v: got %v, want %v", at, got, want)
		}
	}
}

func TestReadsTablesAndDistantTerrain(t *testing.T) {
	tiles := []image.Point{{63, 1}, {2, 40}}
	m, err := adt.ReadMap(chunked.Section(wowtest.WDT(0x80, tiles...)))
	if err != nil || !slices.Equal(m.Tiles, tiles) || !m.BigAlpha || m.Global != nil {
		t.Errorf("got %+v and %v", m, err)
	}
	m, err = adt.ReadMap(chunked.Section(wowtest.GlobalWDT(wowtest.Placement{Path: "cave.wmo", Position: [3]float32{1, 2, 3}})))
	if want := (mgl64.Vec3{51203.0 / 3, 2, 51209.0 / 3}); err != nil || m.Global.Path != "cave.wmo" || !m.Global.Position.ApproxEqual(want) {
		t.Errorf("got %+v and %v", m, err)
	}
	distant, err := adt.ReadDistant(chunked.Section(wowtest.WDL(func(x, y float64) float32 { return float32(x - y) }, tiles...)))
	if err != nil || len(distant) != 2 || distant[tiles[1]].At(3, 16) != 2*128+3*8-41*128 {
		t.Errorf("got %d tiles and %v", len(distant), err)
	}
}

func TestRefusesBadTiles(t *testing.T) {
	good := tileWith(wowtest.Chunk{}).Bytes()
	changed := func(offset int, value any) []byte {
		file := bytes.Clone(good)
		copy(file[offset:], wowtest.Bytes(value))
		return file
	}
	for want, file := range map[string][]byte{
		"not an ADT file": nil,
		"has version 23":  changed(8, 23),
		"later version of the game (the file has no":   changed(24, 0),
		"later version of the game (the file's chunks": tileWith(wowtest.Chunk{Flags: 0x10000}).Bytes(),
		"later version of the game (the file's liquid": tileWith(wowtest.Chunk{Liquids: []wowtest.Liquid{{Format: 42}}}).Bytes(),
		"bytes early":            good[:len(good)-1],
		"where MCNK should be":   changed(92, 12),
		"5 layers":               tileWith(wowtest.Chunk{Layers: make([]wowtest.Layer, 5)}).Bytes(),
		"texture 2 of 2":         tileWith(wowtest.Chunk{Layers: []wowtest.Layer{{Texture: 2}}}).Bytes(),
		"alpha map is cut short": tileWith(wowtest.Chunk{Layers: []wowtest.Layer{{}, pattern.Nibbles(1)}}).Bytes(),
		"liquid lies outside":    tileWith(wowtest.Chunk{Liquids: []wowtest.Liquid{{Cells: image.Rect(4, 0, 9, 1)}}}).Bytes(),
		"height is out of range": wowtest.Tile{Height: func(_, _ float64) float32 { return float32(math.NaN()) }}.Bytes(),
		"number out of range":    wowtest.Tile{Placements: []wowtest.Placement{{Path: "a.wmo", Min: [3]float32{1e30}}}}.Bytes(),
		"names no WMO":           wowtest.Tile{Placements: []wowtest.Placement{{}}}.Bytes(),
	} {
		if _, err := adt.ReadTile(chunked.Section(file), &adt.Map{BigAlpha: true}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzTile(f *testing.F) {
	tile := tileWith(wowtest.Chunk{
		Flags: 0x4, Layers: []wowtest.Layer{{}, pattern.Runs(1)}, Tints: make([]byte, 4*145), OldLiquid: wowtest.OldLiquid(1, func(int, int) bool { return true }),
		Liquids: []wowtest.Liquid{{Cells: image.Rect(0, 0, 1, 1), Mask: []byte{1}, Heights: make([]float32, 4)}},
	})
	tile.Placements = []wowtest.Placement{{Path: "a.wmo"}}
	f.Add(tile.Bytes()[:16<<10], true)
	f.Fuzz(func(t *testing.T, file []byte, bigAlpha bool) {
		tile, err := adt.ReadTile(chunked.Section(file), &adt.Map{BigAlpha: bigAlpha}, func(at image.Point) bool { return at == image.Pt(1, 0) })
		if err != nil {
			return
		}
		for _, layer := range tile.Chunks[1].Layers {
			if layer.Alpha(new(adt.AlphaMap)); layer.Texture >= len(tile.Textures) {
				t.Errorf("a layer uses texture %d of %d", layer.Texture, len(tile.Textures))
			}
		}
	})
}

func FuzzMap(f *testing.F) {
	f.Add(wowtest.WDT(0, image.Pt(1, 2)))
	f.Add(wowtest.GlobalWDT(wowtest.Placement{Path: "cave.wmo"}))
	f.Add(wowtest.WDL(func(_, _ float64) float32 { return 1 }, image.Pt(1, 2)))
	f.Fuzz(func(t *testing.T, file []byte) {
		if m, err := adt.ReadMap(chunked.Section(file)); err == nil && m.Global != nil && !m.Global.Valid() {
			t.Errorf("the global WMO is %+v", m.Global)
		}
		distant, _ := adt.ReadDistant(chunked.Section(file))
		for at, grid := range distant {
			if len(grid.Samples) != 17*17 {
				t.Errorf("tile %v has %d heights", at, len(grid.Samples))
			}
		}
	})
}
