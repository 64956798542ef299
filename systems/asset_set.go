package systems

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime/pprof"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// AssetSet is the assets of one [AssetKind]. Its methods are for the main thread.
type AssetSet[K AssetKey, T any] struct {
	state kindState
	table *requestTable
	kind  AssetKind[K, T]
	// Each of these is kind, or nil if kind does not implement it.
	spawner        AssetSpawner[K]
	activator      AssetActivator[K, T]
	store          AssetStore[K, T]
	cache          AssetCache[K, T]
	observer       ResidencyObserver[K]
	residencyStore ResidencyStore[K]

	entries     map[K]*assetEntry[K, T]
	freeEntries []*assetEntry[K, T]
}

// AddAssetKind starts streaming a custom kind. It panics if the engine has 249 custom kinds already.
func (e *Engine) AddAssetKind[K AssetKey, T any](kind AssetKind[K, T], options AssetKindOptions) *AssetSet[K, T] {
	// The placement kind has an ID and no AssetSet.
	id := max(int(e.requests.kinds[len(e.requests.kinds)-1].id), int(components.KindPlacement)) + 1
	if id > math.MaxUint8 {
		panic(fmt.Sprintf("systems: cannot add kind %q: the limit is %d custom kinds", options.Name, math.MaxUint8-int(components.KindPlacement)))
	}
	return newAssetSet(e.requests, components.Kind(id), kind, options)
}

// newAssetSet registers kind with table. Kinds require their assets in the order of registration.
func newAssetSet[K AssetKey, T any](table *requestTable, id components.Kind, kind AssetKind[K, T], options AssetKindOptions) *AssetSet[K, T] {
	options.EvictionDelayTicks = cmp.Or(options.EvictionDelayTicks, 120)
	s := &AssetSet[K, T]{table: table, kind: kind, entries: map[K]*assetEntry[K, T]{}}
	s.state = kindState{
		id: id, options: options, set: s, outdated: true,
		labels: pprof.WithLabels(context.Background(), pprof.Labels(ecs.LabelKey, "load-"+options.Name)),
	}
	s.spawner, _ = kind.(AssetSpawner[K])
	s.activator, _ = kind.(AssetActivator[K, T])
	s.store, _ = kind.(AssetStore[K, T])
	s.observer, _ = kind.(ResidencyObserver[K])
	s.residencyStore, _ = kind.(ResidencyStore[K])
	if cache, ok := kind.(AssetCache[K, T]); ok {
		s.cache = cache
		s.state.cache = cache
	}
	table.kinds = append(table.kinds, &s.state)
	table.evictionDelays[id] = options.EvictionDelayTicks
	return s
}

// Kind returns the value that marks the set's requests and events.
func (s *AssetSet[K, T]) Kind() components.Kind { return s.state.id }

// Require marks key as required in this tick, and spawns its entity if it has none. Several calls for one
// key give it the highest priority. It must be called from [AssetKind.RequireAssets].
func (s *AssetSet[K, T]) Require(key K, priority float32) { s.requireEntry(key, priority) }

// RequireFor is Require, and also makes the viewer's [Progress] wait for the asset.
func (s *AssetSet[K, T]) RequireFor(viewer *ViewerState, key K, priority float32) {
	viewer.addProgressEntity(s.state.id, s.requireEntry(key, priority).entity)
}

// Reevaluate makes the next Stream phase call RequireAssets, for a kind with DependsOnViewers.
func (s *AssetSet[K, T]) Reevaluate() { s.state.outdated = true }

// Get returns the residency of key, and its data if it is Resident. An asset with no entity is Absent.
func (s *AssetSet[K, T]) Get(key K) (data T, residency components.Residency) {
	entry := s.entries[key]
	if entry == nil || !s.table.isAlive(&entry.asset) {
		return data, components.Absent
	}
	return entry.data, entry.residency
}

// GetEntity returns the entity of key, if it has one.
func (s *AssetSet[K, T]) GetEntity(key K) (entity ecs.Entity, found bool) {
	if entry := s.entries[key]; entry != nil && s.table.isAlive(&entry.asset) {
		return entry.entity, true
	}
	return entity, false
}

