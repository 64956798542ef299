package assets_test

import (
	"fmt"

	"github.com/overland-engine/overland/assets"
)

func ExampleTransform() {
	eye := assets.Transform{Position: [3]float64{0, 100, 0}}
	eye.LookAt([3]float64{-100, 0, 0}) // down to the west
	fmt.Printf("yaw %.0f, pitch %.0f\n", eye.Yaw, eye.Pitch)
	// Output: yaw 90, pitch -45
}

func ExampleInfo_CellFor() {
	info, at := assets.Info{Size: 65536}, assets.Transform{Position: [3]float64{5000, 0, 9000}}
	for _, side := range []float64{2, 100} {
		cell := info.CellFor(at.Bound(assets.Box{Max: [3]float64{side, side, side}}))
		fmt.Println(cell, info.TileRect(cell).Width())
	}
	// Output:
	// 9/39/70 128
	// 3/0/1 8192
}
