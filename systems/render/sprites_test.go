package render_test

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems/render"
)

const spriteSide = 8 // metres

// flags is a sheet of three frames of 12×12: red; yellow with a clear right half; and white.
func flags() *image.RGBA {
	sheet := image.NewRGBA(image.Rect(100, 50, 136, 62))
	for c, area := range map[colour]image.Rectangle{red: image.Rect(100, 50, 112, 62), yellow: image.Rect(112, 50, 118, 62), white: image.Rect(124, 50, 136, 62)} {
		draw.Draw(sheet, area, image.NewUniform(color.RGBA{c[0], c[1], c[2], 255}), image.Point{}, draw.Src)
	}
	return sheet
}

func (s *stage) addSprite(sheet image.Image, at mgl64.Vec3) (*render.Sprite, *components.Transform) {
	handle, err := s.renderer.AddSheet(sheet, render.SheetOptions{FrameWidth: 12})
	if err != nil {
		s.t.Fatal(err)
	}
	sprites := generic.NewMap2[render.Sprite, components.Transform](s.schedule.World())
	return sprites.Get(sprites.NewWith(&render.Sprite{Sheet: handle, Height: spriteSide}, &components.Transform{Position: at}))
}

// pixelsFor is the side in the picture of a sprite, for a camera of 60°.
func pixelsFor(distance float64) float64 {
	return spriteSide / distance * height / 2 / math.Tan(math.Pi/6)
}

func (s *stage) expectShare(what string, picture *image.RGBA, c colour, side, share float64) {
	s.t.Helper()
	if got := float64(count(picture, c)); math.Abs(got-share*side*side) > 2*side*math.Ceil(share) {
		s.fail(picture, "%s: %.0f pixels are %v, not %.0f", what, got, c, share*side*side)
	}
}

func TestASpriteFacesTheCameraFromEverySideAndAbove(t *testing.T) {
	s := newStage(t, painted(testworld.Level(1024), grass), plain, roomy)
	feet := mgl64.Vec3{512, 0, 512}
	sprite, _ := s.addSprite(flags(), feet)
	for _, from := range []mgl64.Vec3{{0, 1, 30}, {30, 1, 0}, {-20, 20, -20}, {0, 30, 0}} {
		s.expectShare("facing", s.shoot(feet.Add(from), feet), red, pixelsFor(from.Len()), 1)
	}
	sprite.Upright = true
	s.expectShare("upright, from straight above", s.draw(), red, 1, 0)
	viewer, _ := s.camera()
	viewer.Lens, viewer.MetresPerPixel = components.TopDown, 0.25
	s.expectShare("on a map", s.shoot(feet, feet), red, 32, 1)
}

func TestAMovingSpriteIsHiddenByTerrainAndModelsAndHidesThem(t *testing.T) {
	// A bank 4 m high crosses the world at z = 480.
	source := painted(testworld.New(1024, 2, 0, 4, func(_, z float64) float64 { return min(max(8-math.Abs(z-480), 0), 4) }), grass)
	wall := testworld.Box(assets.Box{Min: mgl64.Vec3{0, 0, -1}, Max: mgl64.Vec3{20, 20, 0}}, blue)
	new(reference).place(source, assets.Transform{Position: mgl64.Vec3{512, 0, 510}}, wall)
	s := newStage(t, source, plain, roomy)
	_, at := s.addSprite(flags(), mgl64.Vec3{512, 0, 511})
	s.expectShare("before the wall", s.shoot(mgl64.Vec3{512, 4, 530}, mgl64.Vec3{512, 4, 0}), red, pixelsFor(19), 1)
	at.Position[2] = 505
	s.expectShare("half behind the wall", s.draw(), red, pixelsFor(25), 0.5)
	at.Position = mgl64.Vec3{500, 0, 468}
	s.expectShare("half behind the bank", s.draw(), red, pixelsFor(62), 0.5)
}

func TestASpriteShowsOneFrameCutOutWithNoFringe(t *testing.T) {
	for name, sheet := range map[string]func() image.Image{
		"in memory": func() image.Image { return flags() }, "on the GPU": func() image.Image { return ebiten.NewImageFromImage(flags()) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, painted(testworld.Level(1024), grass), plain, roomy)
			sprite, _ := s.addSprite(sheet(), mgl64.Vec3{512, 0, 512})
			s.shoot(mgl64.Vec3{512, 4, 524}, mgl64.Vec3{512, 4, 0})
			for frame, want := range map[int]struct {
				colour colour
				share  float64
			}{0: {red, 1}, 1: {yellow, 0.5}, 2: {white, 1}, 4: {yellow, 0.5}, -1: {white, 1}} {
				sprite.Frame = frame
				picture := s.draw()
				s.expectShare("a frame", picture, want.colour, pixelsFor(12), want.share)
				if others := width*height - count(picture, want.colour) - count(picture, grass) - count(picture, magenta); others != 0 {
					s.fail(picture, "frame %d has %d pixels of other colours", frame, others)
				}
			}
			sprite.Frame, sprite.Mirrored = 1, true
			if picture := s.draw(); !near(pixelAt(picture, width/2+20, height/2-20), yellow, 2) {
				s.fail(picture, "mirrored, the right half is clear")
			}
			s.renderer.RemoveSheet(sprite.Sheet)
			s.expectShare("with its sheet removed", s.draw(), yellow, 1, 0)
		})
	}
}

func TestASheetThatCannotBeCutIsRefused(t *testing.T) {
	s := newStage(t, testworld.Level(64), plain, roomy)
	for _, bad := range []struct{ side, frame int }{{0, 0}, {16, -1}, {16, 17}, {4096, 0}, {2048, 64}} {
		picture := image.Rect(0, 0, bad.side, bad.side)
		if handle, err := s.renderer.AddSheet(picture, render.SheetOptions{FrameWidth: bad.frame}); err == nil || handle != (ecs.Handle[*render.Sheet]{}) {
			t.Errorf("frames of %d in a picture of %d were taken", bad.frame, bad.side)
		}
	}
}

func TestSpritesAddNoAllocationsToAFrame(t *testing.T) {
	s := newStage(t, painted(testworld.Level(1024), grass), plain, roomy)
	sprite, _ := s.addSprite(flags(), mgl64.Vec3{512, 0, 512})
	first := *sprite
	allocations := func() float64 {
		s.shoot(mgl64.Vec3{512, 4, 560}, mgl64.Vec3{512, 4, 0})
		return testing.AllocsPerRun(10, func() { s.renderer.Draw(s.target, s.viewer) })
	}
	few := allocations() // Ebitengine's own, for each draw call
	sprites := generic.NewMap2[render.Sprite, components.Transform](s.schedule.World())
	for i := range 200 {
		sprites.NewWith(&first, &components.Transform{Position: mgl64.Vec3{492 + float64(i)/5, 0, 512}})
	}
	if many := allocations(); many > few+50 || s.renderer.Stats().ModelTriangles != 402 {
		t.Errorf("%v allocations for one sprite, and %v for %d triangles", few, many, s.renderer.Stats().ModelTriangles)
	}
}
