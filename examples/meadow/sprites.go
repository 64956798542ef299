package main

import (
	"image"
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	heroArt   = "..###.. .#####. .#ooo#. ..ooo.. .RRRRR. oRRRRRo ..RRR.. ..#.#.. ..#.#.."
	rabbitArt = "...W.W ...W.W ...WWW WWWW#W .WWWW. .W..W."
)

func newSprite(art string) *ebiten.Image {
	palette := map[rune]color.RGBA{'#': {48, 32, 32, 255}, 'o': {244, 200, 160, 255}, 'R': {208, 48, 48, 255}, 'W': {248, 244, 236, 255}}
	rows := strings.Fields(art)
	pixels := image.NewRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		for x, letter := range row {
			pixels.SetRGBA(x, y, palette[letter])
		}
	}
	return ebiten.NewImageFromImage(pixels)
}

// draw stands a sprite on its feet, at the place that the camera gave.
func draw(screen, sprite *ebiten.Image, place ebiten.GeoM) {
	var options ebiten.DrawImageOptions
	options.GeoM.Translate(float64(-sprite.Bounds().Dx()/2), float64(-sprite.Bounds().Dy()))
	options.GeoM.Concat(place)
	screen.DrawImage(sprite, &options)
}
