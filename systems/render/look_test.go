package render_test

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems/render"
)

// difference returns the mean change of green between two pictures, over some rows.
func difference(a, b *image.RGBA, top, bottom int) (mean float64) {
	for i := top * width; i < bottom*width; i++ {
		mean += math.Abs(float64(pixelAt(a, i%width, i/width)[1]) - float64(pixelAt(b, i%width, i/width)[1]))
	}
	return mean / float64((bottom-top)*width)
}

func TestTerrainMorphsIntoItsFinerLevel(t *testing.T) {
	// A ridge across the view, whose outline gains detail as its chunks refine.
	source := painted(testworld.New(8192, 3, 0, 460, func(x, z float64) float64 {
		return max(0, 400+20*math.Sin(x/23)+30*math.Sin(x/95)-math.Abs(z-3072))
	}), grass)
	s := newStage(t, source, plain, roomy)
	s.target = ebiten.NewImage(4*width, 4*height) // so that what would pop by a pixel pops by four
	var last *image.RGBA
	var lastZoom, lastChanged, refinements int
	for z := 5300.0; z > 5100; z -= 8 {
		picture, zoom := s.shoot(vec{3000, 400, z}, vec{3000, 400, 0}), 0
		for _, patch := range s.engine.View(s.viewer).Patches {
			if source.TileRect(patch.Key).Contains(3000, 3000) {
				zoom = patch.Key.Zoom()
			}
		}
		changed := 0
		for at := 0; last != nil && at < len(picture.Pix); at += 4 {
			if picture.Pix[at] != last.Pix[at] {
				changed++
			}
		}
		if lastChanged > 0 && zoom != lastZoom {
			if refinements++; changed > lastChanged*3/2 {
				s.fail(picture, "the step to zoom %d changed %d pixels, and the one before it %d", zoom, changed, lastChanged)
			}
		}
		last, lastZoom, lastChanged = picture, zoom, changed
	}
	if refinements == 0 {
		t.Error("the ridge never changed level")
	}
}

func TestAPlacementThatArrivesInViewDithersIn(t *testing.T) {
	source := void()
	new(reference).place(source, assets.Transform{}, box(vec{-5, -5, -5}, vec{5, 5, 5}, red))
	s := newStage(t, source, plain, roomy)
	s.clock.Delay = func() time.Duration { return 50 * time.Millisecond }
	s.aim(vec{0, 0, 30}, vec{})
	shown, steps := 0, 0
	for !s.engine.Progress(s.viewer).Settled {
		s.tick()
		now := count(s.draw(), red)
		if now < shown || now > shown+300 {
			t.Fatalf("in one tick the box went from %d to %d pixels", shown, now)
		}
		shown, steps = now, steps+min(now-shown, 1)
	}
	if steps < 15 || shown != 56*56 {
		t.Errorf("it came in %d steps, and settled at %d pixels", steps, shown)
	}
}

func TestDistantGroundDoesNotShimmer(t *testing.T) {
	random, source := rand.New(rand.NewPCG(1, 1)), testworld.Level(8192)
	source.ImageryZoom = 3
	source.Colour = func(caches.TileKey, float64, float64) colour { return colour{0, uint8(random.IntN(256)), 0, 255} }
	s := newStage(t, source, plain, roomy)
	flicker := func() float64 {
		// Far ground moves a small part of a pixel, so nearly all that changes there is aliasing.
		return difference(s.shoot(vec{4096, 100, 6000}, vec{4096, 100, 0}), s.shoot(vec{4096, 100, 5994}, vec{4096, 100, 0}), 88, 96)
	}
	filtered := flicker()
	s.renderer.Hurried = true
	if hurried := flicker(); filtered > hurried/2.5 {
		t.Errorf("far ground flickers by %.1f, and by %.1f with no filter along the view", filtered, hurried)
	}
}

