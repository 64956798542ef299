package heightmap_test

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/heightmap"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

func TestEveryFormOfPNGGivesItsStoredValue(t *testing.T) {
	bounds := image.Rect(0, 0, 3, 2)
	for name, c := range map[string]struct {
		image           draw.Image
		pixel           color.Color
		want, fullScale float64
	}{
		"8-bit":           {image.NewGray(bounds), color.Gray{163}, 163, 255},
		"16-bit":          {image.NewGray16(bounds), color.Gray16{43798}, 43798, 65535},
		"palette":         {image.NewPaletted(bounds, color.Palette{color.White, color.Gray{72}}), color.Gray{72}, 72, 255},
		"RGB":             {image.NewRGBA(bounds), color.Gray{90}, 90, 255},
		"RGB with a tint": {image.NewRGBA(bounds), color.RGBA{91, 90, 89, 255}, 90, 255},
		"16-bit RGB":      {image.NewRGBA64(bounds), color.Gray16{300}, 300, 65535},
		"translucent":     {image.NewNRGBA(bounds), color.NRGBA{77, 77, 77, 1}, 77, 255},
		"16-bit alpha":    {image.NewNRGBA64(bounds), color.NRGBA64{777, 777, 777, 9}, 777, 65535},
		"transparent":     {image.NewNRGBA(bounds), color.NRGBA{200, 0, 0, 0}, math.NaN(), 255},
	} {
		draw.Draw(c.image, bounds, image.White, image.Point{}, draw.Src)
		c.image.Set(2, 1, c.pixel)
		raster, err := heightmap.Open(&manifest.Terrain{Source: manifest.Files{testinput.WritePNG(t, filepath.Join(t.TempDir(), "height.PNG"), c.image)}, Flip: true})
		if err != nil {
			t.Fatal(err)
		}
		got := make([]float32, 2)
		err = raster.ReadRow(got, 1, 0)
		if err != nil || float64(got[0]) != c.fullScale || !near(float64(got[1]), c.want) || raster.Facts().High != c.fullScale {
			t.Errorf("%s: got %v of %v, %v", name, got, raster.Facts().High, err)
		}
	}
}

func TestABadHeightmapGivesItsNameAndTheCause(t *testing.T) {
	dir := t.TempDir()
	coloured := image.NewNRGBA(image.Rect(0, 0, 4, 4))
	coloured.Set(3, 1, color.NRGBA{200, 30, 30, 255})
	colourPath := testinput.WritePNG(t, filepath.Join(dir, "colour.png"), coloured)
	whole, _ := os.ReadFile(colourPath)
	huge := []byte(string(whole))
	binary.BigEndian.PutUint64(huge[16:], 100000<<32|100000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for path, cause := range map[string]string{
		colourPath: "column 3, row 1 is not grey",
		testinput.Write(t, filepath.Join(dir, "short.png"), string(whole[:len(whole)-20])): "unexpected EOF",
		testinput.Write(t, filepath.Join(dir, "page.png"), "<html>"):                       "not a PNG",
		testinput.Write(t, filepath.Join(dir, "huge.png"), string(huge)):                   "100000×100000",
		filepath.Join(dir, "dem.bmp"):                                                      "use a grey PNG",
	} {
		if _, err := heightmap.Open(&manifest.Terrain{Source: manifest.Files{path}}); err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
