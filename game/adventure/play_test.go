package adventure_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/adventure"
	"github.com/overland-engine/overland/game/adventure/internal/beacons"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/player"
	"github.com/overland-engine/overland/internal/testing/playtest"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/render"
)

type vec = mgl64.Vec3

var (
	still   = controls.Input{}
	running = controls.Input{Move: mgl64.Vec2{0, 1}, Held: controls.Hurry}
)

type rig struct {
	*playtest.Rig
	*adventure.Adventure
	t *testing.T
}

func play(t *testing.T, world *assets.World, gameOptions game.Options, options adventure.Options) rig {
	hands := playtest.New(t, world, gameOptions)
	options.Input = hands.Read
	played, err := adventure.Install(hands.Game, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(played.Close)
	return rig{hands, played, t}
}

// playSample has a small picture and budget, so that little is generated and things are soon evicted.
func playSample(t *testing.T) rig {
	r := play(t, sample.World(), game.Options{Width: 96, Height: 54, Streaming: systems.Options{Budget: 48 << 20}},
		adventure.Options{Beacons: sample.Beacons()})
	r.Tolerant = true // of the report that the budget is short
	r.Clock.Delay = func() time.Duration { return 30 * time.Millisecond }
	r.Settle()
	return r
}

func (r rig) distanceTo(to vec) float64 {
	at := r.Player.Body.Position
	return math.Hypot(at[0]-to[0], at[2]-to[2])
}

func (r rig) runTo(to vec) {
	r.t.Helper()
	r.Until("the player reached a waypoint", still, func() bool {
		r.Face(r.Player.Body.Position, to)
		r.Hold(running, 3)
		return r.distanceTo(to) < 0.5
	})
	r.Hold(still, 20)
}

// nearest returns the transform and the box of the nearest placement of a model.
func (r rig) nearest(path string) (found components.Transform, box assets.Box) {
	for query := generic.NewFilter2[components.Placement, components.Transform]().Query(r.Schedule.World()); query.Next(); {
		placement, at := query.Get()
		if ref, _ := r.Engine.Model(placement.Model); ref.Path == path && r.distanceTo(at.Position) < r.distanceTo(found.Position) {
			found, box = *at, ref.Bounds
		}
	}
	if r.distanceTo(found.Position) > 100 {
		r.t.Fatalf("there is no %s nearby", path)
	}
	return found, box
}

// burns reports whether a beacon has an entity, and whether that has a flame.
func (r rig) burns(site beacons.Site) (exists, burning bool) {
	entity, exists := r.Engine.Placement(site.ID)
	figures := generic.NewMap[render.Figure](r.Schedule.World())
	return exists, exists && figures.Has(entity)
}

func (r rig) awaitArrival() {
	r.t.Helper()
	r.Until("the journey ended", still, func() bool { _, underWay := r.Player.Journey(); return !underWay })
}

func TestPlayingFromTheStartToABeaconAndAwayAndBack(t *testing.T) {
	r := playSample(t)
	body, site := &r.Player.Body, r.Quest().Sites[0]
	r.AfterTick = func() {
		if ground := r.Engine.Ground(body.Position[0], body.Position[2]); body.Position[1] < ground.Height-0.01 && ground.Certainty == systems.Exact {
			t.Fatalf("the player is at %v, under ground at %g", body.Position, ground.Height)
		}
	}

	inn, box := r.nearest("sample/inn")
	byInn := func(x, z float64) vec { return inn.Position.Add(inn.Rotation().Mul3x1(vec{x, 0, z})) }
	inInn := func() vec { return inn.Rotation().Transpose().Mul3x1(body.Position.Sub(inn.Position)) }
	front := box.Max[2]
	r.runTo(byInn(14, front+16))
	r.runTo(byInn(3, front+2))
	r.Face(body.Position, byInn(3, 0))
	r.Hold(running, 90)
	wall := inInn()[2]
	if wall > front+player.Radius || wall < front-1.5 || body.Speed() > 1 {
		t.Fatalf("running at the inn's wall, whose eaves are at %.1f, the player is at %.2f and going %.1f m/s", front, inInn(), body.Speed())
	}

	r.runTo(byInn(0, front+2))
	r.runTo(byInn(0, wall-3))
	if at := inInn(); at[2] > wall-2 || at[1] < 0.05 || at[1] > 0.1 {
		t.Fatalf("the player is at %.2f, not on the inn's floor", at)
	}

	r.runTo(byInn(0, front+2))
	r.runTo(vec{25240, 0, 21892})
	r.Press(controls.Use)
	if exists, burning := r.burns(site); !exists || burning || !r.Quest().Pins[0].Goal {
		t.Fatalf("from afar the beacon exists: %v, burns: %v, and is marked %+v", exists, burning, r.Quest().Pins[0])
	}
	r.runTo(vec{site.X - 3, 0, site.Z})
	r.Press(controls.Use)
	if _, burning := r.burns(site); !burning || r.Quest().LitCount() != 1 || body.Altitude < 0.8 {
		t.Fatalf("%.2f m up its steps, the beacon burns: %v", body.Altitude, burning)
	}
	first, _ := r.Engine.Placement(site.ID)

	r.Press(controls.Jump)
	r.Hold(still, 10)
	r.Press(controls.Jump)
	r.Until("the updraft lifted the glider", still, func() bool { return body.Altitude > 1500 })
	r.Face(body.Position, vec{60000, 0, 9000})
	r.Until("the beacon was evicted", controls.Input{Move: running.Move}, func() bool { exists, _ := r.burns(site); return !exists })
	if r.Schedule.World().Alive(first) {
		t.Fatal("the beacon's entity outlived its eviction")
	}

	r.Press(controls.Map)
	r.Press(controls.NextPin)
	r.Press(controls.Use)
	r.awaitArrival()
	if _, burning := r.burns(site); !burning || r.distanceTo(vec{site.X, 0, site.Z}) > 15 || r.Maps.IsOpen() {
		t.Errorf("back at %.0f, the beacon burns: %v", body.Position, burning)
	}
}

func TestBridgesCarryARunnerOverTheWater(t *testing.T) {
	r := playSample(t)
	for path, near := range map[string]vec{"sample/stone-bridge": {36446, 0, 5182}, "sample/trestle-bridge": {25426, 0, 7648}} {
		r.Player.TravelTo(near[0], near[2], 0)
		r.awaitArrival()
		bridge, box := r.nearest(path)
		along := func(z float64) vec { return bridge.Position.Add(bridge.Rotation().Mul3x1(vec{0, 0, z})) }
		start := along(box.Min[2] - 3)
		r.Player.TravelTo(start[0], start[2], 0)
		r.awaitArrival()
		highest := 0.0
		r.AfterTick = func() {
			if highest = max(highest, r.Player.Body.Altitude); r.Player.Body.Gait != player.Walking {
				t.Fatalf("on the %s the player left the roadway at %.1f", path, r.Player.Body.Position)
			}
		}
		r.runTo(along(box.Max[2] + 3))
		if r.AfterTick = nil; highest < 3 {
			t.Errorf("the %s lifted the player only %.1f m", path, highest)
		}
	}
}

func TestDarkBeaconsRefuseTravelAndTheLastOneEndsTheGame(t *testing.T) {
	sites := []beacons.Site{{ID: 1, Name: "near", X: 100, Z: 97}, {ID: 2, Name: "far", X: 100, Z: 40}}
	r := play(t, field().World(), game.Options{Width: 96, Height: 54}, adventure.Options{Beacons: sites})
	r.Settle()
	r.Press(controls.Map)
	r.Press(controls.NextPin)
	r.Press(controls.Use)
	if _, underWay := r.Player.Journey(); underWay || !r.Maps.IsOpen() || r.Quest().LitCount() != 0 {
		t.Fatal("choosing a dark beacon on the map did something")
	}
	r.Press(controls.Back)
	r.Press(controls.Use)
	if r.Ended() || !r.Quest().Pins[0].Lit || !r.Quest().Pins[1].Goal {
		t.Fatalf("after one beacon the pins are %+v", r.Quest().Pins)
	}
	r.runTo(vec{100, 0, 44})
	if r.Press(controls.Use); !r.Ended() {
		t.Error("the game did not end")
	}
}

func TestEveryBeaconCanBeReachedByGlidingFromAnother(t *testing.T) {
	world, sites := sample.World(), sample.Beacons()
	world.TerrainZoom = 1 // fine enough for mountains, given the clearance
	ground := assets.HeightReader{World: world}
	glides := func(from, to beacons.Site) bool {
		const clearance = 150
		length := math.Hypot(to.X-from.X, to.Z-from.Z)
		for along := 0.0; along < length; along += 200 {
			height, _, err := ground.At(t.Context(), from.X+(to.X-from.X)*along/length, from.Z+(to.Z-from.Z)*along/length)
			if err != nil {
				t.Fatal(err)
			}
			if world.MaxHeight+beacons.UpdraftTop-along/player.GlideRatio < height+clearance {
				return false
			}
		}
		return true
	}
	for reached := 1; reached < len(sites); reached++ {
		if !slices.ContainsFunc(sites[:reached], func(from beacons.Site) bool { return glides(from, sites[reached]) }) {
			t.Errorf("no earlier beacon is high enough to glide to %s", sites[reached].Name)
		}
	}
}

func TestASettledTickAllocatesNothing(t *testing.T) {
	r := playSample(t)
	r.Hold(still, 120)
	if allocations := testing.AllocsPerRun(100, func() { r.Hold(controls.Input{Look: mgl64.Vec2{1e-4, 0}}, 1) }); allocations > 0 {
		t.Errorf("a tick makes %g allocations", allocations)
	}
}
