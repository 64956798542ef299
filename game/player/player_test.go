package player_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/player"
	"github.com/overland-engine/overland/internal/testing/playtest"
	"github.com/overland-engine/overland/internal/testing/testworld"
)

type vec = mgl64.Vec3

var (
	still   = controls.Input{}
	forward = controls.Input{Move: mgl64.Vec2{0, 1}}
	running = controls.Input{Move: forward.Move, Held: controls.Hurry}
)

type rig struct {
	*playtest.Rig
	*player.Player
}

func play(t *testing.T, source *testworld.Source) rig {
	r := playtest.New(t, source.World(), game.Options{Width: 160, Height: 90})
	return rig{r, player.Install(r.Game, &controls.Install(r.Schedule, r.Read).Input)}
}

func (r rig) eye() vec {
	_, eye := r.CameraComponents()
	return eye.Position
}

// yard is level ground where the player starts at 100, 100 and faces north, among boxes that are
// measured from there.
func yard(boxes ...assets.Box) *testworld.Source {
	source := testworld.Level(256)
	source.StartX, source.StartZ = 100, 100
	var parts []assets.Part
	for _, box := range boxes {
		parts = append(parts, assets.BoxPart(box))
	}
	if model := testworld.Model(parts...); len(boxes) > 0 {
		source.Baked["yard"] = model
		source.Place(1, "yard", model().Bounds(), assets.Transform{Position: vec{100, 0, 100}})
	}
	return source
}

// across is a box over the player's way, between two distances ahead and two heights.
func across(near, far, low, high float64) assets.Box {
	return assets.Box{Min: vec{-20, low, -far}, Max: vec{20, high, -near}}
}

func TestThePlayerWaitsForGroundAndThenWalksOnIt(t *testing.T) {
	source := testworld.Hills()
	source.StartX, source.StartZ, source.StartYaw = 9000, 9000, -90
	r := play(t, source)
	r.Clock.Delay = func() time.Duration { return time.Second }
	start := r.Body.Position
	if r.Hold(forward, 50); r.Body.Position != start || !r.Body.Waiting {
		t.Errorf("before any ground had loaded the player moved to %v", r.Body.Position)
	}
	r.Settle()
	r.Hold(forward, 120)
	if at := r.Body.Position; at[0] < 9006 || math.Abs(at[2]-9000) > 1e-6 || math.Abs(at[1]-source.Height(at[0], at[2])) > 0.02 {
		t.Errorf("after two seconds eastwards the player is at %v, where the ground is at %g", at, source.Height(at[0], at[2]))
	}
}

func TestWhatStopsARunnerAndWhatDoesNot(t *testing.T) {
	for name, c := range map[string]struct {
		boxes         []assets.Box
		stops, height float64
	}{
		"a wall as thin as paper": {[]assets.Box{across(5, 5.001, 0, 3)}, 5, 0},
		"a table":                 {[]assets.Box{across(5, 9, 0.8, 0.81)}, 5, 0},
		"a low lintel":            {[]assets.Box{across(5, 6, 1.6, 3)}, 5, 0},
		"a high lintel":           {[]assets.Box{across(5, 6, 1.9, 3), across(12, 13, 0, 9)}, 12, 0},
		"stairs":                  {[]assets.Box{across(4, 12, 0, 0.4), across(4.5, 12, 0, 0.8), across(5, 12, 0, 1.2), across(12, 13, 0, 9)}, 12, 1.2},
	} {
		r := play(t, yard(c.boxes...))
		r.Settle()
		r.Hold(running, 150)
		if want := (vec{100, c.height, 100 - c.stops + player.Radius}); r.Body.Position.Sub(want).Len() > 0.01 {
			t.Errorf("%s: the player is at %.3f, not %v", name, r.Body.Position, want)
		}
	}
}

func TestThePlayerSlidesAlongAWall(t *testing.T) {
	r := play(t, yard(across(2, 3, 0, 3)))
	r.Settle()
	r.Hold(controls.Input{Move: mgl64.Vec2{0.7, 0.7}}, 180)
	if at := r.Body.Position; at[0] < 107 || math.Abs(at[2]-98-player.Radius) > 0.01 {
		t.Errorf("the player is at %v", at)
	}
}

