package blp_test

import (
	"bytes"
	"image"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/wow/internal/blp"
	"github.com/overland-engine/overland/assets/wow/internal/chunked"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

func decode(file []byte, level int) (*image.NRGBA, error) {
	texture, err := blp.Open(chunked.Section(file))
	if err != nil {
		return nil, err
	}
	return texture.Mip(min(level, texture.Mips()-1))
}

func paletted(alphaBits uint8, alphas ...byte) wowtest.Texture {
	return wowtest.Texture{
		Encoding: 1, AlphaBits: alphaBits, Width: 4, Height: 1,
		Palette: []byte{3, 2, 1, 99, 30, 20, 10, 99}, Mips: [][]byte{append([]byte{0, 1, 1, 0}, alphas...)},
	}
}

func blocks(kind, alphaBits uint8, values ...any) wowtest.Texture {
	return wowtest.Texture{Encoding: 2, DXT: kind, AlphaBits: alphaBits, Width: 4, Height: 4, Mips: [][]byte{wowtest.Bytes(values...)}}
}

const (
	red, blue = uint16(0xF800), uint16(0x001F)
	// inOrder selects the four colours in the top row.
	inOrder = 0b11_10_01_00
)

var cases = map[string]struct {
	texture wowtest.Texture
	topRow  []byte
}{
	"palette":         {paletted(0), []byte{1, 2, 3, 255, 10, 20, 30, 255, 10, 20, 30, 255, 1, 2, 3, 255}},
	"palette, 1 bit":  {paletted(1, 0b0011), []byte{1, 2, 3, 255, 10, 20, 30, 255, 10, 20, 30, 0, 1, 2, 3, 0}},
	"palette, 4 bits": {paletted(4, 0x21, 0xF0), []byte{1, 2, 3, 17, 10, 20, 30, 34, 10, 20, 30, 0, 1, 2, 3, 255}},
	"palette, 8 bits": {paletted(8, 5, 6, 7, 8), []byte{1, 2, 3, 5, 10, 20, 30, 6, 10, 20, 30, 7, 1, 2, 3, 8}},
	"plain":           {wowtest.Texture{Encoding: 3, AlphaBits: 136, Width: 1, Height: 1, Mips: [][]byte{{1, 2, 3, 4}}}, []byte{3, 2, 1, 4}},
	"DXT1":            {blocks(0, 0, red, blue, inOrder), []byte{255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255}},
	"DXT1, black":     {blocks(0, 0, blue, red, inOrder), []byte{0, 0, 255, 255, 255, 0, 0, 255, 127, 0, 127, 255, 0, 0, 0, 255}},
	"DXT1, cut out":   {blocks(0, 1, blue, red, inOrder), []byte{0, 0, 255, 255, 255, 0, 0, 255, 127, 0, 127, 255, 0, 0, 0, 0}},
	"DXT3":            {blocks(1, 8, 0xF021, 0, blue, red, inOrder), []byte{0, 0, 255, 17, 255, 0, 0, 34, 85, 0, 170, 0, 170, 0, 85, 255}},
	"DXT5, 8 alphas":  {blocks(7, 8, uint64(0o7210<<16|7<<8|77), uint16(0x07E0), red, 0), []byte{0, 255, 0, 77, 0, 255, 0, 7, 0, 255, 0, 67, 0, 255, 0, 17}},
	"DXT5, 6 alphas":  {blocks(7, 8, uint64(0o7652<<16|60<<8|10), uint16(0x8410), red, 0), []byte{132, 130, 132, 20, 132, 130, 132, 50, 132, 130, 132, 0, 132, 130, 132, 255}},
}

func TestDecodesEachForm(t *testing.T) {
	for name, c := range cases {
		pixels, err := decode(c.texture.Bytes(), 0)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := pixels.Pix[:pixels.Stride]; !bytes.Equal(got, c.topRow) {
			t.Errorf("%s: got %v, want %v", name, got, c.topRow)
		}
	}
}

func TestLaysOutBlocksAndPadsShortMipmaps(t *testing.T) {
	texture := blocks(0, 0, red, red, 0, blue, blue, 0, blue, blue, 0, red, blue, 1<<30)
	texture.Width, texture.Height, texture.Mips = 8, 8, append(texture.Mips, wowtest.Bytes(red, red, 0), wowtest.Bytes(blue))
	for _, c := range []struct {
		level, x, y int
		red         uint8
	}{{0, 3, 3, 255}, {0, 4, 0, 0}, {0, 0, 4, 0}, {0, 7, 6, 255}, {0, 7, 7, 0}, {1, 3, 3, 255}, {2, 1, 1, 0}} {
		pixels, err := decode(texture.Bytes(), c.level)
		if err != nil {
			t.Fatal(err)
		}
		if got := pixels.NRGBAAt(c.x, c.y); got.R != c.red || got.B != 255-c.red || pixels.Rect.Dx() != 8>>c.level {
			t.Errorf("%+v: got %v in %v", c, got, pixels.Rect)
		}
	}
}

func TestRefusesBadFiles(t *testing.T) {
	good := wowtest.Colour([4]uint8{})
	for want, file := range map[string][]byte{
		`"BLP1"`:          append([]byte("BLP1"), good[4:]...),
		"before the":      good[:len(good)-1],
		"bytes early":     good[:100],
		"from 1 to 4096":  wowtest.Texture{Encoding: 3, Width: 1 << 20, Height: 1 << 20}.Bytes(),
		"later version":   blocks(11, 0, 0, 0).Bytes(),
		"3 bits of alpha": paletted(3, 0, 0).Bytes(),
		"4 bytes, not 8":  paletted(8).Bytes(),
	} {
		if _, err := decode(file, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzTexture(f *testing.F) {
	for _, c := range cases {
		f.Add(c.texture.Bytes(), uint8(0))
	}
	f.Fuzz(func(t *testing.T, file []byte, level uint8) {
		if pixels, err := decode(file, int(level)); err == nil && (pixels.Rect.Empty() || len(pixels.Pix) > 32*len(file)) {
			t.Errorf("%d bytes gave %v", len(file), pixels.Rect)
		}
	})
}
