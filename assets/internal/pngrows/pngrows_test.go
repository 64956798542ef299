package pngrows_test

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image/color"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/overland-engine/overland/assets/internal/pngrows"
)

const width, height = 37, 25

// noise writes a PNG of random bytes under every filter, in many chunks.
func noise(kind, channels, depth int, transparent, interlaced bool) []byte {
	file, dice := []byte("\x89PNG\r\n\x1a\n"), rand.NewChaCha8([32]byte{byte(kind), byte(depth)})
	chunk := func(name string, body []byte) {
		body = append([]byte(name), body...)
		file = append(binary.BigEndian.AppendUint32(file, uint32(len(body)-4)), body...)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(body))
	}
	random := func(n int) []byte {
		data := make([]byte, n)
		_, _ = dice.Read(data)
		return data
	}
	chunk("IHDR", []byte{0, 0, 0, width, 0, 0, 0, height, byte(depth), byte(kind), 0, 0, map[bool]byte{true: 1}[interlaced]})
	chunk("tEXt", random(2000))
	if kind == 3 {
		chunk("PLTE", random(3<<depth))
	}
	if transparent && kind == 3 {
		chunk("tRNS", random(1<<depth-1))
	} else if transparent {
		chunk("tRNS", make([]byte, 2*channels))
	}
	var data bytes.Buffer
	rows := zlib.NewWriter(&data)
	for y := range height {
		row := random(1 + (width*channels*depth+7)/8)
		clear(row[:min(7, len(row)/2)]) // some pixels have the transparent colour
		row[0] = byte(y % 5)
		_, _ = rows.Write(row)
	}
	_ = rows.Close()
	for part := range slices.Chunk(data.Bytes(), 100) {
		chunk("IDAT", part)
	}
	chunk("IEND", nil)
	return file
}

func readAll(file []byte) ([]byte, error) {
	r, err := pngrows.NewReader(context.Background(), bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	defer r.Stop()
	const split = 11
	pixels := make([]byte, 4*width*height)
	for y := 0; err == nil && y < height; y++ {
		row := pixels[4*width*y:][:4*width]
		err = errors.Join(r.ReadRow(row[4*split:], split, y), r.ReadRow(row[:4*split], 0, y))
	}
	return pixels, err
}

func TestEveryFormAgreesWithTheStandardLibrary(t *testing.T) {
	for kind, form := range map[int][]int{0: {1, 1, 2, 4, 8, 16}, 2: {3, 8, 16}, 3: {1, 1, 2, 4, 8}, 4: {2, 8, 16}, 6: {4, 8, 16}} {
		for _, depth := range form[1:] {
			for _, transparent := range []bool{false, kind < 4} {
				file := noise(kind, form[0], depth, transparent, false)
				whole, wholeErr := png.Decode(bytes.NewReader(file))
				pixels, err := readAll(file)
				decoded, decodeErr := pngrows.Decode(bytes.NewReader(file), width*height)
				if err = errors.Join(err, wholeErr, decodeErr); err != nil {
					t.Fatalf("type %d, %d bits: %v", kind, depth, err)
				}
				if !bytes.Equal(decoded.Pix, pixels) {
					t.Fatalf("type %d, %d bits: the whole image differs from its rows", kind, depth)
				}
				for i := range width * height {
					c := whole.At(i%width, i/width)
					want, _ := color.NRGBAModel.Convert(c).(color.NRGBA)
					if deep, ok := c.(color.NRGBA64); ok {
						want = color.NRGBA{uint8(deep.R >> 8), uint8(deep.G >> 8), uint8(deep.B >> 8), uint8(deep.A >> 8)}
					}
					if got := [4]uint8(pixels[4*i:]); got != [4]uint8{want.R, want.G, want.B, want.A} {
						t.Fatalf("type %d, %d bits, transparent %v: pixel %d is %v, not %v", kind, depth, transparent, i, got, want)
					}
				}
			}
		}
	}
}

func TestADamagedOrShortFileIsAnError(t *testing.T) {
	const end = 12 // the last chunk, which holds nothing
	file := noise(3, 1, 4, true, false)
	for at := range len(file) - end {
		damaged := slices.Clone(file)
		damaged[at] ^= 0x10
		for _, bad := range [][]byte{damaged, file[:at]} {
			_, decodeErr := pngrows.Decode(bytes.NewReader(bad), width*height)
			if _, err := readAll(bad); err == nil || decodeErr == nil {
				t.Fatalf("a fault at byte %d of %d went unseen", at, len(file))
			}
		}
	}
	if _, err := pngrows.Decode(bytes.NewReader(file), width*height-1); err == nil {
		t.Error("an image over the limit was decoded")
	}
	if _, err := readAll(noise(2, 3, 8, false, true)); !errors.Is(err, pngrows.ErrNoRows) {
		t.Errorf("an interlaced file gave %v", err)
	}
}
