package spritesheet_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/overland-engine/overland/internal/testing/testinput"
	"github.com/overland-engine/overland/systems/render/internal/spritesheet"
)

func TestMain(m *testing.M) {
	testinput.SeedProperties()
	m.Run()
}

func TestEachFramesCornersHoldItsOwnPixelsInsideAndOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		frame := image.Pt(rapid.IntRange(1, 9).Draw(t, "width"), rapid.IntRange(1, 9).Draw(t, "height"))
		columns, rows := rapid.IntRange(1, 5).Draw(t, "columns"), rapid.IntRange(1, 3).Draw(t, "rows")
		picture := image.NewNRGBA(image.Rect(0, 0, columns*frame.X, rows*frame.Y))
		for y := range picture.Rect.Dy() {
			for x := range picture.Rect.Dx() {
				picture.SetNRGBA(x, y, color.NRGBA{uint8(x), uint8(y), 0, 255})
			}
		}
		layout, err := spritesheet.Plan(picture.Rect.Size(), frame, rapid.Bool().Draw(t, "pixel art"))
		if err != nil {
			t.Fatal(err)
		}
		texture := layout.Texture(picture)
		for i := range columns * rows * 16 {
			index, corner, side := i/16, image.Pt(i&1, i>>1&1), image.Pt(i>>2&1, i>>3&1)
			uv := layout.UV(index, corner)
			x := min(max(int(math.Round(float64(uv[0])*float64(texture.Width)))-side.X, 0), texture.Width-1)
			y := min(max(int(math.Round(float64(uv[1])*float64(texture.Height)))-side.Y, 0), texture.Height-1)
			want := [4]uint8{uint8(index%columns*frame.X + corner.X*(frame.X-1)), uint8(index/columns*frame.Y + corner.Y*(frame.Y-1)), 0, 255}
			if got := [4]uint8(texture.Mips[0][4*(y*texture.Width+x):]); got != want {
				t.Fatalf("by corner %v of frame %d is %v, not %v", corner, index, got, want)
			}
		}
	})
}
