package systems

import (
	"context"
	"errors"
	"fmt"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// terrainEvictionDelayTicks is the eviction delay of tiles and chunks.
const terrainEvictionDelayTicks = 30

var errNoAtlasLayer = errors.New("cannot store a tile: every layer of the atlas is pinned")

// tileKind streams tiles into atlas layers. The TileLayerCache holds them with or without an entity, and
// selects the layer to reuse.
type tileKind struct {
	set       *AssetSet[caches.TileKey, *assets.ImageTile]
	mapper    generic.Map1[components.Tile]
	source    *worldSource
	selection *terrainSelection
	pins      *pinSet
	atlas     atlas

	pinnedKeys []caches.TileKey
	// rootPixels is retained so that a rebuilt atlas has something to draw in its first frame.
	rootPixels *assets.ImageTile
	// isRootRestored is true if the root tile came from rootPixels, which may be outdated.
	isRootRestored bool
}

func newTileKind(world *ecs.World) *tileKind {
	requests := getResource[requestTable](world)
	k := &tileKind{
		mapper:    generic.NewMap1[components.Tile](world),
		source:    getResource[worldSource](world),
		selection: getResource[terrainSelection](world),
		pins:      getResource[pinSet](world),
		atlas:     atlas{device: getResource[Options](world).Device, requests: requests},
	}
	k.set = newAssetSet(requests, components.KindTile, k, AssetKindOptions{
		Name: "tile", EvictionDelayTicks: terrainEvictionDelayTicks, DependsOnViewers: true, Essential: true, Preallocated: true,
	})
	return k
}

// resizeAtlas gives the atlas the size that the budget sets, or frees it if no tile is in use.
func (k *tileKind) resizeAtlas(hasCamera, lacksTiles bool) {
	if k.atlas.isOversized() || !hasCamera && k.atlas.layers != nil && k.set.state.entityCount == 0 {
		k.freeAtlas()
	}
	if !hasCamera && len(k.pins.tiles) == 0 {
		k.atlas.blockedBytes = 0
		return
	}
	for k.atlas.addPage(caches.FloorTileCount(k.source.loader.TileZoom()), lacksTiles) {
		lacksTiles = false
	}
	_, isRootResident := k.atlas.findLayer(caches.RootKey)
	if !isRootResident && k.rootPixels != nil && k.atlas.layers != nil && k.set.getResidency(caches.RootKey) != components.Missing {
		k.isRootRestored = k.set.Offer(caches.RootKey, k.rootPixels)
	}
}

func (k *tileKind) freeAtlas() {
	k.set.table.forEachAsset(func(a *asset) {
		if a.kind == &k.set.state && a.hasData {
			a.lifecycle.unload()
		}
	})
	k.atlas.removePages()
	k.selection.outdated = true
}

// clear frees the atlas for a change of world.
func (k *tileKind) clear() {
	k.freeAtlas()
	k.rootPixels = nil
	k.atlas.refusedPageBytes = 0
}

// RequireAssets implements [AssetKind]. It pins the required tiles in the layer cache.
func (k *tileKind) RequireAssets(set *AssetSet[caches.TileKey, *assets.ImageTile], _ []*ViewerState) {
	if k.atlas.layers == nil {
		return
	}
	k.pinnedKeys = k.pinnedKeys[:0]
	nodes := k.selection.GetNodes()
	for index := range nodes {
		if node := &nodes[index]; node.RequiresTile {
			set.Require(node.Key, node.Priority)
			k.atlas.layers.TryGetLayer(node.Key) // marks it most recently used
			k.pinnedKeys = append(k.pinnedKeys, node.Key)
		}
	}
	for key := range k.pins.tiles {
		k.pinnedKeys = append(k.pinnedKeys, key)
	}
	k.atlas.layers.SetPinned(k.pinnedKeys)
	if k.isRootRestored {
		k.isRootRestored = false
		set.Invalidate(caches.RootKey)
	}
}

// PrepareLoad implements [AssetKind].
func (k *tileKind) PrepareLoad(key caches.TileKey) AssetLoad[*assets.ImageTile] {
	if !k.atlas.hasLayerFor(key) {
		return AssetLoad[*assets.ImageTile]{}
	}
	loader := k.source.loader
	return AssetLoad[*assets.ImageTile]{
		Read:          func(ctx context.Context) (*assets.ImageTile, error) { return loader.Tile(ctx, key) },
		ReservedBytes: loader.TileBytes(key),
	}
}

// MeasureBytes implements [AssetKind].
func (k *tileKind) MeasureBytes(*assets.ImageTile) int64 { return assets.ImageTileBytes }

// SpawnEntity implements [AssetSpawner].
func (k *tileKind) SpawnEntity(key caches.TileKey) ecs.Entity {
	entity := k.mapper.New()
	*k.mapper.Get(entity) = components.Tile{Key: key, Layer: components.NoLayer}
	return entity
}

// ForgetEntity implements [AssetSpawner].
func (k *tileKind) ForgetEntity(caches.TileKey) {}

// Store implements [AssetStore]. It uploads the pixels and retains nothing.
func (k *tileKind) Store(key caches.TileKey, pixels *assets.ImageTile) (*assets.ImageTile, error) {
	if k.atlas.layers == nil {
		return nil, errNoAtlasLayer
	}
	insertion, isInserted := k.insertKey(key)
	if !isInserted {
		return nil, errNoAtlasLayer
	}
	if err := k.atlas.device.WriteTile(insertion.Layer, pixels); err != nil {
		k.Remove(key)
		return nil, fmt.Errorf("cannot write a tile to the atlas: %w", err)
	}
	if key == caches.RootKey {
		k.rootPixels = pixels
	}
	return nil, nil
}

// insertKey gives key a layer, and releases the tile that had it.
func (k *tileKind) insertKey(key caches.TileKey) (caches.Insertion, bool) {
	insertion, isInserted := k.atlas.layers.TryInsert(key)
	if !insertion.Evicted {
		return insertion, isInserted
	}
	k.set.state.stats.Evictions++
	k.selection.observeChange(insertion.EvictedKey)
	// The tile may have been pinned since the last Stream phase. It is then loaded again.
	if entry := k.set.entries[insertion.EvictedKey]; entry != nil {
		entry.unload()
	}
	return insertion, true
}

// Remove implements [AssetStore].
func (k *tileKind) Remove(key caches.TileKey) { k.atlas.layers.Remove(key) }

// Activate implements [AssetActivator].
func (k *tileKind) Activate(entity ecs.Entity, key caches.TileKey, _ *assets.ImageTile) {
	layer, _ := k.atlas.findLayer(key)
	k.setLayer(entity, layer)
}

// Deactivate implements [AssetActivator].
func (k *tileKind) Deactivate(entity ecs.Entity, _ caches.TileKey, _ *assets.ImageTile) {
	k.setLayer(entity, components.NoLayer)
}

func (k *tileKind) setLayer(entity ecs.Entity, layer int) {
	if k.set.table.world.Alive(entity) {
		k.mapper.Get(entity).Layer = layer
	}
}

// ObserveResidency implements [ResidencyObserver].
func (k *tileKind) ObserveResidency(key caches.TileKey, _ components.Residency) {
	k.selection.observeChange(key)
}

// CacheAsset implements [AssetCache]. The tile keeps its layer.
func (k *tileKind) CacheAsset(caches.TileKey, *assets.ImageTile) {}

// RestoreAsset implements [AssetCache].
func (k *tileKind) RestoreAsset(key caches.TileKey) (*assets.ImageTile, bool) {
	_, isResident := k.atlas.findLayer(key)
	return nil, isResident
}

// RemoveCachedAssets implements [AssetCache].
func (k *tileKind) RemoveCachedAssets(matches func(caches.TileKey) bool) {
	layerCount, _ := k.atlas.getCapacity()
	for layer := range layerCount {
		if key := k.atlas.layers.KeyAt(layer); key != 0 && matches(key) {
			k.atlas.layers.Remove(key)
			k.selection.observeChange(key)
		}
	}
}

// SetCacheLimit implements [AssetCache]. The atlas is preallocated, so it has no effect.
func (k *tileKind) SetCacheLimit(int64) {}

// GetCachedBytes implements [AssetCache].
func (k *tileKind) GetCachedBytes() int64 { return 0 }
