package maps

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/game/topdown"
	"github.com/overland-engine/overland/systems/render"
)

// While things load, a picture that has not moved is drawn again this seldom.
const refreshTicks = 20

// sheet is a top-down viewer and the picture that it last drew.
type sheet struct {
	game    *game.Game
	viewer  game.Viewer
	picture *ebiten.Image
	inset   render.Inset

	drawn   topdown.View
	content content
	drawnAt uint64
}

// content changes when a picture of the same place would.
type content struct {
	loads   int64
	settled bool
	tint    render.Tint
}

// aim streams the ground about a point, for a picture of some size.
func (s *sheet) aim(centre hud.Point, metresPerPixel float64, size image.Point, priority float32) {
	s.viewer.Set(
		components.Viewer{Lens: components.TopDown, Width: size.X, Height: size.Y, MetresPerPixel: metresPerPixel, Priority: priority},
		components.Transform{Position: [3]float64{centre[0], 0, centre[1]}})
}

// draw fills an outline on the canvas with the map.
func (s *sheet) draw(c *hud.Canvas, shown topdown.View, outline []hud.Point) {
	if s.refresh(); s.picture != nil {
		c.Picture(s.picture, outline, func(at hud.Point) hud.Point { return s.drawn.ToScreen(shown.ToWorld(at)) })
	}
}

func (s *sheet) refresh() {
	engine, now := s.game.Engine, s.game.Schedule.Ticks()
	view := engine.View(s.viewer.Entity())
	if view == nil {
		return
	}
	camera := &view.Camera
	wanted := topdown.View{Centre: hud.Point{camera.Eye[0], camera.Eye[2]}, Size: hud.Point{float64(camera.Width), float64(camera.Height)}, Zoom: camera.Focal}
	moved := wanted != s.drawn
	if !moved && now < s.drawnAt+refreshTicks {
		return
	}
	latest := content{engine.Stats().Loads.Completed, engine.Progress(s.viewer.Entity()).Settled, s.game.Renderer.Tint}
	if s.drawnAt = now; !moved && latest == s.content && latest.settled {
		return
	}
	if size := image.Rect(0, 0, camera.Width, camera.Height); s.picture == nil || s.picture.Bounds() != size {
		s.freeImages()
		s.picture = ebiten.NewImageWithOptions(size, &ebiten.NewImageOptions{Unmanaged: true})
	}
	s.game.Renderer.DrawInset(s.picture, s.viewer.Entity(), &s.inset)
	s.drawn, s.content = wanted, latest
}

func (s *sheet) freeImages() {
	if s.picture != nil {
		s.picture.Deallocate()
	}
	s.picture, s.drawn = nil, topdown.View{}
	s.inset.Free()
}
