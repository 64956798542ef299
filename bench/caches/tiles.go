package main

import (
	"fmt"
	"math/bits"
	"math/rand/v2"

	"github.com/elastic/go-freelru"
	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/maypok86/otter/v2"

	"github.com/overland-engine/overland/caches"
)

// churn is how many times the capacity there are keys for 95% of look-ups to miss.
const churn = 20

// keys returns neighbouring tiles, as a view has.
func keys(count int) []caches.TileKey {
	all := make([]caches.TileKey, count)
	for i := range all {
		all[i] = caches.PackTileKey(14, 5000+i%200, 9000+i/200)
	}
	return all
}

// visits draws too many for a branch predictor to learn.
func visits[K any](among []K) []K {
	random, all := rand.New(rand.NewPCG(1, 2)), make([]K, 1<<16)
	for i := range all {
		all[i] = among[random.IntN(len(among))]
	}
	return all
}

func (o *options) tiles() error {
	table(fmt.Sprintf("A look-up among %d tiles, and an insert if it misses", capacity))
	traces, err := recordTraces(o.Ticks)
	if err != nil {
		return err
	}
	for _, t := range append([]trace{{"All hits", visits(keys(capacity)), capacity}, {"95% misses", visits(keys(churn * capacity)), capacity}}, traces...) {
		contenders := []contender{
			{"TileLayerCache", timed(len(t.keys), layerCache(caches.NewTileLayerCache(t.capacity), t.keys))},
			{"hashicorp simplelru", timed(len(t.keys), simpleLRU(t))},
			{"otter", timed(len(t.keys), otterCache(t, nil))},
			{"otter", timed(len(t.keys), otterCache(t, func(work func()) { work() }))},
		}
		for _, buckets := range freelruSizes() {
			contenders = append(contenders, contender{"freelru", timed(len(t.keys), freeLRU(t, buckets))})
		}
		if err := o.race(t.name, contenders...); err != nil {
			return err
		}
	}
	return nil
}

// Each cache has a loop of its own, so that none is called through an interface.

func layerCache(cache *caches.TileLayerCache, keys []caches.TileKey) func() int {
	return func() int { return replay(cache, keys) }
}

func replay(cache *caches.TileLayerCache, keys []caches.TileKey) (misses int) {
	for _, key := range keys {
		if _, ok := cache.TryGetLayer(key); !ok {
			cache.TryInsert(key)
			misses++
		}
	}
	return misses
}

// freelruSizes are powers of two, which it indexes with a mask.
func freelruSizes() []uint32 {
	return []uint32{capacity, 2 * capacity, 4 * capacity, 8 * capacity, 16 * capacity, 32 * capacity, 64 * capacity}
}

// hashFor is the hash of package caches: one multiplication, of which the top bits count.
func hashFor(buckets uint32) func(caches.TileKey) uint32 {
	shift := 64 - bits.TrailingZeros32(buckets)
	return func(key caches.TileKey) uint32 { return uint32(key * 0xa9b24498500281d1 >> (shift & 63)) }
}

func freeLRU(t trace, buckets uint32) func() int {
	cache := must(freelru.NewWithSize[caches.TileKey, int32](uint32(t.capacity), buckets, hashFor(buckets)))
	return func() (misses int) {
		for _, key := range t.keys {
			if _, ok := cache.Get(key); !ok {
				cache.Add(key, 1)
				misses++
			}
		}
		return misses
	}
}

func simpleLRU(t trace) func() int {
	cache := must(simplelru.NewLRU[caches.TileKey, int32](t.capacity, nil))
	return func() (misses int) {
		for _, key := range t.keys {
			if _, ok := cache.Get(key); !ok {
				cache.Add(key, 1)
				misses++
			}
		}
		return misses
	}
}

// otterCache does its upkeep through the executor, or on another goroutine if that is nil.
func otterCache(t trace, executor func(func())) func() int {
	cache := otter.Must(&otter.Options[caches.TileKey, int32]{MaximumSize: t.capacity, InitialCapacity: t.capacity, Executor: executor})
	return func() (misses int) {
		for _, key := range t.keys {
			if _, ok := cache.GetIfPresent(key); !ok {
				cache.Set(key, 1)
				misses++
			}
		}
		return misses
	}
}

// must is for constructors that fail only for a size below 1.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
