package game_test

import (
	"image"
	"image/color"
	"math"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/generic"
	"github.com/mlange-42/arche/listener"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/game/mesh"
	"github.com/overland-engine/overland/game/topdown"
	"github.com/overland-engine/overland/internal/testing/pixeltest"
	"github.com/overland-engine/overland/internal/testing/playtest"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems/render"
)

var loop pixeltest.Loop

func TestMain(m *testing.M) { os.Exit(loop.Main(m)) }

var (
	sky    = color.RGBA{255, 0, 255, 255}
	grass  = color.RGBA{40, 160, 60, 255}
	blue   = color.RGBA{30, 60, 220, 255}
	red    = color.RGBA{220, 30, 30, 255}
	yellow = color.RGBA{230, 210, 40, 255}
	frame  = color.RGBA{1, 2, 3, 255}
)

func bytesOf(c color.RGBA) [4]uint8 { return [4]uint8{c.R, c.G, c.B, c.A} }

// scene looks north at a blue house, with a bank 4 m high behind it.
func scene(t *testing.T, options game.Options) *playtest.Rig {
	loop.Need(t)
	source := testworld.New(1024, 2, 0, 4, func(_, z float64) float64 { return min(max(8-math.Abs(z-480), 0), 4) })
	source.Colour = func(caches.TileKey, float64, float64) [4]uint8 { return bytesOf(grass) }
	source.Baked["house"] = testworld.Model(testworld.Box(testworld.House, bytesOf(blue)))
	source.Place(7, "house", testworld.House, assets.Transform{Position: mgl64.Vec3{512, 0, 500}})
	options.Render.Plain, options.FullResolution, options.Streaming.Budget = true, true, 32<<20
	r := playtest.New(t, source.World(), options)
	_, eye := r.CameraComponents()
	eye.Position = mgl64.Vec3{512, 3, 530}
	return r
}

// show draws a part of a new image once the view has settled at that part's size.
func show(r *playtest.Rig, whole, part image.Rectangle) *image.RGBA {
	target := ebiten.NewImage(whole.Dx(), whole.Dy())
	defer target.Deallocate()
	inside, _ := target.SubImage(part).(*ebiten.Image)
	r.Layout(whole.Dx(), whole.Dy())
	r.Draw(inside)
	r.Layout(whole.Dx(), whole.Dy())
	r.Settle()
	target.Fill(frame)
	r.Draw(inside)
	picture := image.NewRGBA(whole)
	target.ReadPixels(picture.Pix)
	loop.NextFrame()
	return picture
}

func count(picture *image.RGBA, c color.RGBA) (n int) {
	for at := 0; at < len(picture.Pix); at += 4 {
		p := picture.Pix[at:]
		if (mgl64.Vec3{float64(p[0]) - float64(c.R), float64(p[1]) - float64(c.G), float64(p[2]) - float64(c.B)}).Len() < 4 {
			n++
		}
	}
	return n
}

var small = image.Rect(0, 0, 200, 120)

