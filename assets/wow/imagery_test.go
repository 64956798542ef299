package wow_test

import (
	"bytes"
	"errors"
	"image"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

func TestLayersBlendAtEveryLevelInEachEncoding(t *testing.T) {
	// Green is two fifths of the east half of each chunk, and blue three fifths of the south half.
	eastern := wowtest.Alpha(func(x, _ int) uint8 { return uint8(x / 32 * 102) })
	southern := wowtest.Alpha(func(_, y int) uint8 { return uint8(y / 32 * 153) })
	for name, c := range map[string]struct {
		flags  int
		layers []wowtest.Layer
		both   [4]uint8
	}{
		"4 bits, in order":   {0, []wowtest.Layer{{}, eastern.Nibbles(1), southern.Nibbles(2)}, [4]uint8{61, 41, 153, 255}},
		"8 bits, as weights": {wowtest.BigAlpha, []wowtest.Layer{{}, eastern.Plain(1), southern.Plain(2)}, [4]uint8{0, 102, 153, 255}},
		"runs, as weights":   {wowtest.BigAlpha, []wowtest.Layer{{}, eastern.Runs(1), southern.Runs(2)}, [4]uint8{0, 102, 153, 255}},
	} {
		world, _ := open(t, mapOf(c.flags, wowtest.Tile{At: home, Textures: []string{"RED.blp", "green.blp", "blue.blp"}, Chunk: everywhere(wowtest.Chunk{Layers: c.layers})}))
		for zoom := 3; zoom <= world.ImageryZoom; zoom++ {
			for place, want := range map[[2]float64][4]uint8{{42, 18}: red, {46, 18}: {153, 102, 0, 255}, {42, 22}: {102, 0, 153, 255}, {46, 22}: c.both} {
				if got := colourAt(t, world, zoom, home, place[0], place[1]); !alike(got, want) {
					t.Errorf("%s, zoom %d, cell %v: got %v, want %v", name, zoom, place, got, want)
				}
			}
		}
	}
}

func TestATextureRepeatsInEachCellAndAveragesFromAfar(t *testing.T) {
	files := mapOf(0, plain(home, `Tileset\Quarters.blp`))
	files["tileset/quarters.BLP"] = wowtest.Picture(64, 64, func(x, y int) [4]uint8 {
		return [4]uint8{uint8(x / 32 * 200), uint8(y / 32 * 100), 0, 9} // Its alpha is gloss.
	})
	world, _ := open(t, files)
	for zoom := range world.ImageryZoom + 1 {
		for place, want := range map[[2]float64][4]uint8{{5.75, 90.25}: {200, 0, 0, 255}, {6.25, 91.75}: {0, 100, 0, 255}} {
			if zoom < 6 {
				want = [4]uint8{100, 50, 0, 255}
			}
			if got := colourAt(t, world, zoom, home, place[0], place[1]); !alike(got, want) {
				t.Errorf("zoom %d, cell %v: got %v, want %v", zoom, place, got, want)
			}
		}
	}
}

func TestGuttersShowNeighboursOrRepeatTheEdge(t *testing.T) {
	world, _ := open(t, mapOf(0, plain(home, "red.blp"), plain(east, "blue.blp")))
	for zoom := 1; zoom <= 9; zoom++ {
		tile := must(world.Imagery.Image(t.Context(), keyAt(world, zoom, home, 127.9, 127.9)))(t)
		if got, want := [3][4]uint8{*tile.Pixel(255, 255), *tile.Pixel(256, 255), *tile.Pixel(255, 256)}, [3][4]uint8{red, blue, red}; got != want {
			t.Errorf("zoom %d: the corner, and east and south of it, are %v", zoom, got)
		}
		if _, err := world.Imagery.Image(t.Context(), keyAt(world, zoom, south, 1, 1)); !errors.Is(err, assets.ErrAbsent) {
			t.Errorf("zoom %d: a node with no tile gave %v", zoom, err)
		}
	}
}

func TestABakeIsToldWhichTilesThereAreAndHowDeepToGo(t *testing.T) {
	var tiles []wowtest.Tile
	for i := range 25 {
		tiles = append(tiles, wowtest.Tile{At: image.Pt(i%5, i/5)})
	}
	world, _ := open(t, mapOf(0, tiles...))
	pyramid, _ := world.Imagery.(bake.Pyramid)
	// Zooms 0 to 3 have one tile each.
	const downTo7 = 4 + 4 + 9 + 25 + 100
	if keys, _, err := pyramid.KeysTo(t.Context(), 7, downTo7); len(keys) != downTo7 || err != nil {
		t.Errorf("got %d tiles and %v", len(keys), err)
	}
	if keys, fits, _ := pyramid.KeysTo(t.Context(), 99, downTo7); keys != nil || fits != 7 {
		t.Errorf("too many gave %d tiles, and zoom %d", len(keys), fits)
	}
	if zoom := world.Imagery.(bake.Generator).UsualZoom(); zoom != 8 {
		t.Errorf("the usual zoom is %d", zoom)
	}
}

func TestTintsAndNeutralGround(t *testing.T) {
	world, _ := open(t, mapOf(0, wowtest.Tile{At: home, Textures: []string{"gone.blp", "red.blp"}, Chunk: func(column, _ int) wowtest.Chunk {
		return []wowtest.Chunk{
			{}, {Layers: []wowtest.Layer{{}}},
			{Layers: []wowtest.Layer{{}}, Tints: bytes.Repeat([]byte{254, 127, 64, 0}, 145)}, {Layers: []wowtest.Layer{{Texture: 1}}},
		}[column%4]
	}}))
	for _, zoom := range []int{3, 6, 11} {
		for column, want := range [][4]uint8{grey, grey, {80, 160, 255, 255}, red} {
			if got := colourAt(t, world, zoom, home, float64(8*column+4), 4); !alike(got, want) {
				t.Errorf("zoom %d, chunk %d: got %v, want %v", zoom, column, got, want)
			}
		}
	}
}
