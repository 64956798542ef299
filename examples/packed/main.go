// Packed is one file to ship: its world is a pack that is embedded in the binary.
package main

import (
	"embed"
	"io/fs"
	"log"

	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/player"
)

//go:generate go run ./generate island
//go:embed island
var files embed.FS

func main() {
	folder, err := fs.Sub(files, "island")
	if err != nil {
		log.Fatal(err)
	}
	world, err := pack.Open(folder, "island")
	if err != nil {
		log.Fatal(err)
	}
	g, err := game.New(world, game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	player.InstallFreeCamera(g, nil)
	if err := g.Run(); err != nil {
		log.Fatal(err)
	}
}
