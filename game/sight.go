package game

import (
	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/systems"
)

// Sight returns the camera that the picture is drawn with, as of the last tick. Its pixels may be
// larger than the screen's. It reports false until the first tick has streamed.
func (g *Game) Sight() (systems.Camera, bool) {
	view := g.Engine.View(g.Camera)
	switch {
	case view == nil:
		return systems.Camera{}, false
	case g.Aside != nil:
		return view.Camera.MovedTo(*g.Aside), true
	}
	return view.Camera, true
}

// Ray returns the ray through a pixel of [Game.Screen], such as the cursor's, for [systems.Engine.Cast].
// Before the first frame it is the ray straight ahead.
func (g *Game) Ray(x, y float64) assets.Ray {
	camera, known := g.Sight()
	if !known || g.screen == nil || g.screen.Bounds().Empty() {
		_, eye := g.CameraComponents()
		return assets.Ray{Origin: eye.Position, Direction: eye.Forward()}
	}
	// The picture is scaled to the screen's height, about its middle.
	screen := g.screen.Bounds()
	scale := float64(camera.Height) / float64(screen.Dy())
	return camera.Ray((x-float64(screen.Min.X+screen.Max.X)/2)*scale+float64(camera.Width)/2, (y-float64(screen.Min.Y))*scale)
}
