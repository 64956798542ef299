package main

import (
	"image/color"
	"os"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/topdown"
	"github.com/overland-engine/overland/internal/testing/pixeltest"
	"github.com/overland-engine/overland/internal/testing/playtest"
	"github.com/overland-engine/overland/systems"
)

var loop pixeltest.Loop

func TestMain(m *testing.M) { os.Exit(loop.Main(m)) }

func TestTheHeroWalksAmongStreamedWallsAndRabbits(t *testing.T) {
	loop.Need(t)
	world, err := newWorld()
	if err != nil {
		t.Fatal(err)
	}
	if data := world.Extent(); min(data.Width(), data.Depth()) < 100_000 {
		t.Errorf("the world is only %v", data)
	}
	r := playtest.New(t, world, game.Options{Width: 321, Height: 200, Streaming: systems.Options{Budget: 64 << 20}})
	m := install(r.Game, r.Read)
	r.AfterTick = func() {
		if !walkable(tileOf(m.hero[0]), tileOf(m.hero[1])) {
			t.Fatalf("the hero is in a wall, at %v", m.hero)
		}
	}
	rabbitsNear := func(at topdown.Point) (near, far int) {
		for query := m.rabbits.Query(r.Schedule.World()); query.Next(); {
			if query.Get().At.Sub(at).Len() < 2000 {
				near++
			} else {
				far++
			}
		}
		return near, far
	}
	r.Settle()
	if near, _ := rabbitsNear(m.hero); near < 10 {
		t.Errorf("there are %d rabbits at the start", near)
	}

	east := controls.Input{Move: topdown.Point{1, 0}, Held: controls.Hurry}
	r.Hold(east, 5)
	r.Until("a wall stopped the hero", east, func() bool { return !walkable(tileOf(m.hero[0]+6), tileOf(m.hero[1])) })
	stopped := m.hero
	if r.Hold(east, 10); m.hero != stopped || stopped[0] < 30 {
		t.Errorf("the hero met a wall at %v, and is now at %v", stopped, m.hero)
	}

	for m.hero = (topdown.Point{-60_000, 60_000}); !walkable(tileOf(m.hero[0]), tileOf(m.hero[1])); {
		m.hero[0] += tileSide
	}
	r.Hold(controls.Input{}, 300)
	if near, far := rabbitsNear(m.hero); near == 0 || far != 0 {
		t.Errorf("in a far corner, %d rabbits are near and %d were left behind", near, far)
	}
	screen := ebiten.NewImage(321, 200)
	r.Draw(screen)
	coat, land := screen.At(161, 100-3*4), screen.At(161+3*20, 100+3*20)
	if under := colourAt(int(m.hero[0])+20, int(m.hero[1])+20); coat != (color.RGBA{208, 48, 48, 255}) || land != color.RGBA(under) && !rabbitColour(land) {
		t.Errorf("the hero's coat is %v; the land beside is %v, not %v", coat, land, under)
	}
}

func rabbitColour(c color.Color) bool {
	return c == color.RGBA{248, 244, 236, 255} || c == color.RGBA{48, 32, 32, 255}
}
