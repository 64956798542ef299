package adventure_test

import (
	"image"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/game/overlay"
	"github.com/overland-engine/overland/internal/testing/pixeltest"
)

var loop pixeltest.Loop

func TestMain(m *testing.M) { os.Exit(loop.Main(m)) }

// look lets things load and fade, and draws a frame.
func (r rig) look(screen *ebiten.Image) *image.RGBA {
	r.Settle()
	r.Hold(still, 60)
	r.Draw(screen)
	picture := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(picture.Pix)
	loop.NextFrame()
	return picture
}

func newScreen(t *testing.T, width, height int) *ebiten.Image {
	loop.Need(t)
	screen := ebiten.NewImageWithOptions(image.Rect(0, 0, width, height), &ebiten.NewImageOptions{Unmanaged: true})
	t.Cleanup(screen.Deallocate)
	return screen
}

// share returns how much of an area has nearly some colour.
func share(picture *image.RGBA, area image.Rectangle, colour [4]uint8) float64 {
	count := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			pixel, off := picture.Pix[picture.PixOffset(x, y):], 0
			for i := range 3 {
				off = max(off, int(pixel[i])-int(colour[i]), int(colour[i])-int(pixel[i]))
			}
			if off < 45 {
				count++
			}
		}
	}
	return float64(count) / float64(area.Dx()*area.Dy())
}

func bytesOf(colour hud.Colour) [4]uint8 {
	return [4]uint8{uint8(colour >> 24), uint8(colour >> 16), uint8(colour >> 8), uint8(colour)}
}

func expectQuarters(t *testing.T, what string, picture *image.RGBA, middle image.Point, reach int) {
	t.Helper()
	for offset, colour := range map[image.Point][4]uint8{{-1, -1}: red, {1, -1}: green, {-1, 1}: blue, {1, 1}: yellow} {
		at := middle.Add(offset.Mul(reach))
		if share(picture, image.Rect(-2, -2, 2, 2).Add(at), colour) < 1 {
			t.Errorf("%s has %v at %v, not %v", what, picture.At(at.X, at.Y), at, colour)
		}
	}
}

func TestBothMapsShowTheGroundWithNorthUp(t *testing.T) {
	for _, size := range []struct {
		screen, minimap image.Point
		reach           int
	}{{image.Pt(640, 360), image.Pt(582, 58), 26}, {image.Pt(1920, 1080), image.Pt(1768, 152), 64}} {
		screen, r := newScreen(t, size.screen.X, size.screen.Y), playField(t, overlay.Options{})
		r.Draw(screen)
		r.Player.TravelTo(512, 512, 0)
		r.awaitArrival()
		expectQuarters(t, "the minimap", r.look(screen), size.minimap, size.reach)

		r.Press(controls.Map)
		middle := size.screen.Div(2)
		expectQuarters(t, "the map", r.look(screen), middle, size.screen.Y/4)
		r.Hold(controls.Input{Pointer: mgl64.Vec2{float64(middle.X) + 60, float64(middle.Y) + 60}, Zoom: 1}, 12)
		if got := share(r.look(screen), image.Rect(-80, -80, 80, 80).Add(middle), yellow); got < 0.99 {
			t.Errorf("zoomed into the south-east, only %.2f of the map's middle is yellow", got)
		}
	}
}

func TestTheOverlayShowsTheAtlasAndTheTintColoursTheGround(t *testing.T) {
	screen, r := newScreen(t, 640, 360), playField(t, overlay.Options{})
	plain := r.look(screen)
	r.Press(controls.Overlay)
	shown, panels := r.look(screen), image.Rect(0, 0, 500, 300)
	// The camera sees only red ground, so green can only be a tile in the atlas.
	for name, colour := range map[string][4]uint8{"tiles": green, "bars": bytesOf(hud.Green), "pins and titles": bytesOf(hud.Amber)} {
		if before, after := share(plain, panels, colour), share(shown, panels, colour); after <= 2*before {
			t.Errorf("%s cover %g of the screen without the overlay and %g with it", name, before, after)
		}
	}
	r.Press(controls.Overlay)
	r.Press(controls.Tint)
	r.Press(controls.Tint)
	if ground := image.Rect(20, 250, 200, 300); share(plain, ground, red) < 0.9 || share(r.look(screen), ground, red) > 0.1 {
		t.Error("the tint did not change red ground")
	}
}

func TestTheCharacterIsDrawnUntilTheCameraIsInItsHead(t *testing.T) {
	screen, r := newScreen(t, 640, 360), playField(t, overlay.Options{})
	legs := image.Rect(310, 215, 330, 250)
	if got := share(r.look(screen), legs, red); got > 0.5 {
		t.Errorf("ground shows through %.2f of the character", got)
	}
	r.Hold(controls.Input{Zoom: 2}, 20)
	if got := share(r.look(screen), legs, red); got < 0.95 {
		t.Errorf("in first person only %.2f of the way ahead is ground", got)
	}
}
