package topdown_test

import (
	"math"
	"slices"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/topdown"
)

func same(a, b point) bool { return a.Sub(b).Len() < 1e-6 }

func TestScreenAndWorldAreEachOthersInverse(t *testing.T) {
	v := topdown.View{Centre: point{100, -40}, Zoom: 2, Yaw: 90, Size: point{200, 100}, PixelSize: 0.5}
	if west := v.ToScreen(point{90, -40}); !same(west, point{100, 10}) || !same(v.Direction(point{0, 1}), point{-1, 0}) {
		t.Errorf("facing west, 10 m to the west is at %v, and forwards is %v", west, v.Direction(point{0, 1}))
	}
	if seen := v.Visible(); !same(point{seen.MinX, seen.MaxZ}, point{87.5, -15}) {
		t.Errorf("it sees %v", seen)
	}
	v.Yaw, v.Snap = 31, true
	geoM := v.GeoM()
	x, y := geoM.Apply(3, 4)
	if at := v.ToScreen(point{3, 4}); !same(at, point{x, y}) || !same(v.ToWorld(at), point{3, 4}) {
		t.Errorf("3, 4 is at %v, by the GeoM at %v, %v, and comes back as %v", at, x, y, v.ToWorld(at))
	}
}

func TestASpriteThatTheCameraFollowsStaysStill(t *testing.T) {
	for _, zoom := range []float64{1, 1.37, 3} {
		v := topdown.View{Zoom: zoom, Snap: true, Size: point{321, 200}}
		for step := -100.0; step < 100; step++ {
			v.Centre = point{step / 8, step * 0.173}
			geoM := v.GeoMAt(v.Centre)
			if x, y := geoM.Apply(0, 0); x != 161 || y != 100 {
				t.Fatalf("it is at %v, %v in %+v", x, y, v)
			}
		}
	}
}

var field = assets.Rect{MinX: -5000, MinZ: -5000, MaxX: 5000, MaxZ: 5000}

func TestSteeringZoomsAboutTheCursorAndDragsTheWorld(t *testing.T) {
	v, s := topdown.View{Zoom: 1, Yaw: 20, Size: point{640, 360}}, topdown.Steering{}
	pointer := point{500, 40}
	s.Apply(&v, controls.Input{}, field)
	under := v.ToWorld(pointer)
	if s.Apply(&v, controls.Input{Pointer: pointer, Zoom: 2}, field); math.Abs(v.Zoom-1.69) > 1e-9 || !same(v.ToWorld(pointer), under) {
		t.Errorf("at zoom %v the cursor is over %v, not %v", v.Zoom, v.ToWorld(pointer), under)
	}
	for _, by := range []point{{1, 1}, {-90, 30}} {
		s.Apply(&v, controls.Input{Pointer: pointer, Pressed: controls.Click, Held: controls.Click}, field)
		pointer = pointer.Add(by)
		s.Apply(&v, controls.Input{Pointer: pointer, Held: controls.Click}, field)
		if s.Apply(&v, controls.Input{Pointer: pointer}, field); !same(v.ToWorld(pointer), under) || s.Clicked() != (by.Len() < 2) {
			t.Errorf("after a drag of %v the cursor is over %v, not %v; clicked: %v", by, v.ToWorld(pointer), under, s.Clicked())
		}
	}
}

func TestSteeringWithNoPointerStaysWithinItsLimits(t *testing.T) {
	v, s := topdown.View{Zoom: 1, Size: point{640, 360}}, topdown.Steering{}
	s.Apply(&v, controls.Input{Look: point{90, 0}}, field)
	for range 100 {
		s.Apply(&v, controls.Input{Move: point{0, 1}, Zoom: -1}, field)
	}
	if !same(v.Centre, point{-5000, 0}) || v.Zoom < 0.02 || v.Zoom > 0.036 {
		t.Errorf("after turning left, going forwards and zooming out: %+v", v)
	}
	if s.Apply(&v, controls.Input{Zoom: 100}, field); v.Zoom != 64 || !same(v.Centre, point{-5000, 0}) {
		t.Errorf("after zooming in: %+v", v)
	}
}

func TestWholeZoomsStepThroughOneAndBackTheSameWay(t *testing.T) {
	v, s := topdown.View{Zoom: 0.9, Size: point{640, 360}}, topdown.Steering{WholeZooms: true}
	var zooms []float64
	for _, notches := range []float64{1, 0.5, 0.5, 2, 1, 1, -1, -1, -3} {
		s.Apply(&v, controls.Input{Zoom: notches}, field)
		zooms = append(zooms, v.Zoom)
	}
	if !slices.Equal(zooms, []float64{1, 1, 2, 4, 6, 8, 6, 4, 1}) {
		t.Errorf("the zooms are %v", zooms)
	}
}
