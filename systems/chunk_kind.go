package systems

import (
	"context"
	"math"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// chunkKind streams terrain meshes. When a chunk is despawned its mesh moves to the
// TerrainQualityMeshCache, whose byte limit the budget sets and whose LRU order selects the victims.
type chunkKind struct {
	set       *AssetSet[caches.TileKey, *terrain.Chunk]
	mapper    generic.Map1[components.Chunk]
	source    *worldSource
	selection *terrainSelection
	cache     *caches.TerrainQualityMeshCache[*terrain.Chunk]

	// meshes has what the Chunk components refer to. handles indexes it, because a component is gone when
	// the game despawns its entity.
	meshes  ecs.Table[*terrain.Chunk]
	handles map[caches.TileKey]ecs.Handle[*terrain.Chunk]
	// fallbacks has the meshes of drawn chunks that are not resident.
	fallbacks map[caches.TileKey]*fallbackMesh
	// rootFallback is drawn while the root is not resident: its last mesh, or level ground if it is broken.
	rootFallback *terrain.Chunk
}

func newChunkKind(world *ecs.World) *chunkKind {
	k := &chunkKind{
		mapper:    generic.NewMap1[components.Chunk](world),
		source:    getResource[worldSource](world),
		selection: getResource[terrainSelection](world),
		cache:     caches.NewTerrainQualityMeshCache[*terrain.Chunk](0, 0),
		handles:   map[caches.TileKey]ecs.Handle[*terrain.Chunk]{},
		fallbacks: map[caches.TileKey]*fallbackMesh{},
	}
	k.set = newAssetSet(getResource[requestTable](world), components.KindChunk, k, AssetKindOptions{
		Name: "chunk", EvictionDelayTicks: terrainEvictionDelayTicks, DependsOnViewers: true, Essential: true,
	})
	return k
}

// getMesh returns the full-quality mesh of key, active or cached, or nil.
func (k *chunkKind) getMesh(key caches.TileKey) *terrain.Chunk {
	if entry := k.set.entries[key]; entry != nil {
		return entry.data
	}
	mesh, _ := k.cache.Peek(key)
	return mesh
}

// RequireAssets implements [AssetKind].
func (k *chunkKind) RequireAssets(set *AssetSet[caches.TileKey, *terrain.Chunk], _ []*ViewerState) {
	nodes, chunkZoom := k.selection.GetNodes(), k.source.loader.ChunkZoom()
	for index := range nodes {
		node := &nodes[index]
		if !node.RequiresChunk {
			continue
		}
		entry := set.requireEntry(node.Key, node.Priority)
		if node.Key.Zoom() <= chunkZoom {
			continue
		}
		// The node is selected for its tile alone, and needs no load to know that it has no mesh.
		request := set.table.getRequest(&entry.asset)
		request.StaleTick = 0
		request.NotFound = true
		if entry.residency != components.Missing {
			entry.setResidency(components.Missing)
		}
	}
}

// PrepareLoad implements [AssetKind].
func (k *chunkKind) PrepareLoad(key caches.TileKey) AssetLoad[*terrain.Chunk] {
	loader := k.source.loader
	return AssetLoad[*terrain.Chunk]{
		Read:          func(ctx context.Context) (*terrain.Chunk, error) { return loader.Chunk(ctx, key) },
		ReservedBytes: loader.ChunkBytes(key),
	}
}

// MeasureBytes implements [AssetKind].
func (k *chunkKind) MeasureBytes(mesh *terrain.Chunk) int64 { return mesh.Bytes() }

// SpawnEntity implements [AssetSpawner].
func (k *chunkKind) SpawnEntity(key caches.TileKey) ecs.Entity {
	entity := k.mapper.New()
	k.mapper.Get(entity).Key = key
	return entity
}

// ForgetEntity implements [AssetSpawner].
func (k *chunkKind) ForgetEntity(key caches.TileKey) { k.removeFallbackMesh(key) }

// Activate implements [AssetActivator].
func (k *chunkKind) Activate(_ ecs.Entity, key caches.TileKey, mesh *terrain.Chunk) {
	k.removeFallbackMesh(key)
	k.setComponentMesh(key, mesh)
	if key == caches.RootKey {
		k.rootFallback = mesh
	}
}

// Deactivate implements [AssetActivator].
func (k *chunkKind) Deactivate(_ ecs.Entity, key caches.TileKey, _ *terrain.Chunk) {
	k.setComponentMesh(key, nil)
}

// setComponentMesh makes the Chunk component of key refer to mesh, which may be nil.
func (k *chunkKind) setComponentMesh(key caches.TileKey, mesh *terrain.Chunk) {
	k.meshes.Remove(k.handles[key])
	var handle ecs.Handle[*terrain.Chunk]
	if mesh == nil {
		delete(k.handles, key)
	} else {
		handle = k.meshes.Add(mesh)
		k.handles[key] = handle
	}
	if entity, found := k.set.GetEntity(key); found {
		k.mapper.Get(entity).Mesh = handle
	}
}

// ObserveResidency implements [ResidencyObserver].
func (k *chunkKind) ObserveResidency(key caches.TileKey, residency components.Residency) {
	k.selection.observeChange(key)
	if key != caches.RootKey || residency != components.Missing {
		return
	}
	k.rootFallback = nil
	if request, _ := k.set.getStatus(key); request.Failed {
		info := k.source.getInfo()
		k.rootFallback = terrain.Level(info, info.MinHeight, terrain.SourceStandIn)
	}
}

// CacheAsset implements [AssetCache].
func (k *chunkKind) CacheAsset(key caches.TileKey, mesh *terrain.Chunk) {
	expectedCount := k.cache.Len() + 1
	k.cache.Store(key, mesh, mesh.Source)
	k.set.state.stats.Evictions += int64(expectedCount - k.cache.Len())
}

// RestoreAsset implements [AssetCache].
func (k *chunkKind) RestoreAsset(key caches.TileKey) (*terrain.Chunk, bool) {
	mesh, _, found := k.cache.Restore(key)
	k.cache.Remove(key)
	return mesh, found
}

// RemoveCachedAssets implements [AssetCache].
func (k *chunkKind) RemoveCachedAssets(matches func(caches.TileKey) bool) {
	previousCount := k.cache.Len()
	k.cache.RemoveFunc(matches)
	if k.cache.Len() != previousCount {
		k.selection.outdated = true
	}
}

// SetCacheLimit implements [AssetCache].
func (k *chunkKind) SetCacheLimit(maxBytes int64) {
	previousCount := k.cache.Len()
	k.cache.SetLimits(math.MaxInt, maxBytes)
	k.set.state.stats.Evictions += int64(previousCount - k.cache.Len())
}

// GetCachedBytes implements [AssetCache].
func (k *chunkKind) GetCachedBytes() int64 { return k.cache.Bytes() }