func TestASubImageGetsThePictureThatAWholeImageOfItsSizeWould(t *testing.T) {
	for name, install := range map[string]func(g *game.Game){
		"in perspective": func(*game.Game) {},
		"from above": func(g *game.Game) {
			camera, marker := topdown.Install(g), ebiten.NewImage(2, 2)
			camera.Centre, camera.Zoom = topdown.Point{512, 500}, 4
			marker.Fill(yellow)
			g.Schedule.Add(ecs.Overlay, "marker", func(*ecs.World) {
				g.Screen().DrawImage(marker, &ebiten.DrawImageOptions{GeoM: camera.GeoMAt(topdown.Point{520, 505})})
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := scene(t, game.Options{})
			install(r.Game)
			hud.Install(r.Game).Add("badge", func(c *hud.Canvas) { c.Rect(hud.Point{4, 4}, hud.Point{10, 10}, 0xdc1e1eff) })
			part := small.Add(image.Pt(170, 33))
			alone, within := show(r, small, small), show(r, image.Rect(0, 0, 400, 400), part)
			if viewer, _ := r.CameraComponents(); image.Pt(viewer.Width, viewer.Height) != small.Size() {
				t.Errorf("the camera streams for %d×%d", viewer.Width, viewer.Height)
			}
			if count(alone, blue) < 500 || count(alone, grass) < 5000 || count(alone, red) != 100 || count(within, frame) != 400*400-200*120 {
				t.Fatalf("house %d, grass %d, badge %d, untouched %d", count(alone, blue), count(alone, grass), count(alone, red), count(within, frame))
			}
			differing := 0
			for i := range 200 * 120 {
				if alone.RGBAAt(i%200, i/200) != within.RGBAAt(part.Min.X+i%200, part.Min.Y+i/200) {
					differing++
				}
			}
			if differing > 10 {
				t.Errorf("%d pixels differ", differing)
			}
		})
	}
}

func TestARayThroughAPixelHitsWhatIsDrawnThere(t *testing.T) {
	for _, options := range []game.Options{{}, {Width: 100, Height: 100}} {
		r := scene(t, options)
		part := small.Add(image.Pt(50, 70))
		picture, wrong := show(r, image.Rect(0, 0, 300, 200), part), 0
		for i := range 200 * 120 {
			x, y := part.Min.X+i%200, part.Min.Y+i/200
			hit, found := r.Engine.Cast(r.Ray(float64(x)+0.5, float64(y)+0.5), 1000)
			if drawn := picture.RGBAAt(x, y); (found && !hit.Placement.IsZero()) != (drawn.B > 200 && drawn.R < 100) {
				wrong++
			}
		}
		if wrong > 10 || count(picture, blue) < 500 {
			t.Errorf("with %+v, %d rays disagree with the picture, which has %d pixels of house", options, wrong, count(picture, blue))
		}
	}
}

func TestTheHUDProjectsAPointToWhereItIsDrawn(t *testing.T) {
	r := scene(t, game.Options{})
	hud.Install(r.Game).Add("lid", func(c *hud.Canvas) {
		from, _ := c.Project(mgl64.Vec3{508, 6, 504})
		to, _ := c.Project(mgl64.Vec3{516, 0, 504})
		if _, seen := c.Project(mgl64.Vec3{512, 3, 600}); !seen {
			c.Rect(from, to.Sub(from), 0xdc1e1eff)
		}
	})
	if picture := show(r, image.Rect(0, 0, 300, 200), small.Add(image.Pt(50, 70))); count(picture, blue) > 0 || math.Abs(float64(count(picture, red)-32*24)) > 60 {
		t.Errorf("the lid has %d pixels, and leaves %d of the house", count(picture, red), count(picture, blue))
	}
}

func TestAGamesOwnWorldKeepsItsListenerAndItsEntitiesAreDrawn(t *testing.T) {
	type velocity struct{ mgl64.Vec3 }
	own, created := arche.NewWorld(), 0
	own.SetListener(new(listener.NewCallback(func(*arche.World, arche.EntityEvent) { created++ }, event.EntityCreated)))
	movers := generic.NewMap3[velocity, components.Transform, render.Figure](&own)
	crate := movers.NewWith(&velocity{mgl64.Vec3{0, 0, -1}}, &components.Transform{Position: mgl64.Vec3{512, 0, 510}}, &render.Figure{})

	r := scene(t, game.Options{Entities: &own})
	handle, err := r.Renderer.AddMesh(mesh.Model(testworld.Box(assets.Box{Min: mgl64.Vec3{-1, 0, -1}, Max: mgl64.Vec3{1, 2, 1}}, bytesOf(red))))
	if err != nil {
		t.Fatal(err)
	}
	_, _, figure := movers.Get(crate)
	figure.Mesh = handle
	before := count(show(r, small, small), red)
	r.Schedule.Add(ecs.Simulate, "move", func(*ecs.World) {
		v, at, _ := movers.Get(crate)
		at.Position = at.Position.Add(v.Vec3)
	})
	r.Hold(controls.Input{}, 18)
	r.Schedule.Remove("move")
	behindHouse := count(show(r, small, small), red)
	_, at, _ := movers.Get(crate)
	at.Position[0] += 15
	beside := count(show(r, small, small), red)
	at.Position[2] = 465
	if behindBank := count(show(r, small, small), red); before < 100 || behindHouse != 0 || beside < 20 || behindBank != 0 {
		t.Errorf("the crate has %d pixels before the house, %d behind it, %d beside it and %d behind the bank", before, behindHouse, beside, behindBank)
	}
	if house, ok := r.Engine.Placement(7); !ok || !own.Alive(house) || created < 10 {
		t.Errorf("the house is in the game's world: %v; its listener saw %d entities made", ok, created)
	}
	if r.Close(); !own.Alive(crate) {
		t.Error("closing took the game's own entity")
	}
}

func TestABuiltInSystemCanBeReplacedOrRemovedAndCoveringLeavesThatAlone(t *testing.T) {
	r := scene(t, game.Options{})
	all := small.Dx() * small.Dy()
	if r.Covered = true; count(show(r, small, small), frame) != all {
		t.Error("a covered picture was drawn")
	}
	if r.Covered = false; count(show(r, small, small), sky) == 0 {
		t.Error("the picture did not return")
	}
	r.Schedule.Replace("render", func(*ecs.World) { r.Screen().Fill(yellow) })
	for _, r.Covered = range []bool{true, false} {
		if count(show(r, small, small), yellow) != all {
			t.Errorf("with Covered %v, the game's own system did not draw", r.Covered)
		}
	}
	if r.Schedule.Remove("render"); count(show(r, small, small), frame) != all {
		t.Error("a removed system drew")
	}
}

func TestASystemInThePlaceOfRenderCanHaveThePictureOnAnotherImage(t *testing.T) {
	r, aside := scene(t, game.Options{}), ebiten.NewImage(small.Dx(), small.Dy())
	direct := show(r, small, small)
	r.Schedule.Replace("render", func(*ecs.World) { r.DrawPicture(aside) })
	if count(show(r, small, small), frame) != small.Dx()*small.Dy() {
		t.Error("the screen was drawn on")
	}
	picture := image.NewRGBA(small)
	if aside.ReadPixels(picture.Pix); count(direct, blue) == 0 || count(picture, blue) != count(direct, blue) {
		t.Errorf("the house has %d pixels, and %d on the screen", count(picture, blue), count(direct, blue))
	}
}

func TestEachOfTheEnginesSystemsCanBeLeftOut(t *testing.T) {
	type outcome struct{ requested, ground, house, evicted bool }
	for removed, want := range map[string]outcome{
		"none":         {true, true, true, true},
		"request-poll": {true, false, false, false},
		"streaming":    {false, false, false, false},
		"eviction":     {true, true, true, false},
		"placements":   {true, true, false, false},
	} {
		r, screen := scene(t, game.Options{Width: 200, Height: 120}), ebiten.NewImage(200, 120)
		if r.Schedule.Remove(removed) != (removed != "none") {
			t.Fatalf("there is no system %q", removed)
		}
		r.Hold(controls.Input{}, 120)
		r.Draw(screen)
		got := outcome{requested: r.Engine.Stats().Loads.Started > 0, ground: r.Engine.Ground(512, 512).Found}
		_, got.house = r.Engine.Placement(7)
		viewer, eye := r.CameraComponents()
		viewer.Distance, eye.Position = 10, mgl64.Vec3{20, 3, 20}
		r.Hold(controls.Input{}, 600)
		r.Draw(screen)
		if _, stays := r.Engine.Placement(7); !stays {
			got.evicted = got.house
		}
		if got != want {
			t.Errorf("without %s: %+v, not %+v", removed, got, want)
		}
	}
}
