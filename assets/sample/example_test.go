package sample_test

import (
	"context"
	"fmt"

	"github.com/overland-engine/overland/assets/sample"
)

func ExampleWorld() {
	world := sample.World()
	height, _, err := world.HeightAt(context.Background(), world.StartX, world.StartZ)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s: %.0f m across; dry at the start: %t\n", world.Name, world.Size, height > world.WaterLevel)
	// Output: Sample island: 65536 m across; dry at the start: true
}
