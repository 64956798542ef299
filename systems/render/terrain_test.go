package render_test

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/render"
)

// expectGroundBelow fails if there is sky under a row of the picture.
func (s *stage) expectGroundBelow(row int, picture *image.RGBA, isSky func(colour) bool) {
	s.t.Helper()
	for i := row * width; i < width*height; i++ {
		if isSky(pixelAt(picture, i%width, i/width)) {
			s.fail(picture, "there is a gap in the ground at %d,%d", i%width, i/width)
		}
	}
}

func isMagenta(c colour) bool { return c == magenta }

func TestACliffAcrossABorderBetweenLevelsShowsNoCrack(t *testing.T) {
	// The cliff wanders over the middle of the world, a border of every level, so neighbours disagree about it by its whole height.
	source := painted(testworld.New(32768, 5, 0, 1030, func(x, z float64) float64 {
		rough := 15 + 15*math.Sin(x/37)*math.Sin(z/41)
		if z < 16384+300*math.Sin(x/150) {
			return 1000 + rough
		}
		return rough
	}), grass)
	s, random := newStage(t, source, plain, roomy), rand.New(rand.NewPCG(2, 2))
	s.clock.Delay = func() time.Duration { return time.Duration(random.IntN(200)) * time.Millisecond }
	s.shoot(vec{16000, 1500, 18000}, vec{16000, 0, 16000})
	for range 6 {
		eye := vec{16384 + 3000*random.NormFloat64(), 1100 + 1000*random.Float64(), 16384 + 1500*random.NormFloat64()}
		s.aim(eye, eye.Add(vec{random.NormFloat64(), 0, random.NormFloat64() - 1}.Normalize()).Sub(vec{0, 0.9, 0}))
		for range 8 { // while levels far apart lie side by side
			s.tick()
			s.tick()
			s.tick()
			s.expectGroundBelow(0, s.draw(), isMagenta)
		}
	}
}

func TestAShoreShowsNoCrack(t *testing.T) {
	source := painted(testworld.New(32768, 5, -60, 60, func(x, z float64) float64 { return 60 * math.Sin(x/210) * math.Sin(z/170) }), colour{0, 0, 0, 255})
	source.HasWater = true
	s, random := newStage(t, source, render.Options{}, roomy), rand.New(rand.NewPCG(4, 4))
	s.renderer.Tint = render.TintByResidency // all patches turn green, unlike the open sea behind them
	for range 8 {
		eye := vec{16384 + 1000*random.NormFloat64(), 300, 16384 + 1000*random.NormFloat64()}
		picture := s.shoot(eye, eye.Add(vec{random.NormFloat64(), 0, random.NormFloat64()}.Normalize()).Sub(vec{0, 0.7, 0}))
		s.expectGroundBelow(0, picture, func(c colour) bool { return c[1] < c[2] })
	}
}

func TestATeleportUnderLatencyShowsGroundInEveryFrame(t *testing.T) {
	// The valleys are too narrow for the floor, whose ground is then far above the eye.
	source := painted(testworld.New(16384, 5, 0, 200, func(x, _ float64) float64 { return min(200, 8*math.Abs(math.Mod(x, 256)-96)) }), grass)
	s, random := newStage(t, source, plain, 32<<20), rand.New(rand.NewPCG(6, 6))
	s.clock.Delay = func() time.Duration { return 100 * time.Millisecond }
	s.shoot(vec{8000, 400, 8000}, vec{8000, 300, 7000})
	for range 5 {
		x, z := 96+256*float64(16+random.IntN(32)), 4000+8000*random.Float64()
		eye := vec{x, source.Height(x, z) + 2, z}
		s.aim(eye, eye.Add(vec{random.NormFloat64(), 0, random.NormFloat64()}.Normalize()).Sub(vec{0, 0.3, 0}))
		for range 20 {
			s.tick()
			s.expectGroundBelow(52, s.draw(), isMagenta) // the horizon is at row 38
		}
	}
}

