package render_test

import (
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/internal/testing/pixeltest"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/executor"
	"github.com/overland-engine/overland/systems/render"
)

var loop pixeltest.Loop

func TestMain(m *testing.M) { os.Exit(loop.Main(m)) }

const width, height = 240, 160

type colour = [4]uint8

var (
	magenta = colour{255, 0, 255, 255}
	grass   = colour{40, 160, 60, 255}
	red     = colour{220, 30, 30, 255}
	blue    = colour{30, 60, 220, 255}
	yellow  = colour{230, 210, 40, 255}
	white   = colour{255, 255, 255, 255}
)

func painted(source *testworld.Source, c colour) *testworld.Source {
	source.Colour = func(caches.TileKey, float64, float64) colour { return c }
	return source
}

// stage is an engine and a renderer inside the game loop.
type stage struct {
	t        testing.TB
	schedule *ecs.Schedule
	clock    *executor.Stepped
	engine   *systems.Engine
	renderer *render.Renderer
	viewer   ecs.Entity
	target   *ebiten.Image
}

var plain = render.Options{Plain: true}

func newStage(t testing.TB, source *testworld.Source, look render.Options, budget int64) *stage {
	t.Helper()
	loop.Need(t)
	s := &stage{t: t, schedule: ecs.NewSchedule(), clock: new(executor.Stepped), target: ebiten.NewImage(width, height)}
	device := new(render.Device)
	var err error
	s.engine, err = systems.Install(s.schedule, source.World(), systems.Options{
		Budget: budget, Executor: s.clock, Device: device, Report: func(problem error) { t.Log(problem) },
	})
	if err != nil {
		t.Fatal(err)
	}
	s.renderer = render.New(s.schedule.World(), s.engine, device, look)
	s.viewer = s.engine.AddViewer(components.Viewer{Width: width, Height: height}, components.Transform{})
	t.Cleanup(func() {
		s.engine.Close()
		s.renderer.Close()
		s.target.Deallocate()
		loop.NextFrame()
	})
	return s
}

const roomy = 64 << 20

func (s *stage) camera() (*components.Viewer, *components.Transform) {
	both := generic.NewMap2[components.Viewer, components.Transform](s.schedule.World())
	return both.Get(s.viewer)
}

func (s *stage) aim(eye, target mgl64.Vec3) {
	_, at := s.camera()
	at.Position = eye
	at.LookAt(target)
}

func (s *stage) tick() {
	s.clock.Advance(time.Second / 60)
	s.schedule.Tick()
}

// shoot draws the view from an eye once it has settled.
func (s *stage) shoot(eye, target mgl64.Vec3) *image.RGBA {
	s.t.Helper()
	s.aim(eye, target)
	for range 1000 {
		if s.tick(); s.engine.Progress(s.viewer).Settled {
			return s.draw()
		}
	}
	s.t.Fatal("the view never settled")
	return nil
}

func (s *stage) draw() *image.RGBA {
	s.renderer.Draw(s.target, s.viewer)
	picture := image.NewRGBA(s.target.Bounds())
	s.target.ReadPixels(picture.Pix)
	loop.NextFrame()
	return picture
}

func pixelAt(picture *image.RGBA, x, y int) colour {
	return colour(picture.Pix[picture.PixOffset(x, y):])
}

func near(a, b colour, tolerance float64) bool {
	for c := range a {
		if math.Abs(float64(a[c])-float64(b[c])) > tolerance {
			return false
		}
	}
	return true
}

func count(picture *image.RGBA, c colour) (n int) {
	for at := 0; at < len(picture.Pix); at += 4 {
		if near(colour(picture.Pix[at:]), c, 2) {
			n++
		}
	}
	return n
}

// fail keeps the picture, for go test -artifacts.
func (s *stage) fail(picture *image.RGBA, format string, values ...any) {
	s.t.Helper()
	if file, err := os.Create(filepath.Join(s.t.ArtifactDir(), "picture.png")); err == nil {
		defer file.Close()
		if err := png.Encode(file, picture); err != nil {
			s.t.Log(err)
		}
	}
	s.t.Fatalf(format, values...)
}

// place adds a model of these parts to a source and to the scene that the rays are cast in.
func (r *reference) place(source *testworld.Source, at assets.Transform, parts ...assets.Part) {
	path := string(rune('a' + len(source.Baked)))
	source.Baked[path] = testworld.Model(parts...)
	source.Place(uint64(source.PlacementCount), path, source.Baked[path]().Bounds(), at)
	r.add(at, parts)
}
