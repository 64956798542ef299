// Embedded shows Overland in one part of a game that has its own ebiten.Game and arche world.
package main

import (
	"fmt"
	"image"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/player"
)

const sidebar = 120 // pixels

type host struct {
	entities arche.World
	overland *game.Game
}

func (h *host) Update() error { return h.overland.Update() }

func (h *host) Draw(screen *ebiten.Image) {
	screen.Fill(color.RGBA{32, 36, 48, 255})
	ebitenutil.DebugPrint(screen, fmt.Sprintf("%d entities", h.entities.Stats().Entities.Used))
	area := image.Rect(sidebar, 0, screen.Bounds().Dx(), screen.Bounds().Dy())
	h.overland.Draw(screen.SubImage(area).(*ebiten.Image))
}

func (h *host) Layout(width, height int) (int, int) { return width, height }

func main() {
	h := &host{entities: arche.NewWorld()}
	var err error
	if h.overland, err = game.New(sample.World(), game.Options{Entities: &h.entities}); err != nil {
		log.Fatal(err)
	}
	player.InstallFreeCamera(h.overland, nil)
	if err := ebiten.RunGame(h); err != nil {
		log.Fatal(err)
	}
}
