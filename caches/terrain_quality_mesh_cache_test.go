package caches_test

import (
	"math"
	"runtime"
	"slices"
	"testing"
	"weak"

	"pgregory.net/rapid"

	"github.com/overland-engine/overland/caches"
)

// meshModel does what a TerrainQualityMeshCache should, by searching a slice, and compares the two.
type meshModel struct {
	cache    *caches.TerrainQualityMeshCache[*asset]
	capacity int
	maxBytes int64
	entries  []storedMesh // oldest first
}

type storedMesh struct {
	key    caches.TileKey
	mesh   *asset
	source string
	bytes  int64
}

func (m *meshModel) bytes() (total int64) {
	for _, entry := range m.entries {
		total += entry.bytes
	}
	return total
}

func (m *meshModel) take(key caches.TileKey) (storedMesh, bool) {
	for i, entry := range m.entries {
		if entry.key == key {
			m.entries = slices.Delete(m.entries, i, i+1)
			return entry, true
		}
	}
	return storedMesh{}, false
}

func (m *meshModel) trim() {
	for len(m.entries) > 0 && (len(m.entries) > m.capacity || m.bytes() > m.maxBytes || m.maxBytes <= 0) {
		m.entries = m.entries[1:]
	}
}

func (m *meshModel) store(t *rapid.T) {
	good, standIns := []string{"baked_full", "", "Splat"}, []string{"splat", "splat_cache", "control_splat_cache"}
	key, mesh := keyOrEmpty.Draw(t, "key"), assetOrNone.Draw(t, "mesh")
	source := rapid.SampledFrom(slices.Concat(good, good, good, standIns)).Draw(t, "source")
	want := key != 0 && mesh != nil && !slices.Contains(standIns, source)
	equal(t, "Store", m.cache.Store(key, mesh, source), want)
	if !want {
		return
	}
	m.take(key)
	if mesh.size <= m.maxBytes {
		m.entries = append(m.entries, storedMesh{key, mesh, source, mesh.size})
		m.trim()
	}
	mesh.size += 1000 // The cache must not read it again.
}

func (m *meshModel) restore(t *rapid.T) {
	key := keyOrEmpty.Draw(t, "key")
	want, held := m.take(key)
	if held && want.mesh.Valid() {
		m.entries = append(m.entries, want)
	} else {
		want = storedMesh{}
	}
	mesh, source, ok := m.cache.Restore(key)
	equal(t, "Restore", [3]any{mesh, source, ok}, [3]any{want.mesh, want.source, want.mesh != nil})
}

func (m *meshModel) remove(t *rapid.T) {
	key := keyOrEmpty.Draw(t, "key")
	_, held := m.take(key)
	equal(t, "Remove", m.cache.Remove(key), held)
}

func (m *meshModel) removeMatching(t *rapid.T) {
	divisor := caches.TileKey(rapid.IntRange(2, 5).Draw(t, "divisor"))
	m.cache.RemoveFunc(func(key caches.TileKey) bool { return key%divisor == 0 })
	m.entries = slices.DeleteFunc(m.entries, func(entry storedMesh) bool { return entry.key%divisor == 0 })
}

func (m *meshModel) spoil(t *rapid.T) {
	if i := rapid.IntRange(0, 8).Draw(t, "entry"); i < len(m.entries) {
		m.entries[i].mesh.stale = true
	}
}

func (m *meshModel) limit(t *rapid.T) {
	m.capacity = rapid.SampledFrom([]int{math.MaxInt, 12, 5, 1, 0, -1}).Draw(t, "capacity")
	m.maxBytes = rapid.SampledFrom([]int64{math.MaxInt64, 150, 30, 0, -1}).Draw(t, "maxBytes")
	m.cache.SetLimits(m.capacity, m.maxBytes)
	m.trim()
}

func (m *meshModel) check(t *rapid.T) {
	keys, lent := []caches.TileKey{}, map[caches.TileKey]*asset{}
	for _, entry := range m.entries {
		keys = append(keys, entry.key)
		if entry.mesh.Valid() {
			lent[entry.key] = entry.mesh
		}
	}
	for _, key := range append(tiles(24), 0) {
		mesh, ok := m.cache.Peek(key)
		equal(t, "Peek", [2]any{mesh, ok}, [2]any{lent[key], lent[key] != nil})
	}
	snapshot := m.cache.DiagnosticSnapshot()
	if !slices.Equal(snapshot.Keys, keys) {
		t.Fatalf("keys = %v, want %v", snapshot.Keys, keys)
	}
	equal(t, "snapshot's bytes", snapshot.Bytes, m.bytes())
	equal(t, "Bytes", m.cache.Bytes(), m.bytes())
	equal(t, "Len", m.cache.Len(), len(keys))
}

func TestMeshCacheAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &meshModel{cache: caches.NewTerrainQualityMeshCache[*asset](20, 400), capacity: 20, maxBytes: 400}
		t.Repeat(map[string]func(*rapid.T){
			"store": m.store, "restore": m.restore, "remove": m.remove, "spoil": m.spoil, "limit": m.limit, "": m.check,
			"remove matching": m.removeMatching,
			"store many": func(t *rapid.T) {
				for range 12 {
					m.store(t)
				}
			},
		})
	})
}

func TestOversizeMeshPushesOutOnlyItsOwnKey(t *testing.T) {
	cache := caches.NewTerrainQualityMeshCache[*asset](8, 100)
	cache.Store(tile(0), &asset{size: 10}, "baked_full")
	cache.Store(tile(1), &asset{size: 20}, "baked_full")
	equal(t, "Store", cache.Store(tile(1), &asset{size: 101}, "baked_full"), true)
	equal(t, "Bytes", cache.Bytes(), 10)
}

func TestMeshSizesDoNotOverflow(t *testing.T) {
	cache := caches.NewTerrainQualityMeshCache[*asset](math.MaxInt, math.MaxInt64)
	for _, key := range tiles(2) {
		cache.Store(key, &asset{size: math.MaxInt64 - 1}, "baked_full")
	}
	equal(t, "Bytes", cache.Bytes(), math.MaxInt64-1)
}

func TestMeshCacheClearDropsReferences(t *testing.T) {
	cache, mesh := caches.NewTerrainQualityMeshCache[*asset](8, 100), &asset{}
	cache.Store(tile(0), mesh, "baked_full")
	watched := weak.Make(mesh)
	cache.Clear()
	runtime.GC()
	equal(t, "mesh after collection", watched.Value(), nil)
	equal(t, "Len", cache.Len(), 0)
}

func TestMeshCacheDoesNotAllocateOnceGrown(t *testing.T) {
	cache, keys := caches.NewTerrainQualityMeshCache[*asset](math.MaxInt, 100), tiles(400)
	mesh := &asset{size: 1}
	mustNotAllocate(t, func() {
		for n, key := range keys {
			cache.Store(key, mesh, "baked_full")
			cache.Restore(keys[n/2])
			cache.Peek(key)
			if n%7 == 0 {
				cache.Remove(keys[n/2])
			}
		}
		cache.SetLimits(1000, 100)
		cache.Clear()
	})
}