func TestThePlayerWaitsOutsideWhatHasNotLoaded(t *testing.T) {
	for _, late := range []components.Kind{components.KindCell, components.KindBakedModel} {
		source, withheld := yard(across(10, 11, 0, 3)), true
		source.Fault = func(_ context.Context, asked components.Subject) error {
			if withheld && asked.Kind == late {
				return &assets.TryAgainError{Err: errors.New("not yet")}
			}
			return nil
		}
		r := play(t, source)
		r.Tolerant = true
		if r.Hold(running, 240); r.Body.Position[2] < 90+player.Radius || !r.Body.Waiting {
			t.Errorf("with its %v late, the player ran to %v", late, r.Body.Position)
		}
		withheld = false
		r.Until("the player reached the wall", running, func() bool { return math.Abs(r.Body.Position[2]-90-player.Radius) < 0.01 })
	}
}

func TestThePlayerIsStoppedByWhatFailedToLoadAndIsNotTrapped(t *testing.T) {
	source := yard(across(10, 11, 0, 3))
	brokenKind := components.KindBakedModel
	source.Fault = func(_ context.Context, asked components.Subject) error {
		if asked.Kind == brokenKind {
			return errors.New("corrupt")
		}
		return nil
	}
	r := play(t, source)
	r.Tolerant = true
	r.Hold(running, 240)
	if z := r.Body.Position[2]; math.Abs(z-90-player.Radius) > 0.01 || r.Body.Waiting {
		t.Errorf("with a broken model the player is at z = %g, waiting: %v; expected it against the placeholder at 90", z, r.Body.Waiting)
	}

	brokenKind = components.KindCell
	r = play(t, source)
	r.Tolerant = true
	r.Hold(running, 60)
	if z := r.Body.Position[2]; z > 99 || r.Body.Waiting {
		t.Errorf("inside a broken cell the player is at z = %g, waiting: %v; expected it to have moved from 100", z, r.Body.Waiting)
	}
}

func TestJumpsClearALedgeAndStopAtACeiling(t *testing.T) {
	r := play(t, yard(across(-1, 1, 2.2, 2.3), across(6, 30, 0, 1.2)))
	r.Settle()
	highest := 0.0
	r.AfterTick = func() { highest = max(highest, r.Body.Position[1]) }
	r.Press(controls.Jump)
	if r.Hold(still, 60); highest < 0.2 || highest > 2.2-player.Height+1e-6 || r.Body.Gait != player.Walking {
		t.Errorf("under a ceiling the feet rose to %g", highest)
	}
	r.Hold(forward, 120)
	r.Press(controls.Jump)
	if r.Hold(forward, 90); math.Abs(r.Body.Position[1]-1.2) > 1e-6 {
		t.Errorf("after jumping at the ledge the player is at %v", r.Body.Position)
	}
}

func TestAFallFromAnyHeightEndsOnTheRoof(t *testing.T) {
	r := play(t, yard(across(-5, 5, 6, 6.01)))
	r.Settle()
	r.Body.Drop(vec{100, 3000, 100}, 0)
	r.Until("the player landed", still, func() bool { return !r.Body.Airborne() })
	if math.Abs(r.Body.Position[1]-6.01) > 1e-3 {
		t.Errorf("the player landed at %v", r.Body.Position)
	}
}

func TestAGliderGoesFarAndRidesRisingAir(t *testing.T) {
	r := play(t, testworld.Level(8192))
	r.Settle()
	r.Body.Drop(vec{4000, 100, 8000}, 0)
	r.Hold(still, 1)
	r.Press(controls.Jump)
	r.Body.Lift = 20
	if r.Hold(still, 120); r.Body.Gait != player.Gliding || r.Body.Position[1] < 115 {
		t.Fatalf("in rising air the player is at %v, with gait %d", r.Body.Position, r.Body.Gait)
	}
	r.Body.Lift = 0
	from := r.Body.Position
	r.Until("the player had sunk 50 m", forward, func() bool { return r.Body.Position[1] < from[1]-50 })
	if ratio := (from[2] - r.Body.Position[2]) / 50; ratio < player.GlideRatio {
		t.Errorf("the glider went %g m for each that it sank", ratio)
	}
}

