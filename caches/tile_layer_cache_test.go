package caches_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/overland-engine/overland/caches"
)

// layerModel does what a TileLayerCache should, by searching slices, and compares the two.
type layerModel struct {
	cache    *caches.TileLayerCache
	capacity int
	layers   []caches.TileKey // those ever used; 0 where freed
	order    []caches.TileKey // oldest first
	pinned   map[caches.TileKey]bool
}

func (m *layerModel) layerOf(key caches.TileKey) (int, bool) {
	if !slices.Contains(m.order, key) {
		return 0, false
	}
	return slices.Index(m.layers, key), true
}

func (m *layerModel) forget(key caches.TileKey) {
	m.order = slices.DeleteFunc(m.order, func(k caches.TileKey) bool { return k == key })
}

func (m *layerModel) touch(key caches.TileKey) {
	m.forget(key)
	m.order = append(m.order, key)
}

func (m *layerModel) insert(t *rapid.T) {
	key := keyOrEmpty.Filter(func(k caches.TileKey) bool { return k != 0 }).Draw(t, "key")
	got, ok := m.cache.TryInsert(key)
	var want caches.Insertion
	layer, resident := m.layerOf(key)
	victim := slices.IndexFunc(m.order, func(k caches.TileKey) bool { return !m.pinned[k] })
	switch {
	case resident:
		want.Layer = layer
	case slices.Contains(m.layers, 0):
		equal(t, "key in the reused layer", m.layers[got.Layer], 0)
		want.Layer = got.Layer
	case len(m.layers) < m.capacity:
		want.Layer = len(m.layers)
		m.layers = append(m.layers, 0)
	case victim >= 0:
		want = caches.Insertion{Layer: slices.Index(m.layers, m.order[victim]), Evicted: true, EvictedKey: m.order[victim]}
		m.forget(want.EvictedKey)
	default:
		equal(t, "TryInsert with every layer pinned", ok, false)
		return
	}
	equal(t, "TryInsert", ok, true)
	equal(t, "insertion", got, want)
	m.layers[want.Layer] = key
	m.touch(key)
}

func (m *layerModel) get(t *rapid.T) {
	key := keyOrEmpty.Draw(t, "key")
	want, resident := m.layerOf(key)
	got, ok := m.cache.TryGetLayer(key)
	equal(t, "TryGetLayer", [2]any{got, ok}, [2]any{want, resident})
	if resident {
		m.touch(key)
	}
}

func (m *layerModel) remove(t *rapid.T) {
	key := keyOrEmpty.Draw(t, "key")
	layer, resident := m.layerOf(key)
	equal(t, "Remove", m.cache.Remove(key), resident)
	if resident {
		m.layers[layer] = 0
		m.forget(key)
	}
}

func (m *layerModel) pin(t *rapid.T) {
	keys := rapid.SliceOfN(keyOrEmpty, 0, 40).Draw(t, "keys")
	m.pinned = map[caches.TileKey]bool{}
	for _, key := range keys {
		m.pinned[key] = true
	}
	delete(m.pinned, 0)
	m.cache.SetPinned(keys)
	clear(keys) // The cache must have copied them.
}

// disturb is rare, so that the cache is usually full.
func (m *layerModel) disturb(t *rapid.T) {
	switch rapid.IntRange(0, 15).Draw(t, "disturbance") {
	case 5:
		m.cache.Clear()
		clear(m.layers)
		m.order = nil
	case 6, 7:
		m.capacity += rapid.IntRange(1, 3).Draw(t, "more")
		m.cache.Grow(m.capacity)
	}
}

func (m *layerModel) check(t *rapid.T) {
	equal(t, "Capacity", m.cache.Capacity(), m.capacity)
	equal(t, "UsedLayers", m.cache.UsedLayers(), len(m.layers))
	equal(t, "Len", m.cache.Len(), len(m.order))
	equal(t, "PinnedKeyCount", m.cache.PinnedKeyCount(), len(m.pinned))
	for layer := -1; layer <= m.capacity; layer++ {
		var key caches.TileKey
		if layer >= 0 && layer < len(m.layers) {
			key = m.layers[layer]
		}
		equal(t, "KeyAt", m.cache.KeyAt(layer), key)
		equal(t, "IsPinned", m.cache.IsPinned(layer), m.pinned[key])
		want, resident := m.layerOf(key)
		got, ok := m.cache.Peek(key)
		equal(t, "Peek", [2]any{got, ok}, [2]any{want, resident})
	}
}

func TestTileLayerCacheAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		capacity := rapid.IntRange(1, 10).Draw(t, "capacity")
		m := &layerModel{cache: caches.NewTileLayerCache(capacity), capacity: capacity}
		t.Repeat(map[string]func(*rapid.T){
			"insert": m.insert, "get": m.get, "remove": m.remove, "pin": m.pin, "disturb": m.disturb, "": m.check,
			"insert many": func(t *rapid.T) {
				for range 8 {
					m.insert(t)
				}
			},
		})
	})
}

func TestUnpinnedKeyLeavesInTheOrderOfItsLastUse(t *testing.T) {
	cache := caches.NewTileLayerCache(3)
	cache.SetPinned(tiles(1))
	for _, key := range tiles(3) {
		cache.Insert(key)
	}
	equal(t, "evicted past the pin", cache.Insert(tile(3)).EvictedKey, tile(1))
	cache.SetPinned(nil)
	equal(t, "evicted once unpinned", cache.Insert(tile(4)).EvictedKey, tile(0))
}

func TestTileLayerCacheMisusePanics(t *testing.T) {
	cache := caches.NewTileLayerCache(1)
	cache.SetPinned(tiles(1))
	cache.Insert(tile(0))
	mustPanic(t, "no capacity", func() { caches.NewTileLayerCache(0) })
	mustPanic(t, "inserting the empty key", func() { cache.TryInsert(0) })
	mustPanic(t, "Insert with every layer pinned", func() { cache.Insert(tile(1)) })
	mustPanic(t, "growing to the same size", func() { cache.Grow(1) })
	equal(t, "key after the panics", cache.KeyAt(0), tile(0))
}

func TestTileLayerCacheDoesNotAllocate(t *testing.T) {
	// AllocsPerRun warms up once, so each run gets a cache that has never been used.
	fresh := []*caches.TileLayerCache{caches.NewTileLayerCache(20), caches.NewTileLayerCache(20)}
	for _, cache := range fresh {
		cache.Grow(100)
	}
	keys := tiles(400)
	mustNotAllocate(t, func() {
		cache := fresh[0]
		fresh = fresh[1:]
		for n, key := range keys {
			cache.SetPinned(keys[:n%101])
			insertion, _ := cache.TryInsert(key)
			cache.TryGetLayer(keys[n/2])
			cache.Peek(key)
			cache.IsPinned(insertion.Layer)
			if n%7 == 0 {
				cache.Remove(key)
			}
		}
		cache.Clear()
	})
}
