package main

import (
	"errors"
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/internal/display"
)

// errFinished ends runFrames without an error.
var errFinished = errors.New("finished")

// runFrames calls frame once for each frame of a game, with no pacing, until it returns an error.
func runFrames(g *game.Game, frame func(screen *ebiten.Image) error) error {
	stop, err := display.Ensure()
	if err != nil {
		return err
	}
	defer stop()
	width, height := g.Layout(0, 0)
	shrink := (max(width*9/16, height) + 719) / 720
	ebiten.SetWindowSize(max(width/shrink, 1), max(height/shrink, 1))
	ebiten.SetWindowTitle(g.Engine.Info().Name)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetVsyncEnabled(false)
	ebiten.SetScreenClearedEveryFrame(false)
	err = ebiten.RunGame(&frameLoop{Game: g, frame: frame})
	if errors.Is(err, errFinished) {
		return nil
	}
	if err == nil {
		return errors.New("the window was closed")
	}
	return err
}

type frameLoop struct {
	*game.Game
	frame func(screen *ebiten.Image) error
	err   error
}

func (l *frameLoop) Update() error { return l.err }

func (l *frameLoop) Draw(screen *ebiten.Image) {
	if l.err == nil {
		l.err = l.frame(screen)
	}
}

func readPicture(screen *ebiten.Image) *image.RGBA {
	picture := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(picture.Pix)
	return picture
}

// swapCommandQueues makes Ebitengine flush once more. It takes turns with two queues, and frees a
// queue's uploaded pixels only when that one ends a frame; reading every frame back can keep one
// queue from ever doing so.
func swapCommandQueues(speck *ebiten.Image) {
	speck.Clear()
	speck.ReadPixels(make([]byte, 4))
}
