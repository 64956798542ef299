package game

import (
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

func (g *Game) fixedSize() bool { return g.options.Width > 0 && g.options.Height > 0 }

// Layout makes the screen as large as the window is in device pixels, unless its size is fixed.
func (g *Game) Layout(windowWidth, windowHeight int) (width, height int) {
	width, height, g.scale = g.options.Width, g.options.Height, 1
	if !g.fixedSize() {
		if monitor := ebiten.Monitor(); monitor != nil {
			g.scale = monitor.DeviceScaleFactor()
		}
		width, height = max(int(float64(windowWidth)*g.scale), 1), max(int(float64(windowHeight)*g.scale), 1)
	}
	if g.screen == nil { // from then on it follows the image, which may be a part of the window
		g.fitCamera(image.Pt(width, height))
	}
	return width, height
}

func (g *Game) fitCamera(screen image.Point) {
	if !g.fixedSize() && screen.X > 0 && screen.Y > 0 {
		viewer, _ := g.CameraComponents()
		viewer.Height = g.resolution.heightOf(screen.Y)
		viewer.Width = max((screen.X*viewer.Height+screen.Y/2)/screen.Y, 1)
	}
}

// Scale returns the screen's pixels for each logical pixel of the window, for sizing an interface.
func (g *Game) Scale() float64 { return g.scale }

// DrawPicture draws the camera's picture, through a smaller image if frames are slow. The system "render"
// calls it with [Game.Screen]; one that takes its place may give another image of that size, once a frame.
func (g *Game) DrawPicture(dst *ebiten.Image) {
	screen, now := dst.Bounds(), time.Now()
	if g.Covered {
		g.lastFrame = now
		return
	}
	if g.Engine.Info().PixelArt || g.options.FullResolution {
		g.resolution = resolution{}
	} else if !g.fixedSize() {
		g.resolution.observe(now.Sub(g.lastFrame), screen.Dy())
		g.fitCamera(screen.Size())
	}
	g.lastFrame, g.Renderer.Hurried = now, g.resolution.steps > 0
	viewer, _ := g.CameraComponents()
	if g.resolution.steps == 0 || viewer.Width <= 0 || viewer.Height <= 0 {
		g.freeSmall()
		g.drawWorld(dst)
		return
	}
	if size := image.Rect(0, 0, viewer.Width, viewer.Height); g.small == nil || g.small.Bounds() != size {
		g.freeSmall()
		g.small = ebiten.NewImageWithOptions(size, &ebiten.NewImageOptions{Unmanaged: true})
	}
	g.drawWorld(g.small)
	stretch := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear, Blend: ebiten.BlendCopy, DisableMipmaps: true}
	// Half a pixel is cut off all round, where filtering would darken the edge.
	stretch.GeoM.Translate(-0.5, -0.5)
	stretch.GeoM.Scale(float64(screen.Dx())/max(float64(viewer.Width-1), 1), float64(screen.Dy())/max(float64(viewer.Height-1), 1))
	stretch.GeoM.Translate(float64(screen.Min.X), float64(screen.Min.Y))
	dst.DrawImage(g.small, &stretch)
}

func (g *Game) drawWorld(dst *ebiten.Image) {
	if g.Aside != nil {
		g.Renderer.DrawFrom(dst, g.Camera, *g.Aside)
	} else {
		g.Renderer.Draw(dst, g.Camera)
	}
}

func (g *Game) freeSmall() {
	if g.small != nil {
		g.small.Deallocate()
		g.small = nil
	}
}
