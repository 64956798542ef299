package topdown

import (
	"cmp"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
)

// Camera aims a game's own camera by its [View]. It keeps the view's Origin, Size, PixelSize and Corner up to date.
type Camera struct {
	View
	game *game.Game
}

// Install adds the system "top-down". The camera begins at the world's start, at zoom 1, with Snap set.
func Install(g *game.Game) *Camera {
	info := g.Engine.Info()
	c := &Camera{game: g, Centre: Point{info.StartX, info.StartZ}, Zoom: 1, Yaw: info.StartYaw, Snap: true}
	c.aim(nil)
	// The last moment before streaming, so the game's systems may be added in any order.
	g.Schedule.Add(ecs.Poll, "top-down", c.aim)
	return c
}

func (c *Camera) aim(*ecs.World) {
	viewer, eye := c.game.CameraComponents()
	info := c.game.Engine.Info()
	c.PixelSize, c.Corner = info.TileSize(c.game.Engine.TileZoom())/assets.TileCells, Point{info.OriginX, info.OriginZ}
	width, height := cmp.Or(viewer.Width, 1280), cmp.Or(viewer.Height, 720) // until there is a window
	c.Size = Point{float64(width), float64(height)}
	if screen := c.game.Screen(); screen != nil { // the picture may be smaller than the screen
		bounds := screen.Bounds()
		c.Origin, c.Size = Point{float64(bounds.Min.X), float64(bounds.Min.Y)}, Point{float64(bounds.Dx()), float64(bounds.Dy())}
	}
	if !(c.Zoom > 0) {
		c.Zoom = 1
	}
	middle := c.ToWorld(c.middle())
	viewer.Lens, viewer.MetresPerPixel = components.TopDown, c.Size[1]/float64(height)/c.Scale()
	*eye = components.Transform{Position: [3]float64{middle[0], 0, middle[1]}, Yaw: c.Yaw}
}
