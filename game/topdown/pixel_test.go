package topdown_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/flat"
	"github.com/overland-engine/overland/assets/picture"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/systems/render"
)

func oneImage(t *testing.T, width, height int) (*assets.World, flat.PixelFunc) {
	path, bounds := filepath.Join(t.TempDir(), "map.png"), image.Rect(0, 0, width, height)
	if err := os.WriteFile(path, encode(t, bounds, glassy), 0o600); err != nil {
		t.Fatal(err)
	}
	raster := must(picture.Open(t.Context(), path))
	defer raster.Close()
	world := &assets.World{Info: picture.FlatWorld(raster, 1)}
	imagery := picture.Stretch(raster, world.Info)
	world.Imagery, world.ImageryZoom, world.PixelArt = imagery, imagery.Zoom(), true
	return packed(t, world), func(x, y int) color.NRGBA {
		if !image.Pt(x, y).In(bounds) {
			return color.NRGBA{}
		}
		return glassy(x, y)
	}
}

func TestAWholeZoomShowsExactlyTheSourcesPixels(t *testing.T) {
	one, oneSource := oneImage(t, 777, 531)
	grid, gridSource := sparseGrid(t, flat.Options{PixelArt: true})
	fine, fineSource := sparseGrid(t, flat.Options{PixelArt: true, PixelSize: 0.1})
	for _, c := range []struct {
		name    string
		world   *assets.World
		source  flat.PixelFunc
		centres []point
	}{
		{"an image of 777×531", one, oneSource, []point{{256.3, 255.5}, {0, 0}, {770.5, 520.25}}},
		{"a sparse grid", grid, gridSource, []point{{0, 0}, {-130.5, 20.7}, {-850, -540}, {1250, 400}, {600, -300}}},
		{"a grid at 10 cm", fine, fineSource, []point{{0.03, 0}, {-85, -54}}},
		{"a world with no end", must(flat.FromPixels(glassy, flat.Options{PixelArt: true})), glassy, []point{{0, 0}, {-250e6 + 0.4, 260e6}}},
	} {
		for _, size := range []image.Point{{240, 160}, {241, 163}} {
			t.Run(fmt.Sprint(c.name, size), func(t *testing.T) {
				s := newStage(t, c.world, size.X, size.Y, seeThrough)
				for _, s.camera.Centre = range c.centres {
					for _, view := range [][2]float64{{1, 0}, {3, 0}, {1, 90}, {40, 180}} {
						s.camera.Zoom, s.camera.Yaw = view[0], view[1]
						s.Settle()
						s.expectSource(c.source, 0)
					}
				}
			})
		}
	}
}

func TestThePixelAtTheCentreIsInTheMiddleOfTheScreen(t *testing.T) {
	s := newStage(t, must(flat.FromPixels(speckle, flat.Options{PixelArt: true})), 240, 160, plain)
	s.camera.Centre, s.camera.Zoom = point{-1000, 700}, 3
	s.Settle()
	s.each(func(x, y int, got color.RGBA) bool { return got == color.RGBA(speckle(-1040+x/3, 700-27+(y+1)/3)) })
}

var corner = flat.Options{Bounds: image.Rect(-512, -512, 512, 512), PixelArt: true}

func TestASlowPanAtAnOddZoomHasNoSeam(t *testing.T) {
	for _, yaw := range []float64{0, 31} {
		for _, snap := range []bool{false, true} {
			t.Run(fmt.Sprint("yaw ", yaw, " snap ", snap), func(t *testing.T) {
				s := newStage(t, must(flat.FromPixels(glassy, corner)), 121, 80, seeThrough)
				s.camera.Centre, s.camera.Zoom, s.camera.Yaw, s.camera.Snap = point{-1, -1}, 1.37, yaw, snap
				s.Settle()
				for range 40 {
					s.camera.Centre = s.camera.Centre.Add(point{0.053, 0.031})
					s.tick()
					s.expectSource(glassy, 1.0/16)
				}
			})
		}
	}
}

// A seam in filtered imagery is a step in what should be a smooth wave.
func TestFilteredImageryHasNoSeam(t *testing.T) {
	wave := func(position float64) float64 { return 128 + 120*math.Sin(position/9) }
	source := func(x, y int) color.NRGBA {
		return color.NRGBA{uint8(wave(float64(x)+0.5) + 0.5), uint8(wave(float64(y)+0.5) + 0.5), 0, 255}
	}
	for _, c := range []struct {
		pixelArt  bool
		zoom, yaw float64
	}{{false, 1.37, 0}, {false, 5, 31}, {true, 0.73, 0}, {true, 0.4, 31}} {
		s := newStage(t, must(flat.FromPixels(source, flat.Options{Bounds: corner.Bounds, PixelArt: c.pixelArt})), 121, 80, plain)
		s.camera.Zoom, s.camera.Yaw, s.camera.Snap = c.zoom, c.yaw, false
		s.Settle()
		for range 15 {
			s.camera.Pan(point{0.073, 0.131})
			s.tick()
			s.each(func(x, y int, got color.RGBA) bool {
				at := s.camera.ToWorld(point{float64(x) + 0.5, float64(y) + 0.5})
				return near(got, color.RGBA{uint8(wave(at[0]) + 0.5), uint8(wave(at[1]) + 0.5), 0, 255}, 3)
			})
		}
	}
}

