package player_test

import (
	"math"
	"testing"

	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/player"
	"github.com/overland-engine/overland/internal/testing/playtest"
	"github.com/overland-engine/overland/internal/testing/testworld"
)

func TestAFreeCameraHoversUntilItIsMoved(t *testing.T) {
	for name, placed := range map[string]bool{"left alone": false, "placed by the game": true} {
		r := playtest.New(t, testworld.New(1024, 1, 0, 900, func(_, _ float64) float64 { return 100 }).World(), game.Options{Width: 96, Height: 54})
		player.InstallFreeCamera(r.Game, r.Read)
		_, eye := r.CameraComponents()
		want := 125.0
		if placed {
			eye.Position[1], want = 400, 400
		}
		r.Settle()
		_, eye = r.CameraComponents()
		start := eye.Position
		r.Hold(controls.Input{Move: [2]float64{0, 1}, Held: controls.Jump}, 60)
		r.Hold(controls.Input{}, 5)
		if _, eye = r.CameraComponents(); math.Abs(start[1]-want) > 1 || eye.Position[1] < start[1]+15 || eye.Position[2] > start[2]-15 {
			t.Errorf("%s, it waited at %v and flew to %v", name, start, eye.Position)
		}
	}
}
