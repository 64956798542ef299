package render_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems/render"
)

func crags() *testworld.Source {
	source := testworld.New(8192, 4, -130, 130, func(x, z float64) float64 {
		return 100*math.Sin(x/170)*math.Sin(z/230) + 25*math.Abs(math.Sin(x/23+z/31)) + 3*math.Sin(x/3)*math.Sin(z/2)
	})
	source.ImageryZoom = 5
	source.Colour = func(_ caches.TileKey, x, z float64) colour { return colour{uint8(int(x)), 200, uint8(int(z)), 255} }
	return source
}

func TestRoughGroundHasNoCrackFromAnyEye(t *testing.T) {
	source, random := crags(), rand.New(rand.NewPCG(1, 2))
	s := newStage(t, source, plain, roomy)
	for range 6 {
		x, z := 3500+1200*random.Float64(), 3500+1200*random.Float64()
		eye := vec{x, source.Height(x, z) + 5 + 300*random.Float64()*random.Float64(), z}
		s.shoot(eye, vec{x, -200, z + 1})
		_, at := s.camera()
		for range 8 {
			at.Yaw, at.Pitch, at.Roll = 360*random.Float64(), -50-40*random.Float64(), 360*random.Float64()
			s.tick()
			if picture := s.draw(); count(picture, magenta) > 0 {
				s.fail(picture, "from %+v, %d pixels are background", *at, count(picture, magenta))
			}
		}
	}
}

func TestAnAtlasOfSeveralPagesDrawsTheSamePicture(t *testing.T) {
	eye, target := vec{4000, 200, 4000}, vec{4300, 0, 3000}
	roomier, grown := newStage(t, crags(), render.Options{}, roomy), newStage(t, crags(), render.Options{}, 16<<20)
	want := roomier.shoot(eye, target)
	grown.shoot(eye, target)
	if err := grown.engine.SetBudget(roomy); err != nil {
		t.Fatal(err)
	}
	got := grown.shoot(eye, target)
	if one, several := roomier.renderer.Stats().DrawCalls, grown.renderer.Stats().DrawCalls; several <= one {
		t.Fatalf("%d calls against %d: the view is not on several pages", several, one)
	}
	for i := range width * height {
		if x, y := i%width, i/width; !near(pixelAt(got, x, y), pixelAt(want, x, y), 1) {
			grown.fail(got, "pixel %d,%d is %v, want %v", x, y, pixelAt(got, x, y), pixelAt(want, x, y))
		}
	}
}

func TestWaterHidesWhatIsUnderItAndNoMore(t *testing.T) {
	picture := func(low, high float64) []byte {
		source := testworld.New(1024, 0, -30, -30, func(_, _ float64) float64 { return -30 })
		source.HasWater = true
		new(reference).place(source, assets.Transform{Position: vec{512, 0, 480}}, box(vec{-5, low, -5}, vec{5, high, 5}, red))
		return newStage(t, source, render.Options{}, roomy).shoot(vec{520, 12, 512}, vec{512, 0, 480}).Pix
	}
	afloat, wading, sunk, deeper := picture(0, 4), picture(-8, 4), picture(-8, -1), picture(-20, -10)
	differing := 0
	for at := 0; at < len(afloat); at += 4 {
		if !near(colour(afloat[at:]), colour(wading[at:]), 2) {
			differing++
		}
	}
	if differing > 4 || !bytes.Equal(sunk, deeper) || bytes.Equal(afloat, sunk) {
		t.Errorf("%d pixels show a box's wet part; a sunken box is hidden: %t", differing, bytes.Equal(sunk, deeper))
	}
}
