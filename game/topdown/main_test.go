package topdown_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/flat"
	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/topdown"
	"github.com/overland-engine/overland/internal/testing/pixeltest"
	"github.com/overland-engine/overland/internal/testing/playtest"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/render"
)

var loop pixeltest.Loop

func TestMain(m *testing.M) { os.Exit(loop.Main(m)) }

type point = topdown.Point

var magenta = color.RGBA{255, 0, 255, 255}

// speckle gives each pixel a colour unlike its neighbours' and unlike magenta.
func speckle(x, y int) color.NRGBA {
	hash := uint32(x)*0x9e3779b1 ^ uint32(y)*0x85ebca77
	hash = (hash ^ hash>>15) * 0x2c1b3c6d
	return color.NRGBA{uint8(hash >> 24), uint8(hash>>16) | 128, uint8(hash >> 8), 255}
}

// glassy is speckle with every kind of alpha.
func glassy(x, y int) color.NRGBA {
	c := speckle(x, y)
	c.A = [...]uint8{0, 100, 255, 255}[c.R&3]
	return c
}

func encode(t *testing.T, r image.Rectangle, colour flat.PixelFunc) []byte {
	pixels := image.NewNRGBA(r)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			pixels.SetNRGBA(x, y, colour(x, y))
		}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, pixels); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func packed(t *testing.T, world *assets.World) *assets.World {
	dir := t.TempDir()
	if err := bake.Write(t.Context(), world, dir, bake.Options{}); err != nil {
		t.Fatal(err)
	}
	return must(pack.Open(os.DirFS(dir), dir))
}

// sparseGrid spans the origin, in chunks that are out of step with the tiles. It is baked, so the
// tiles that hold nothing are absent.
func sparseGrid(t *testing.T, options flat.Options) (*assets.World, flat.PixelFunc) {
	const width, height = 100, 72
	files, rects := fstest.MapFS{}, []image.Rectangle{}
	for _, at := range []image.Point{{-1, -1}, {0, -1}, {0, 0}, {-2, 0}, {1, 1}, {-9, -8}, {12, 5}} {
		rects = append(rects, image.Rect(0, 0, width, height).Add(image.Pt(at.X*width, at.Y*height)))
		files[fmt.Sprintf("chunks/%d_%d.png", at.X, at.Y)] = &fstest.MapFile{Data: encode(t, rects[len(rects)-1], glassy)}
	}
	return packed(t, must(flat.FromFiles(files, "chunks/{x}_{y}.png", options))), func(x, y int) color.NRGBA {
		for _, r := range rects {
			if image.Pt(x, y).In(r) {
				return glassy(x, y)
			}
		}
		return color.NRGBA{}
	}
}

// stage is a game with a top-down camera, inside the game loop.
type stage struct {
	*playtest.Rig
	t      testing.TB
	camera *topdown.Camera
	screen *ebiten.Image
}

func newStage(t testing.TB, world *assets.World, width, height int, look render.Options) *stage {
	loop.Need(t)
	r := playtest.New(t, world, game.Options{Width: width, Height: height, Render: look, Streaming: systems.Options{Budget: 128 << 20}})
	s := &stage{r, t, topdown.Install(r.Game), ebiten.NewImage(width, height)}
	t.Cleanup(s.screen.Deallocate)
	return s
}

var (
	plain      = render.Options{Plain: true}
	seeThrough = render.Options{Backdrop: color.Transparent}
)

func (s *stage) tick() { s.Hold(controls.Input{}, 1) }

func (s *stage) frame() *image.RGBA {
	s.Draw(s.screen)
	picture := image.NewRGBA(s.screen.Bounds())
	s.screen.ReadPixels(picture.Pix)
	loop.NextFrame()
	return picture
}

func near(got color.RGBA, want color.Color, tolerance float64) bool {
	r, g, b, a := want.RGBA()
	off := func(got uint8, want uint32) float64 { return math.Abs(float64(got) - float64(want)/257) }
	return max(off(got.R, r), off(got.G, g), off(got.B, b), off(got.A, a)) <= tolerance
}

// each fails the test at the first pixel of a frame that is not as it should be.
func (s *stage) each(right func(x, y int, got color.RGBA) bool) {
	s.t.Helper()
	picture := s.frame()
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if got := picture.RGBAAt(x, y); !right(x, y, got) {
				s.t.Fatalf("pixel %d, %d is %v, in %+v", x, y, got, s.camera.View)
			}
		}
	}
}

// expectSource allows half a step for premultiplying, so an opaque pixel must be exact. A pixel
// whose middle is within slip of the edge between two of the source's may show either.
func (s *stage) expectSource(source flat.PixelFunc, slip float64) {
	s.t.Helper()
	s.each(func(x, y int, got color.RGBA) bool {
		for _, off := range [...]point{{}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}, {0, -1}, {1, 0}, {-1, 0}, {0, 1}} {
			at := s.camera.ToWorld(point{float64(x) + 0.5, float64(y) + 0.5}.Add(off.Mul(slip))).Mul(1 / s.camera.PixelSize)
			if near(got, source(int(math.Floor(at[0])), int(math.Floor(at[1]))), 0.51) {
				return true
			}
		}
		return false
	})
}

// expectNoHole wants speckle all over the data, and magenta around it.
func (s *stage) expectNoHole(data assets.Rect) {
	s.t.Helper()
	margin := 0.1 / s.camera.Zoom
	s.each(func(x, y int, got color.RGBA) bool {
		at := s.camera.ToWorld(point{float64(x) + 0.5, float64(y) + 0.5})
		if data.Padded(-margin).Contains(at[0], at[1]) {
			return got.G >= 128
		}
		return got == magenta || data.Padded(margin).Contains(at[0], at[1])
	})
}