func TestThePlayerSwimsAcrossWaterAndStopsAtTheEdgeOfTheGround(t *testing.T) {
	source := testworld.New(256, 0, -10, 2, func(_, z float64) float64 { return min(math.Abs(z-60)/3-10, 2) })
	source.HasWater, source.StartX, source.StartZ = true, 100, 110
	r, swam := play(t, source), false
	r.AfterTick = func() {
		if swam = swam || r.Body.Gait == player.Swimming; r.Body.Position[1] < -1.3 || r.eye()[1] < 0.1 {
			t.Fatalf("the player sank to %v, with the camera at %v", r.Body.Position, r.eye())
		}
	}
	r.Hold(running, 1200)
	if at := r.Body.Position; !swam || at[2] < 0 || at[2] > 0.5 || r.Body.Gait != player.Walking {
		t.Errorf("the player is at %v; swam: %v", at, swam)
	}
}

func TestNeitherBodyNorCameraEverLeavesAClosedRoom(t *testing.T) {
	room := assets.Box{Min: vec{-2, 0, -3}, Max: vec{2, 2.6, 3}}
	r := play(t, yard(room, assets.Box{Min: vec{1, 0, 1}, Max: vec{1.7, 0.7, 2.5}}))
	r.Settle()
	inside := func(at vec, margin float64) bool {
		return math.Abs(at[0]-100) < 2-margin && math.Abs(at[2]-100) < 3-margin && at[1] < 2.6-margin
	}
	const nearPlane = 0.1
	r.AfterTick = func() {
		if !inside(r.Body.Position, player.Radius-0.01) || !inside(r.eye(), nearPlane) || r.eye()[1] < nearPlane {
			t.Fatalf("in tick %d the body is at %.2f and the camera at %.2f", r.Schedule.Ticks(), r.Body.Position, r.eye())
		}
	}
	dice := rand.New(rand.NewPCG(1, 2))
	for range 600 {
		input := running
		input.Look = mgl64.Vec2{dice.NormFloat64() * 6, dice.NormFloat64() * 3}
		if dice.IntN(3) == 0 {
			input.Pressed = controls.Jump
		}
		r.Hold(input, 1+dice.IntN(30))
	}
}

func TestTheCameraFliesFreeAndTheBodyFollowsWhenItLands(t *testing.T) {
	r := play(t, yard())
	r.Settle()
	r.Press(controls.Fly)
	r.Hold(controls.Input{Move: forward.Move, Held: controls.Jump}, 90)
	high := r.eye()
	if r.Hold(still, 30); high[1] < 20 || r.eye() != high || r.Body.Position != (vec{100, 0, 100}) {
		t.Errorf("the camera rose to %v and hovered at %v; the body is at %v", high, r.eye(), r.Body.Position)
	}
	if r.Hold(controls.Input{Held: controls.Sink}, 300); r.eye()[1] < 0.2 || r.eye()[1] > 1 {
		t.Errorf("flying down ended at %v", r.eye())
	}
	r.Press(controls.Fly)
	if r.Hold(still, 60); r.Body.Position[1] != 0 || r.Body.Position[2] > high[2] {
		t.Errorf("the body landed at %v", r.Body.Position)
	}
}

func TestAJourneyArrivesSharpAndLeavesNoViewerBehind(t *testing.T) {
	source := testworld.Hills()
	source.StartX, source.StartZ = 2000, 2000
	r := play(t, source)
	r.Clock.Delay = func() time.Duration { return 50 * time.Millisecond }
	r.Settle()
	viewers := r.Viewers()
	r.TravelTo(14000, 13000, 30)
	r.Until("the player arrived", still, func() bool { _, underWay := r.Journey(); return !underWay })
	if at := r.Body.Position; at.Sub(vec{14000, source.Height(14000, 13000), 13000}).Len() > 0.05 {
		t.Errorf("the player arrived at %v", at)
	}
	if progress := r.Engine.Progress(r.Camera); !progress.Sharp || r.Viewers() != viewers {
		t.Errorf("on arriving the view is %+v, with %d viewers where there were %d", progress, r.Viewers(), viewers)
	}
}

func TestAFlyerLandsOnABuildingWhereThereIsNoGround(t *testing.T) {
	source := yard(across(-20, 20, -31, -30))
	source.Height = func(_, _ float64) float64 { return math.NaN() }
	r := play(t, source)
	r.Settle()
	if !r.Flying {
		r.Press(controls.Fly)
	}
	r.Press(controls.Fly)
	r.Hold(still, 10)
	landed := r.Body.Position
	if r.Hold(forward, 60); r.Flying || math.Abs(r.Body.Position[1]+30) > 1e-6 || r.Body.Position.Sub(landed).Len() < 1 {
		t.Errorf("it landed at %v and walked to %v, on a floor at -30", landed, r.Body.Position)
	}
}
