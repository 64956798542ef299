package controls

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func TestEveryActionHasALabelAndNothingIsBoundTwice(t *testing.T) {
	for action := Move; action <= Click; action <<= 1 {
		for _, c := range []Controls{{}, {Gamepad: true}} {
			if c.Label(action) == "" {
				t.Errorf("action %b has no label", action)
			}
		}
	}
	if key, button := new(Controls).Label(Jump), (&Controls{Gamepad: true}).Label(Jump); key != "Space" || button != "A" {
		t.Errorf("jumping is labelled %q and %q", key, button)
	}
	uses := map[any]int{}
	for _, b := range bindings {
		for _, key := range b.keys {
			uses[key]++
		}
		for _, button := range b.buttons {
			uses[button]++
		}
	}
	for bound, count := range uses {
		if count > 1 {
			t.Errorf("%v is bound %d times", bound, count)
		}
	}
}

func TestAStickRestsAtNothingAndReachesOne(t *testing.T) {
	for stick, want := range map[mgl64.Vec2]mgl64.Vec2{{0.1, -0.1}: {}, {0, 0.6}: {0, 0.5}, {-1.2, 1.6}: {-0.6, 0.8}} {
		if got := pastDeadZone(stick); !got.ApproxEqual(want) {
			t.Errorf("%v reads as %v, not %v", stick, got, want)
		}
	}
}
