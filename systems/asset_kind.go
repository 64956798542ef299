package systems

import (
	"context"

	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// AssetKey identifies an asset within its kind: a quadtree node, a path or an ID. It becomes the Key, Path
// or ID of the asset's [components.Subject].
type AssetKey interface {
	caches.TileKey | string | uint64
}

// AssetKind describes one type of streamed data. The engine gives each required asset an entity with a
// [components.Request] and a [components.Residency], and handles priorities, retries, cancellation,
// events, caching and the memory budget. Tiles, chunks, cells, models and textures are asset kinds too.
//
// All methods run on the main thread with no query open. A kind may also implement [AssetSpawner],
// [AssetActivator], [AssetStore], [AssetCache], [ResidencyObserver] and [ResidencyStore].
type AssetKind[K AssetKey, T any] interface {
	// RequireAssets runs in each Stream phase, and calls [AssetSet.Require] for every asset that is needed.
	RequireAssets(set *AssetSet[K, T], viewers []*ViewerState)
	// PrepareLoad returns the load of key. It may be called again before the load starts.
	PrepareLoad(key K) AssetLoad[T]
	// MeasureBytes returns the memory that data takes, which is charged to the budget.
	MeasureBytes(data T) int64
}

// AssetLoad is one attempt to load an asset.
type AssetLoad[T any] struct {
	// Read runs on another goroutine, so it must not access the engine or the ECS world. Its errors have
	// the meanings that package assets defines for sources. If it is nil, the load is postponed by a tick.
	Read func(ctx context.Context) (T, error)
	// ReservedBytes is charged to the budget while Read runs, up to three quarters of the load allowance, so
	// that large loads run one at a time. A load above twice the budget is refused. Zero means 128 KiB.
	ReservedBytes int64
}

// AssetKindOptions configure how the engine treats a kind. The zero value suits most kinds.
type AssetKindOptions struct {
	// Name labels the kind's loads in a profile, as "load-" + Name.
	Name string
	// EvictionDelayTicks is how long a resident asset keeps its entity after it was last required. A longer
	// delay means fewer despawns when a viewer oscillates, and more entities. Zero means 120.
	EvictionDelayTicks uint64
	// DependsOnViewers declares that the result of RequireAssets changes only with the viewers. The engine
	// then repeats the last result until [AssetSet.Reevaluate] is called or a viewer has moved, and for a
	// viewer in steady motion for up to 3 ticks.
	DependsOnViewers bool
	// Essential assets preempt all others, and are not preempted while required. The kind must limit what it
	// requires, as terrain does.
	Essential bool
	// Preallocated means that the data is copied into memory that is already charged, such as the atlas.
	// MeasureBytes then counts only against Options.TickBytes.
	Preallocated bool
	// RetryNotFound keeps an asset Absent, not Missing, after [assets.ErrAbsent], and loads it again after
	// 2 s, doubling to 30 s.
	RetryNotFound bool
}

// AssetSpawner is an [AssetKind] whose entities have components of its own.
type AssetSpawner[K AssetKey] interface {
	// SpawnEntity returns a new entity for key. The engine adds Request and Residency to it.
	SpawnEntity(key K) ecs.Entity
	// ForgetEntity is called after the entity of key has been despawned.
	ForgetEntity(key K)
}

// AssetActivator is an [AssetKind] that is notified when resident data gains and loses its entity. Both
// methods may spawn and despawn the game's entities. A reload deactivates the old data and then activates
// the new. Cached data is activated again on a revisit.
type AssetActivator[K AssetKey, T any] interface {
	Activate(entity ecs.Entity, key K, data T)
	// Deactivate gets a dead entity if the game has despawned it.
	Deactivate(entity ecs.Entity, key K, data T)
}

// AssetStore is an [AssetKind] whose data is held outside the engine, for example on the GPU.
type AssetStore[K AssetKey, T any] interface {
	// Store takes loaded data, replacing any that key has, and returns what the engine is to retain of it.
	// After an error the engine removes any earlier data of key, and retries the load.
	Store(key K, data T) (retained T, err error)
	// Remove frees the data of key. It is not called for what the kind's own [AssetCache] evicts.
	Remove(key K)
}

// AssetCache is an [AssetKind] that caches despawned assets itself and selects its own victims. Without
// it, they are cached in an LRU list that all kinds share.
type AssetCache[K AssetKey, T any] interface {
	// CacheAsset takes over data whose entity has been despawned.
	CacheAsset(key K, data T)
	// RestoreAsset gives the data of key back, if it is still cached. It must not be larger than
	// GetCachedBytes counted it.
	RestoreAsset(key K) (data T, found bool)
	// RemoveCachedAssets discards the cached assets whose keys match.
	RemoveCachedAssets(matches func(K) bool)
	// SetCacheLimit evicts until GetCachedBytes is at most maxBytes, and applies that limit to CacheAsset.
	SetCacheLimit(maxBytes int64)
	// GetCachedBytes returns the memory of the cached assets, which is charged to the budget.
	GetCachedBytes() int64
}

// ResidencyObserver is an [AssetKind] that is notified synchronously of each load result, release and
// change to Pending. residency may be the same as before. The method must not call the [AssetSet], except
// for Reevaluate.
type ResidencyObserver[K AssetKey] interface {
	ObserveResidency(key K, residency components.Residency)
}

// ResidencyStore is a [ResidencyObserver] that records residency for assets without an entity. A new
// entity starts with the residency that it returns.
type ResidencyStore[K AssetKey] interface {
	ResidencyObserver[K]
	GetResidency(key K) components.Residency
}

// makeSubject returns the subject of key within kind.
func makeSubject[K AssetKey](kind components.Kind, key K) components.Subject {
	subject := components.Subject{Kind: kind}
	switch key := any(&key).(type) {
	case *caches.TileKey:
		subject.Key = *key
	case *string:
		subject.Path = *key
	case *uint64:
		subject.ID = *key
	}
	return subject
}