func TestGroundUnderfootHasGrainThatStaysPut(t *testing.T) {
	grey := colour{128, 128, 128, 255}
	s := newStage(t, painted(testworld.Level(16384), grey), render.Options{}, roomy)
	// The two eyes are on either side of where the grain's origin moves, and look at the same ground.
	here, there := s.shoot(vec{6143.999, 1.7, 8000}, vec{6143.999, 0, 7997}), s.shoot(vec{6144.001, 1.7, 8000}, vec{6144.001, 0, 7997})
	aside := s.shoot(vec{6145, 1.7, 8000}, vec{6145, 0, 7997})
	if same, moved := difference(here, there, 100, height), difference(here, aside, 100, height); same > 1.5 || moved < 6 {
		s.fail(here, "two millimetres change the ground by %.1f, and a metre by %.1f", same, moved)
	}
}

func TestWaterIsLevelAndShowsItsBedOnlyNearTheShore(t *testing.T) {
	source := painted(testworld.New(1024, 0, -51.2, 51.2, func(x, _ float64) float64 { return (x - 512) / 10 }), colour{200, 160, 0, 255})
	source.HasWater = true
	new(reference).place(source, assets.Transform{Position: vec{300, -10, 512}}, box(vec{-20, 0, -20}, vec{20, 5, 20}, red))
	s := newStage(t, source, render.Options{}, roomy)
	viewer, _ := s.camera()
	viewer.Lens, viewer.MetresPerPixel = components.TopDown, 2
	picture := s.shoot(vec{450, 0, 512}, vec{450, 0, 0})
	deep, shallow, dry := pixelAt(picture, 45, 80), pixelAt(picture, 147, 80), pixelAt(picture, 170, 80)
	if deep[0] > 40 || deep[2] < 80 || shallow[0] < deep[0]+40 || shallow[2] < 30 || dry[2] != 0 {
		s.fail(picture, "over a sunken box it is %v, in the shallows %v, and on land %v", deep, shallow, dry)
	}
}

func TestAFigureIsHiddenByTerrainAndFollowsItsEntity(t *testing.T) {
	source := painted(testworld.Level(256), grass)
	s, scene := newStage(t, source, plain, roomy), reference{ground: source}
	body := box(vec{-1, -1, -1}, vec{1, 1, 1}, blue)
	mesh, err := s.renderer.AddMesh(testworld.Model(body)())
	if err != nil {
		t.Fatal(err)
	}
	figures := generic.NewMap2[render.Figure, components.Transform](s.schedule.World())
	entity := figures.NewWith(&render.Figure{Mesh: mesh}, &components.Transform{})
	_, at := figures.Get(entity)
	*at = components.Transform{Position: vec{128, 0.2, 122}, Yaw: 30, Roll: 20}
	scene.add(*at, []assets.Part{body})
	expectSeen(t, scene.check(s, vec{128, 3, 128}, at.Position, 1), 500, blue, grass)

	s.renderer.RemoveMesh(mesh)
	if _, err := s.renderer.AddMesh(new(assets.Model)); err == nil || count(s.draw(), blue) != 0 {
		t.Error("a mesh with no levels was taken, or a removed one is still drawn")
	}
}

func TestDrawingFromAsideOrdersTerrainForThatEye(t *testing.T) {
	source := testworld.New(256, 0, 0, 40, func(x, z float64) float64 { return 20 + 20*math.Sin(x/17)*math.Sin(z/23) })
	source.Colour = func(_ caches.TileKey, x, z float64) colour { return colour{uint8(x * 0.9), uint8(z * 0.9), 0, 255} }
	s := newStage(t, source, plain, roomy)
	viewer, _ := s.camera()
	viewer.Width, viewer.Height = 8*width, 8*height // full detail everywhere, whichever eye streams
	want := s.shoot(vec{240, 45, 240}, vec{128, 10, 128})
	_, at := s.camera()
	aside := *at
	s.shoot(vec{20, 45, 20}, vec{128, 10, 128})
	s.renderer.DrawFrom(s.target, s.viewer, aside)
	got := image.NewRGBA(want.Rect)
	if s.target.ReadPixels(got.Pix); difference(got, want, 0, height) > 1 {
		s.fail(got, "it differs by %.1f from the view that streams there", difference(got, want, 0, height))
	}
}