func TestSpritesAgreeWithTheTiles(t *testing.T) {
	patch := image.NewNRGBA(image.Rect(0, 0, 20, 14))
	for i := range 20 * 14 {
		patch.SetNRGBA(i%20, i/20, speckle(i%20-7, i/20-5))
	}
	holed := func(x, y int) color.NRGBA {
		if image.Pt(x+7, y+5).In(patch.Rect) {
			return color.NRGBA{}
		}
		return speckle(x, y)
	}
	s := newStage(t, must(flat.FromPixels(holed, flat.Options{Bounds: corner.Bounds, PixelArt: true, PixelSize: 0.25})), 121, 80, plain)
	sprite, byMetres := ebiten.NewImageFromImage(patch), false
	s.Schedule.Add(ecs.Overlay, "patch", func(*ecs.World) {
		options := ebiten.DrawImageOptions{GeoM: s.camera.GeoMAt(point{-7, -5}.Mul(0.25))}
		if byMetres {
			options.GeoM.Reset()
			options.GeoM.Translate(-7, -5)
			options.GeoM.Scale(0.25, 0.25)
			options.GeoM.Concat(s.camera.GeoM())
		}
		s.Screen().DrawImage(sprite, &options)
	})
	for i := range 16 {
		s.camera.Centre, s.camera.Zoom, s.camera.Yaw, byMetres = point{0.13, -0.07}.Mul(float64(i)), float64(1+i%3), float64(i/4*90), i%2 == 1
		s.Settle()
		s.expectSource(speckle, 0)
	}
}

func TestZoomingFromOnePixelToTheWholeWorldAndBackLeavesNoHole(t *testing.T) {
	bounds := image.Rect(-50_001, -30_000, 70_003, 70_001)
	chunk := image.NewNRGBA(image.Rect(0, 0, 48, 48))
	for i := range 48 * 48 {
		chunk.SetNRGBA(i%48, i/48, speckle(i%48, i/48))
	}
	chunks := flat.Chunks{Size: chunk.Rect.Max, Samples: 8, Load: func(context.Context, int, int) (image.Image, error) { return chunk, nil }}
	for name, world := range map[string]*assets.World{
		"pixels": must(flat.FromPixels(speckle, flat.Options{Bounds: bounds, PixelArt: true})),
		"chunks": must(flat.FromChunks(chunks, flat.Options{Bounds: bounds})),
		"no end": must(flat.FromPixels(speckle, flat.Options{PixelArt: true})),
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, world, 160, 100, plain)
			s.Clock.Delay = func() time.Duration { return 200 * time.Millisecond }
			data := world.Extent()
			s.camera.Fit(data)
			whole, home := s.camera.Zoom/2, point{data.MaxX - 0.5, 1234.5}
			s.camera.Centre, s.camera.Zoom = home, 160
			s.Until("the first frame came", controls.Input{}, func() bool { return s.Engine.Progress(s.Camera).Complete })
			if ticks := s.Schedule.Ticks(); ticks > 14 {
				t.Errorf("the first frame took %d ticks, which is more than one round trip", ticks)
			}
			const steps = 60
			coarse := 0
			for step := range 2*steps + 1 {
				s.camera.Zoom = whole * math.Pow(160/whole, math.Abs(float64(step-steps))/steps)
				if s.tick(); !s.Engine.Progress(s.Camera).Settled {
					coarse++
				}
				s.expectNoHole(data)
			}
			if s.Settle(); coarse < steps/2 || !s.Engine.Progress(s.Camera).Sharp {
				t.Errorf("%d frames were drawn while tiles were late, and at the end: %+v", coarse, s.Engine.Progress(s.Camera))
			}
		})
	}
}

func TestAFullScreenIsOneDrawCallAndATickAllocatesNothing(t *testing.T) {
	s := newStage(t, must(flat.FromPixels(speckle, flat.Options{Bounds: image.Rect(-2048, -2048, 2048, 2048), PixelArt: true})), 1280, 720, plain)
	s.camera.Steer(controls.Install(s.Schedule, s.Read))
	s.Settle()
	if s.frame(); s.Renderer.Stats().DrawCalls != 1 || s.Renderer.Stats().Patches != 24 {
		t.Errorf("a frame is %+v", s.Renderer.Stats())
	}
	way := 1.0
	sway := func() {
		way = -way
		s.Hold(controls.Input{Move: point{way, 0}}, 1)
	}
	for range 200 {
		sway()
	}
	if allocations := testing.AllocsPerRun(1000, sway); allocations != 0 {
		t.Errorf("a tick allocates %v times", allocations)
	}
}

// Until its tiles come, the place is drawn from the floor, whose patches are a billion pixels wide.
func TestATeleportInAWorldWithNoEndLeavesNoHole(t *testing.T) {
	world := must(flat.FromPixels(speckle, flat.Options{PixelArt: true}))
	s := newStage(t, world, 160, 100, plain)
	s.Settle()
	s.Clock.Delay = func() time.Duration { return time.Hour }
	data, floor := world.Extent(), world.TileRect(world.TileAt(2, 0, 0))
	for _, s.camera.Centre = range []point{{floor.MaxX + 3, floor.MaxZ - 7}, {floor.MinX - 11, 1e8}, {data.MaxX - 5, data.MinZ + 9}} {
		for _, view := range [][2]float64{{1, 0}, {3, 31}, {1.37, 200}} {
			s.camera.Zoom, s.camera.Yaw = view[0], view[1]
			s.tick()
			s.expectNoHole(data)
		}
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, pixelArt := range []bool{true, false} {
		b.Run(fmt.Sprint("pixel art ", pixelArt), func(b *testing.B) {
			s := newStage(b, must(flat.FromPixels(speckle, flat.Options{PixelArt: pixelArt})), 1280, 720, render.Options{})
			s.Settle()
			for b.Loop() {
				s.tick()
				s.frame()
			}
		})
	}
}
