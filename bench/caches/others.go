package main

import (
	"errors"
	"fmt"
	"hash/maphash"
	"math"

	"github.com/elastic/go-freelru"

	"github.com/overland-engine/overland/caches"
)

type asset struct{ bytes int64 }

func (a *asset) Bytes() int64 { return a.bytes }
func (a *asset) Valid() bool  { return a.bytes > 0 }

// others sets the mesh and model caches beside general ones that do less: those count no bytes, check
// no mesh and keep no states.
func (o *options) others() error {
	table("The other two caches")
	return errors.Join(o.meshes("Meshes, all hits", visits(keys(capacity))), o.meshes("Meshes, 95% misses", visits(keys(churn*capacity))), o.models())
}

func (o *options) meshes(work string, keys []caches.TileKey) error {
	ours, mesh := caches.NewTerrainQualityMeshCache[*asset](math.MaxInt, capacity), &asset{1}
	contenders := []contender{{"TerrainQualityMeshCache", timed(len(keys), func() (misses int) {
		for _, key := range keys {
			if _, _, ok := ours.Restore(key); !ok {
				ours.Store(key, mesh, "baked_full")
				misses++
			}
		}
		return misses
	})}}
	for _, buckets := range freelruSizes() {
		peer := must(freelru.NewWithSize[caches.TileKey, *asset](capacity, buckets, hashFor(buckets)))
		contenders = append(contenders, contender{"freelru", timed(len(keys), func() (misses int) {
			for _, key := range keys {
				if _, ok := peer.Get(key); !ok {
					peer.Add(key, mesh)
					misses++
				}
			}
			return misses
		})})
	}
	return o.race(work, contenders...)
}

func (o *options) models() error {
	ours, plain, seed := caches.NewWMORenderResourceCache[*asset](), map[string]*asset{}, maphash.MakeSeed()
	peer := must(freelru.NewWithSize[string, *asset](capacity, 4*capacity, func(path string) uint32 { return uint32(maphash.String(seed, path)) }))
	paths := make([]string, capacity)
	for i := range paths {
		path, model := fmt.Sprintf("models/town/house_%d.glb", i), &asset{1}
		paths[i], plain[path] = path, model
		ours.RememberRequest(path, "baked")
		ours.CompleteRequestWithResource(path, model)
		peer.Add(path, model)
	}
	paths = visits(paths)
	lookUps := func(name string, find func(string) (*asset, bool)) contender {
		return contender{name, timed(len(paths), func() (misses int) {
			for _, path := range paths {
				if _, ok := find(path); !ok {
					misses++
				}
			}
			return misses
		})}
	}
	return o.race("Models by path, all hits", lookUps("WMORenderResourceCache", ours.ResourceFor), lookUps("freelru", peer.Get),
		lookUps("A Go map", func(path string) (*asset, bool) {
			model, ok := plain[path]
			return model, ok
		}))
}
