package systems

import (
	"cmp"
	"context"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/systems/internal/loadqueue"
)

// defaultReservedBytes is reserved for a load whose size is unknown.
const defaultReservedBytes = 128 << 10

// assetEntry is the typed part of an asset. It implements assetLifecycle by calling its kind.
type assetEntry[K AssetKey, T any] struct {
	asset
	set  *AssetSet[K, T]
	key  K
	data T
}

// spawn gives an inactive asset an entity, with the data or the failure that was cached for it.
func (e *assetEntry[K, T]) spawn() {
	set := e.set
	e.unlink()
	residency := e.residency
	if set.cache != nil {
		if data, found := set.cache.RestoreAsset(e.key); found {
			previousCachedBytes := e.kind.cachedBytes
			set.table.chargeCache(e.kind)
			e.data = data
			e.hasData = true
			// What a Store retained may measure less than the asset takes, which the cache knows.
			set.table.setByteCount(&e.asset, max(set.measureBytes(data), previousCachedBytes-e.kind.cachedBytes+assetOverheadBytes))
			residency = components.Resident
		}
	}
	if set.residencyStore != nil {
		residency = set.residencyStore.GetResidency(e.key)
	}
	if set.spawner != nil {
		set.table.attachEntity(&e.asset, set.spawner.SpawnEntity(e.key))
	} else {
		set.table.attachEntity(&e.asset, set.table.world.NewEntity())
	}
	set.table.publishResidency(&e.asset, residency)
	e.activate()
}

func (e *assetEntry[K, T]) prepareLoad() (loadqueue.Work, int64) {
	load := e.set.kind.PrepareLoad(e.key)
	if load.Read == nil {
		return nil, 0
	}
	return func(ctx context.Context) (any, error) { return load.Read(ctx) }, cmp.Or(load.ReservedBytes, defaultReservedBytes)
}

func (e *assetEntry[K, T]) measureResult(result any) int64 {
	data, _ := result.(T) // the assertion fails only for a nil interface, which is T's zero value
	return e.set.measureBytes(data)
}

func (e *assetEntry[K, T]) adoptResult(result any, byteCount int64) error {
	data, _ := result.(T)
	return e.install(data, byteCount)
}

// install makes the asset Resident with data, replacing any that it has. byteCount bytes must be free.
// After an error the asset has no data, and keeps its failure count.
func (e *assetEntry[K, T]) install(data T, byteCount int64) error {
	table := e.set.table
	table.adoptedBytes += byteCount
	// The charge comes first, so that the kind's methods cannot use the same free bytes.
	e.unlink()
	table.setByteCount(&e.asset, max(byteCount, e.byteCount))
	if e.set.store != nil {
		var err error
		if data, err = e.set.store.Store(e.key, data); err != nil {
			if e.hasData {
				e.unload()
			}
			table.setByteCount(&e.asset, 0)
			return err
		}
	}
	e.deactivate()
	e.data = data
	e.hasData = true
	table.setByteCount(&e.asset, byteCount)
	clearLoadHistory(table.getRequest(&e.asset))
	e.setResidency(components.Resident)
	e.activate()
	return nil
}

func (e *assetEntry[K, T]) activate() {
	if e.hasData && !e.entity.IsZero() && e.set.activator != nil {
		e.set.activator.Activate(e.entity, e.key, e.data)
	}
}

func (e *assetEntry[K, T]) deactivate() {
	if e.hasData && !e.entity.IsZero() && e.set.activator != nil {
		e.set.activator.Deactivate(e.entity, e.key, e.data)
	}
}

func (e *assetEntry[K, T]) setResidency(residency components.Residency) {
	if e.set.observer != nil {
		e.set.observer.ObserveResidency(e.key, residency)
	}
	e.set.table.publishResidency(&e.asset, residency)
}

func (e *assetEntry[K, T]) unload() {
	table := e.set.table
	table.cancelLoad(&e.asset)
	e.unlink()
	if e.hasData {
		e.deactivate()
		if e.set.store != nil {
			e.set.store.Remove(e.key)
		}
		e.takeData()
	}
	clearLoadHistory(table.getRequest(&e.asset))
	e.setResidency(components.Absent)
}

// takeData removes the asset's data and its charge, and returns the data.
func (e *assetEntry[K, T]) takeData() T {
	var zero T
	data := e.data
	e.data = zero
	e.hasData = false
	e.set.table.setByteCount(&e.asset, 0)
	return data
}

func (e *assetEntry[K, T]) release() {
	e.unload()
	if !e.entity.IsZero() {
		e.removeEntity()
	}
	e.set.deleteEntry(e)
}

func (e *assetEntry[K, T]) despawn() {
	table := e.set.table
	if request := table.getRequest(&e.asset); request.StaleTick != 0 || request.Failed && e.hasData {
		e.release()
		return
	}
	table.cancelLoad(&e.asset)
	if e.residency == components.Pending {
		e.setResidency(components.Absent)
	}
	e.deactivate()
	e.removeEntity()
	e.moveToCache()
}

func (e *assetEntry[K, T]) removeEntity() {
	e.set.table.detachEntity(&e.asset)
	if e.set.spawner != nil {
		e.set.spawner.ForgetEntity(e.key)
	}
}

// moveToCache caches the data or the failure of an asset that has no entity, or else deletes the asset.
func (e *assetEntry[K, T]) moveToCache() {
	set, table := e.set, e.set.table
	e.unlink()
	switch {
	case e.hasData && set.cache != nil:
		key, data := e.key, e.takeData()
		set.deleteEntry(e)
		table.trimCaches(0) // passes the bytes that were just uncharged to the cache's limit
		set.cache.CacheAsset(key, data)
		table.chargeCache(&set.state)
	case e.hasData:
		table.cached.pushNewest(&e.asset)
	case e.residency == components.Missing || e.savedRequest.AttemptCount > 0:
		table.failed.pushNewest(&e.asset)
		table.trimFailed()
	default:
		set.deleteEntry(e)
	}
}

// clearLoadHistory resets what request records of earlier loads.
func clearLoadHistory(request *components.Request) {
	request.AttemptCount = 0
	request.RetryTime = 0
	request.NotFound = false
	request.Failed = false
	request.StaleTick = 0
	request.RefusedByteCount = 0
}
