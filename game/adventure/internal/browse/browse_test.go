package browse_test

import (
	"image"
	"image/color"
	"os"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets/flat"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/adventure/internal/browse"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/topdown"
	"github.com/overland-engine/overland/internal/testing/pixeltest"
	"github.com/overland-engine/overland/internal/testing/playtest"
)

var loop pixeltest.Loop

func TestMain(m *testing.M) { os.Exit(loop.Main(m)) }

func TestTheKeysGoToTheWholeMapAndBackToActualSize(t *testing.T) {
	loop.Need(t)
	green := color.NRGBA{40, 160, 60, 255}
	world, err := flat.FromPixels(func(int, int) color.NRGBA { return green }, flat.Options{Bounds: image.Rect(0, 0, 1000, 1440), PixelArt: true})
	if err != nil {
		t.Fatal(err)
	}
	r := playtest.New(t, world, game.Options{Width: 640, Height: 360})
	b := browse.Install(r.Game, browse.Options{Input: r.Read})
	defer b.Close()
	r.Hold(controls.Input{Move: topdown.Point{1, 0}, Look: topdown.Point{2, 0}}, 10)
	r.Press(controls.Freeze)
	r.Press(controls.Map)
	r.Settle()
	screen := ebiten.NewImage(640, 360)
	r.Draw(screen)
	if inside, outside := screen.At(196, 180), screen.At(194, 180); inside != color.RGBA(green) || outside == inside || b.Overlay.Frozen() {
		t.Errorf("the map's west edge is between %v and %v, in %+v", outside, inside, b.Camera.View)
	}
	r.Hold(controls.Input{Pointer: topdown.Point{220, 30}}, 1)
	r.Hold(controls.Input{Pointer: topdown.Point{220, 30}, Pressed: controls.Use}, 1)
	if at := b.Camera.ToWorld(topdown.Point{220, 30}); b.Camera.Zoom != 1 || at != (topdown.Point{100, 120}) {
		t.Errorf("at zoom %v the cursor is over %v", b.Camera.Zoom, at)
	}
}
