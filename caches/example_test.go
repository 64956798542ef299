package caches_test

import (
	"fmt"

	"github.com/overland-engine/overland/caches"
)

func ExampleTileKey() {
	key := caches.PackTileKey(2, 3, 1)
	fmt.Println(key.Parent(), key.Children())
	// Output: 1/1/0 [3/6/2 3/7/2 3/6/3 3/7/3]
}

func ExampleTileLayerCache() {
	cache := caches.NewTileLayerCache(2)
	cache.SetPinned([]caches.TileKey{caches.RootKey})
	cache.Insert(caches.RootKey)
	cache.Insert(caches.PackTileKey(1, 0, 0))

	// The root is the least recent, but it is pinned.
	insertion, ok := cache.TryInsert(caches.PackTileKey(1, 1, 0))
	fmt.Println(ok, insertion.Layer, insertion.EvictedKey)
	// Output: true 1 1/0/0
}

func ExampleFittingFloorPinZoom() {
	const capacity, reserve, footprint = 512, 32, 300
	zoom := caches.FittingFloorPinZoom(capacity, reserve, footprint, 5)
	fmt.Println("zoom", zoom, "pins", caches.FloorTileCount(zoom), "tiles")
	fmt.Println("one deeper needs", caches.FloorPinLayerRequirement(zoom+1, reserve, footprint), "layers")
	// Output:
	// zoom 3 pins 85 tiles
	// one deeper needs 673 layers
}

func ExampleTerrainQualityMeshCache() {
	cache := caches.NewTerrainQualityMeshCache[*asset](64, 1<<20)
	cache.Store(caches.RootKey, &asset{size: 4096}, "baked_full")
	fmt.Println("stand-in stored:", cache.Store(caches.RootKey, &asset{size: 512}, "splat"))

	mesh, source, ok := cache.Restore(caches.RootKey)
	fmt.Println(mesh.Bytes(), source, ok)
	// Output:
	// stand-in stored: false
	// 4096 baked_full true
}

func ExampleWMORenderResourceCache() {
	cache := caches.NewWMORenderResourceCache[*asset]()
	for range 1000 {
		if cache.RememberRequest("keep.glb", "baked/keep") {
			fmt.Println("one load for every placement")
		}
	}
	cache.CompleteRequestWithResource("keep.glb", &asset{size: 4096})
	fmt.Printf("%+v\n", cache.DiagnosticSnapshot())
	// Output:
	// one load for every placement
	// {Cached:[keep.glb] Missing:[] Pending:[]}
}