// Invalidate reloads key from the next Poll phase. The old data stays in use until the new data has
// loaded, and stays if that load fails.
func (s *AssetSet[K, T]) Invalidate(key K) {
	s.table.changes.enqueue(func() {
		if entry := s.entries[key]; entry != nil {
			s.table.invalidate(&entry.asset)
		}
		subject := makeSubject(s.state.id, key)
		s.removeCached(func(other components.Subject) bool { return other == subject })
	})
}

// Offer makes key resident with data that is already in memory, such as a by-product of another load, and
// reports whether it did. It evicts only cached data for it, and does not replace resident data. If key is
// not required, the data is cached. It must be called from a method of the kind.
func (s *AssetSet[K, T]) Offer(key K, data T) bool {
	if entry := s.entries[key]; entry != nil && entry.hasData {
		return false
	}
	byteCount := s.measureBytes(data)
	if !s.state.options.Preallocated && !s.table.evictCachedUntilFree(byteCount) {
		return false
	}
	entry := s.getOrCreateEntry(key)
	err := entry.install(data, byteCount)
	if err == nil {
		s.table.cancelLoad(&entry.asset)
	}
	if entry.entity.IsZero() {
		entry.moveToCache()
	}
	return err == nil
}

// measureBytes returns the ByteCount of an asset that holds data.
func (s *AssetSet[K, T]) measureBytes(data T) int64 {
	const maxBytes = 1 << 50 // prevents overflow in sums
	return min(max(s.kind.MeasureBytes(data), 0), maxBytes) + assetOverheadBytes
}

// getStatus returns the request and residency of key, with or without an entity. The request is nil if
// the engine has no record of key, and otherwise valid until an entity is spawned or despawned.
func (s *AssetSet[K, T]) getStatus(key K) (*components.Request, components.Residency) {
	entry := s.entries[key]
	if entry == nil {
		return nil, components.Absent
	}
	return s.table.getRequest(&entry.asset), entry.residency
}

// getResidency is getStatus without the request.
func (s *AssetSet[K, T]) getResidency(key K) components.Residency {
	if entry := s.entries[key]; entry != nil {
		return entry.residency
	}
	return components.Absent
}

func (s *AssetSet[K, T]) requireEntry(key K, priority float32) *assetEntry[K, T] {
	entry := s.getOrCreateEntry(key)
	isNew := entry.entity.IsZero()
	if isNew {
		entry.spawn()
	}
	entry.evaluatedTick = s.table.tick
	s.table.markRequired(&entry.asset, priority, isNew)
	return entry
}

func (s *AssetSet[K, T]) getOrCreateEntry(key K) *assetEntry[K, T] {
	entry := s.entries[key]
	if entry != nil {
		return entry
	}
	if last := len(s.freeEntries) - 1; last >= 0 {
		entry = s.freeEntries[last]
		s.freeEntries = s.freeEntries[:last]
	} else {
		entry = new(assetEntry[K, T])
	}
	entry.set = s
	entry.key = key
	entry.asset = asset{lifecycle: entry, kind: &s.state, subject: makeSubject(s.state.id, key)}
	entry.savedRequest.Kind = s.state.id
	s.entries[key] = entry
	return entry
}

func (s *AssetSet[K, T]) deleteEntry(entry *assetEntry[K, T]) {
	entry.unlink()
	delete(s.entries, entry.key)
	*entry = assetEntry[K, T]{}
	s.freeEntries = append(s.freeEntries, entry)
}

// requireAssets implements untypedSet.
func (s *AssetSet[K, T]) requireAssets(viewers []*ViewerState) { s.kind.RequireAssets(s, viewers) }

// removeCached implements untypedSet.
func (s *AssetSet[K, T]) removeCached(matches func(components.Subject) bool) {
	if s.cache == nil {
		return
	}
	s.cache.RemoveCachedAssets(func(key K) bool {
		return matches(makeSubject(s.state.id, key)) && s.entries[key] == nil
	})
	s.table.chargeCache(&s.state)
}