func TestAWorldFarFromTheOriginDrawsTheSameFrames(t *testing.T) {
	frames := func(offset float64) (pictures []*image.RGBA) {
		source := testworld.New(256, 0, 0, 8, func(x, z float64) float64 { return 4 + 4*math.Sin((x-offset)/8)*math.Sin((z+offset)/8) })
		source.OriginX, source.OriginZ, source.ImageryZoom = offset, -offset, 1
		source.Colour = func(_ caches.TileKey, x, z float64) colour {
			return colour{uint8(int(x-offset) % 2 * 200), uint8(int(z+offset) % 2 * 200), 90, 255}
		}
		shift := vec{offset, 0, -offset}
		new(reference).place(source, assets.Transform{Position: shift.Add(vec{128, 4, 110}), Yaw: 30}, testworld.Box(testworld.House, red))
		s := newStage(t, source, render.Options{}, roomy)
		for frame := range 8 {
			eye := shift.Add(vec{128 + float64(frame)/100, 10, 128})
			pictures = append(pictures, s.shoot(eye, eye.Add(vec{0, -0.25, -1})))
		}
		return pictures
	}
	home, away := frames(0), frames(20_000_000)
	for frame := range home {
		differing := 0
		for i := range width * height {
			if !near(pixelAt(home[frame], i%width, i/width), pixelAt(away[frame], i%width, i/width), 1) {
				differing++
			}
		}
		if differing > 0 || frame > 0 && bytes.Equal(away[frame].Pix, away[frame-1].Pix) {
			t.Errorf("in frame %d, %d pixels differ 20,000 km away, or a centimetre moved nothing", frame, differing)
		}
	}
}

func TestTilesSideBySideInTheAtlasBleedNothing(t *testing.T) {
	// Every tile is one pure colour, gutter and all, so any mixture came from another slot.
	palette := []colour{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {0, 0, 0, 255}}
	source := testworld.Level(4096)
	source.ImageryZoom = 4
	source.Colour = func(key caches.TileKey, _, _ float64) colour { return palette[(key+key>>3)%4] }
	s := newStage(t, source, plain, roomy)
	for _, eye := range []vec{{2048, 0.3, 2048.2}, {2040, 30, 2060}, {2048, 3000, 2100}} {
		picture, pure, kinds := s.shoot(eye, vec{2047.5, 0, 2047}), 0, 0
		for _, c := range append(palette, magenta) {
			pure, kinds = pure+count(picture, c), kinds+min(count(picture, c), 1)
		}
		if pure != width*height || kinds < 2 {
			s.fail(picture, "from %v, %d pixels are mixtures, among %d colours", eye, width*height-pure, kinds)
		}
	}
}

func TestMagnifiedImageryIsFilteredAcrossTiles(t *testing.T) {
	source := testworld.Level(512)
	source.ImageryZoom = 1
	source.Colour = func(_ caches.TileKey, x, _ float64) colour { return colour{uint8(int(x) % 2 * 240), 0, 0, 255} }
	s := newStage(t, source, plain, roomy)
	viewer, _ := s.camera()
	viewer.Lens, viewer.MetresPerPixel = components.TopDown, 1.0/40
	picture := s.shoot(vec{256, 0, 100}, vec{256, 0, 99}) // on the border of two tiles
	for x := range width {
		metres := 256 + (float64(x)+0.5-width/2)/40
		if want := 240 * math.Abs(math.Mod(metres+0.5, 2)-1); math.Abs(float64(pixelAt(picture, x, 80)[0])-want) > 2 {
			s.fail(picture, "column %d has red %d, want %.0f", x, pixelAt(picture, x, 80)[0], want)
		}
	}
}

func TestTopDownFitsTheDataWithNorthUp(t *testing.T) {
	// 3:2 like the picture, and not a power of two.
	source := testworld.New(1024, 2, 0, 90, func(x, z float64) float64 { return (x + z) / 20 })
	source.Data, source.ImageryZoom = assets.Rect{MaxX: 903, MaxZ: 602}, 2
	quarters := [2][2]colour{{red, blue}, {yellow, grass}}
	source.Colour = func(_ caches.TileKey, x, z float64) colour { return quarters[min(int(z/301), 1)][min(int(x/451.5), 1)] }
	s := newStage(t, source, plain, roomy)
	viewer, _ := s.camera()
	viewer.Lens = components.TopDown
	picture := s.shoot(vec{451.5, 0, 301}, vec{451.5, 0, 0})
	corners := [2][2]colour{{pixelAt(picture, 0, 0), pixelAt(picture, width-1, 0)}, {pixelAt(picture, 0, height-1), pixelAt(picture, width-1, height-1)}}
	if corners != quarters || count(picture, magenta) != 0 {
		s.fail(picture, "the corners are %v, and %d pixels are empty", corners, count(picture, magenta))
	}
}

