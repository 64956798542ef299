package game

import (
	"cmp"

	"github.com/hajimehoshi/ebiten/v2"
)

// Window describes a game's window, which the player can resize.
type Window struct {
	// Title is the world's name if it is empty.
	Title string
	// Width and Height are in logical pixels. Zero means 1280×720.
	Width, Height int
}

// Run opens a window, and plays until it is closed or the game quits.
func (g *Game) Run() error {
	window := g.options.Window
	ebiten.SetWindowTitle(cmp.Or(window.Title, g.Engine.Info().Name))
	ebiten.SetWindowSize(cmp.Or(window.Width, 1280), cmp.Or(window.Height, 720))
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetScreenClearedEveryFrame(false) // the sky covers it
	return ebiten.RunGame(g)
}
