package packformat_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/caches"
)

func codecs(tb testing.TB) (*packformat.Encoder, *packformat.Decoder) {
	encoder, err := packformat.NewEncoder()
	if err != nil {
		tb.Fatal(err)
	}
	decoder, err := packformat.NewDecoder()
	if err != nil {
		tb.Fatal(err)
	}
	return encoder, decoder
}

func TestHeightsComeBackToTheMillimetre(t *testing.T) {
	encoder, decoder := codecs(t)
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		base := rapid.SampledFrom([]float64{0, -430.25, 8000, -9e8}).Draw(t, "base")
		unit := rapid.SampledFrom([]float64{0, 0.0001, 0.1, 600.0 / 65535, 1, 1e4}).Draw(t, "unit")
		holes := rapid.SampledFrom([]float64{0, 0.3, 1}).Draw(t, "holes")
		tile := new(assets.HeightTile)
		for i := range tile.Samples {
			if tile.Samples[i] = float32(base + unit*float64(random.IntN(65536))); random.Float64() < holes {
				tile.Samples[i] = float32(math.NaN())
			}
		}
		got, err := decoder.Heights(encoder.Heights(tile))
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range &tile.Samples {
			if miss := math.Abs(float64(got.Samples[i] - want)); miss > 0.001 || math.IsNaN(miss) && math.Float32bits(got.Samples[i]) != math.Float32bits(want) {
				t.Fatalf("sample %d is %v, want %v", i, got.Samples[i], want)
			}
		}
		if again, err := decoder.Heights(encoder.Heights(got)); err != nil || !packtest.SameHeights(got, again) {
			t.Fatalf("a second encoding changed the tile: %v", err)
		}
	})
}

func TestTexturesComeBackExactlyWithEveryMipmap(t *testing.T) {
	encoder, decoder := codecs(t)
	rapid.Check(t, func(t *rapid.T) {
		texture := assets.Texture{Width: rapid.IntRange(1, 16).Draw(t, "width"), Height: rapid.IntRange(1, 16).Draw(t, "height")}
		size := 4 * texture.Width * texture.Height
		texture.Mips = [][]uint8{rapid.SliceOfN(rapid.Byte(), size, size).Draw(t, "pixels")}
		got, err := decoder.Texture(encoder.Texture(texture))
		if texture.MakeMips(); err != nil || !reflect.DeepEqual(got, texture) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestTheLargestTextureIsWithinTheLimit(t *testing.T) {
	const side = assets.MaxTextureSide
	encoder, decoder := codecs(t)
	got, err := decoder.Texture(encoder.Texture(assets.Texture{Width: side, Height: side, Mips: [][]uint8{make([]uint8, 4*side*side)}}))
	if err != nil || len(got.Mips) != got.MipCount() {
		t.Errorf("got %d mipmaps, %v", len(got.Mips), err)
	}
}

func TestKeysNestAsTilesDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zoom := rapid.IntRange(0, caches.MaxZoom).Draw(t, "zoom")
		tile := caches.PackTileKey(zoom, rapid.IntRange(0, 1<<zoom-1).Draw(t, "x"), rapid.IntRange(0, 1<<zoom-1).Draw(t, "y"))
		key := packformat.TileKey(tile)
		if back, ok := key.Tile(); !ok || back != tile || key>>2 != packformat.TileKey(tile.Parent()) {
			t.Fatalf("%v has the key %b, which gives %v", tile, key, back)
		}
	})
}

func TestADeclaredSizeBeyondTheLimitIsRefused(t *testing.T) {
	_, decoder := codecs(t)
	terabyte := []byte{1, 0x80, 0x80, 0x80, 0x80, 0x80, 0x20}
	if _, err := decoder.Model(terabyte, nil); err == nil || err.Error() != "the file declares contents beyond the limit of 268435456 bytes" {
		t.Errorf("got %v", err)
	}
}

func FuzzDecodePage(f *testing.F) {
	f.Add((&packformat.Page{Entries: []packformat.Entry{{Key: 1}, {Key: 4}, {Key: 9, Hash: packformat.Hash{1}}}}).Encode())
	f.Fuzz(func(t *testing.T, body []byte) {
		page, err := packformat.DecodePage(body)
		if err != nil {
			return
		}
		if again, err := packformat.DecodePage(page.Encode()); err != nil || !slices.Equal(again.Entries, page.Entries) {
			t.Errorf("%v came back as %v, %v", page, again, err)
		}
	})
}

func FuzzDecodeHeader(f *testing.F) {
	f.Add([]byte(`{"Info":{"Size":512},"Terrain":"000102030405060708090a0b0c0d0e0f"}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		if header, err := packformat.DecodeHeader(body); err == nil {
			if _, err := header.Encode(); err != nil {
				t.Error(err)
			}
		}
	})
}

func FuzzFindSlot(f *testing.F) {
	_, bundle := packformat.SealBundle(packformat.KindCells, []packformat.Tile{{Key: 4, Data: []byte("a")}, {Key: 5, Data: []byte("bc")}})
	f.Add(bundle[packformat.PrefixBytes:len(bundle)-3], uint16(3), uint64(5))
	f.Fuzz(func(t *testing.T, directory []byte, tail uint16, key uint64) {
		prefix := packformat.Prefix{BodyBytes: len(directory), TailBytes: int(tail)}
		if slot, err := packformat.FindSlot(prefix, directory, packformat.Key(key)); err == nil && slot.Offset+slot.Length > prefix.FileBytes() {
			t.Errorf("%+v is outside %+v", slot, prefix)
		}
	})
}
