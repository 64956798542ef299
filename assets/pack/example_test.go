package pack_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/overland-engine/overland/assets/pack"
)

func ExampleOpen() {
	const dir = "testdata/format1"
	world, err := pack.Open(os.DirFS(dir), dir)
	if err != nil {
		log.Fatal(err)
	}
	height, _, err := world.HeightAt(context.Background(), world.StartX, world.StartZ)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(world.Name, "starts at", height, "m")
	// Output: Tiny starts at 52.25 m
}
