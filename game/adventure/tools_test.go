package adventure_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/adventure"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/overlay"
	"github.com/overland-engine/overland/game/traverse"
	"github.com/overland-engine/overland/internal/testing/testworld"
)

// field is 1,024 m of level ground: red in the north-west, green north-east, blue south-west and
// yellow south-east. The player starts at 100, 100.
func field() *testworld.Source {
	source := testworld.New(1024, 2, 0, 0, func(_, _ float64) float64 { return 0 })
	source.StartX, source.StartZ, source.ImageryZoom = 100, 100, 2
	source.Colour = func(_ caches.TileKey, x, z float64) [4]uint8 {
		return [2][2][4]uint8{{red, green}, {blue, yellow}}[min(int(z/512), 1)][min(int(x/512), 1)]
	}
	return source
}

var red, green, blue, yellow = [4]uint8{200, 0, 0, 255}, [4]uint8{0, 200, 0, 255}, [4]uint8{0, 0, 200, 255}, [4]uint8{200, 200, 0, 255}

func playField(t *testing.T, options overlay.Options) rig {
	r := play(t, field().World(), game.Options{Width: 640, Height: 360}, adventure.Options{Overlay: options})
	r.Settle()
	return r
}

func TestTheMapZoomsAboutTheCursorPansWithItAndTravelsOnAClick(t *testing.T) {
	r := playField(t, overlay.Options{})
	viewers := r.Viewers()
	r.Press(controls.Map)
	pointer := mgl64.Vec2{800, 500}
	r.Hold(controls.Input{Pointer: pointer}, 1)
	under, scale := r.Maps.Cursor()
	check := func(after string, wantScale bool) {
		t.Helper()
		if now, _ := r.Maps.Cursor(); !now.ApproxEqualThreshold(under, 1e-9) || !wantScale {
			t.Fatalf("after %s the cursor is over %v, not %v", after, now, under)
		}
	}
	r.Hold(controls.Input{Pointer: pointer, Zoom: 1}, 4)
	_, zoomed := r.Maps.Cursor()
	check("zooming", zoomed < scale/2)

	r.Hold(controls.Input{Pointer: pointer, Pressed: controls.Click, Held: controls.Click}, 1)
	pointer = mgl64.Vec2{700, 300}
	r.Hold(controls.Input{Pointer: pointer, Held: controls.Click}, 1)
	r.Hold(controls.Input{Pointer: pointer}, 1)
	check("dragging", r.Maps.IsOpen())

	r.Hold(controls.Input{Pointer: pointer, Pressed: controls.Click, Held: controls.Click}, 1)
	r.Hold(controls.Input{Pointer: pointer}, 1)
	r.awaitArrival()
	if r.distanceTo(vec{under[0], 0, under[1]}) > 1e-6 || r.Maps.IsOpen() || r.Viewers() != viewers {
		t.Errorf("a click on %v led to %v, with %d viewers where there were %d", under, r.Player.Body.Position, r.Viewers(), viewers)
	}
}

func TestFreezingLeavesTheStreamingCameraAndTheBodyWhereTheyAre(t *testing.T) {
	r := playField(t, overlay.Options{})
	_, eye := r.CameraComponents()
	frozen, body := *eye, r.Player.Body.Position
	r.Press(controls.Freeze)
	r.Hold(running, 30)
	if _, eye = r.CameraComponents(); *eye != frozen || r.Player.Body.Position != body || r.Aside.Position.Sub(frozen.Position).Len() < 10 {
		t.Errorf("the camera is at %v, the body at %v and the picture at %v", eye.Position, r.Player.Body.Position, r.Aside.Position)
	}
	if r.Press(controls.Freeze); r.Aside != nil {
		t.Error("the picture did not come back")
	}
}

func TestARecordedRouteIsOneThatTraverseReads(t *testing.T) {
	var file bytes.Buffer
	r := playField(t, overlay.Options{Save: func(_ string, write func(io.Writer) error) error { return write(&file) }})
	r.Press(controls.Record)
	r.Hold(running, 59)
	r.Press(controls.Record)
	route, err := traverse.ReadRoute(&file)
	if err != nil || route.Len() != 60 || route.At(0).Position[2]-route.At(59).Position[2] < 5 {
		t.Errorf("the route is %v (error %v)", route, err)
	}
}

func TestProfilesStartAndStopAndFailuresAreTold(t *testing.T) {
	var told []string
	refusal := errors.New("the disk is full")
	r := playField(t, overlay.Options{
		Profile: func() (func() string, error) { return func() string { return "cpu.pprof" }, refusal },
		Notify:  func(message string) { told = append(told, message) },
	})
	r.Press(controls.Profile)
	refusal = nil
	for range 3 {
		r.Press(controls.Profile)
	}
	r.Overlay.Close()
	if got, want := strings.Join(told, "; "), "the disk is full; wrote cpu.pprof; wrote cpu.pprof"; got != want {
		t.Errorf("the player was told %q, not %q", got, want)
	}
}
