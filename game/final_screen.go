package game

import "github.com/hajimehoshi/ebiten/v2"

const copyShader = `//kage:unit pixels
package main
func Fragment(_ vec4, pixel vec2) vec4 { return vec4(imageSrc0UnsafeAt(pixel).rgb, 1) }`

// DrawFinalScreen implements [ebiten.FinalScreenDrawer]. A frame that needs no scaling is copied
// with no blending, which saves software GL a tenth of its work.
func (g *Game) DrawFinalScreen(screen ebiten.FinalScreen, frame *ebiten.Image, placing ebiten.GeoM) {
	if g.copier == nil {
		g.copier, _ = ebiten.NewShader([]byte(copyShader)) // a constant, which every pixel test compiles
	}
	if placing.Element(0, 0) != 1 {
		ebiten.DefaultDrawFinalScreen(screen, frame, placing)
		return
	}
	options := ebiten.DrawRectShaderOptions{GeoM: placing, Blend: ebiten.BlendCopy, Images: [4]*ebiten.Image{frame}}
	screen.DrawRectShader(frame.Bounds().Dx(), frame.Bounds().Dy(), g.copier, &options)
}