func TestSlopesAreLitAndDistanceIsHazy(t *testing.T) {
	grey := colour{120, 120, 120, 255}
	source := painted(testworld.New(65536, 6, 0, 60, func(x, z float64) float64 {
		return max(0, 60-math.Abs(x-32768)/2-max(0, math.Abs(z-32500)-100))
	}), grey)
	s := newStage(t, source, render.Options{}, roomy)
	picture := s.shoot(vec{32768, 400, 32900}, vec{32768, 200, 32400})
	sunny, shaded, level := pixelAt(picture, width/2-12, 130), pixelAt(picture, width/2+12, 130), pixelAt(picture, 10, 150)
	if !near(level, grey, 3) || sunny[0] < level[0]+10 || shaded[0] > level[0]-10 {
		s.fail(picture, "level ground is %v, the west slope %v and the east slope %v", level, sunny, shaded)
	}
	if far := pixelAt(picture, 10, 28); far[2] < level[2]+20 || far[2] <= far[0] {
		s.fail(picture, "near ground is %v and far ground %v", level, far)
	}
}

func TestASubImageIsDrawnLikeAWholeOne(t *testing.T) {
	source := painted(testworld.Level(256), grass)
	new(reference).place(source, assets.Transform{Position: vec{128, -2, 110}, Yaw: 30}, testworld.Box(testworld.House, red))
	s := newStage(t, source, render.Options{}, roomy)
	whole := s.shoot(vec{128, 5, 128}, vec{128, 2, 110})
	s.target, _ = ebiten.NewImage(400, 300).SubImage(image.Rect(0, 0, width, height).Add(image.Pt(70, 33))).(*ebiten.Image)
	part, differing := s.draw(), 0
	for i := range width * height {
		if !near(pixelAt(whole, i%width, i/width), pixelAt(part, 70+i%width, 33+i/width), 1) {
			differing++
		}
	}
	if differing > 5 { // an edge may round the other way
		s.fail(part, "%d pixels differ", differing)
	}
}

func TestRewritingLayersHoldsTheHeapLevel(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs 2,200 frames")
	}
	s := newStage(t, painted(testworld.Level(256), grass), plain, systems.MinBudget)
	device, tile, corner := new(render.Device), new(assets.ImageTile), make([]byte, 4)
	if err := device.AddPage(systems.Page{Width: 2048, Height: 1024}); err != nil {
		t.Fatal(err)
	}
	defer device.RemovePages()
	s.shoot(vec{128, 30, 128}, vec{128, 0, 100})
	s.target, _ = s.target.SubImage(image.Rect(0, 0, 1, 1)).(*ebiten.Image)
	heapAfter := func(frames int) uint64 {
		for frame := range frames {
			// The stage's atlas is rewritten and drawn from; the other is only ever written.
			if err := device.WriteTile(frame%21, tile); err != nil {
				t.Fatal(err)
			}
			if frame%4 == 0 {
				s.engine.Invalidate(assets.Rect{MinX: 1, MinZ: 1, MaxX: 2, MaxZ: 2})
			}
			s.tick()
			s.renderer.Draw(s.target, s.viewer)
			loop.NextFrame()
		}
		s.target.ReadPixels(corner)
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return memory.HeapAlloc
	}
	early, before := heapAfter(200), s.engine.Stats().Loads.Completed
	late := heapAfter(2000)
	// Were the pixels of each write kept, these frames would add 600 MiB.
	if rewrites := s.engine.Stats().Loads.Completed - before; late > early+8<<20 || rewrites < 400 {
		t.Errorf("after %d more loads the heap went from %d to %d", rewrites, early, late)
	}
}
