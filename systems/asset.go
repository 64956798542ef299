package systems

import (
	"context"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems/internal/loadqueue"
)

// assetOverheadBytes covers an asset's entry, its map slot and its entity.
const assetOverheadBytes = 384

// asset holds what a streamed entity's components cannot: pointers, and what must outlast the entity. An
// asset is active while it has an entity. An inactive one is in the cached or the failed list.
type asset struct {
	lifecycle assetLifecycle
	kind      *kindState
	entity    ecs.Entity
	handle    ecs.Handle[*asset]
	// residency is the last value that the engine published. It is needed after the game has despawned the
	// entity, as byteCount is.
	residency components.Residency
	hasData   bool
	// pinned is true if the asset was pinned in the last Stream phase, directly or through a placement.
	pinned bool
	// isOptional ranks the asset below all others in preemption, whatever its load priority.
	isOptional bool
	byteCount  int64
	// evaluatedTick is the last tick in which RequireAssets required the asset.
	evaluatedTick uint64
	job           *loadqueue.Job[asset]
	subject       components.Subject
	// savedRequest replaces the Request component while there is no entity.
	savedRequest components.Request

	list         *assetList
	older, newer *asset
}

// assetLifecycle is the operations that involve an asset's typed key and data.
type assetLifecycle interface {
	// prepareLoad returns the load and its reservation, or nil to postpone it.
	prepareLoad() (work loadqueue.Work, reservedBytes int64)
	measureResult(result any) (byteCount int64)
	// adoptResult makes the asset Resident. byteCount bytes must be free.
	adoptResult(result any, byteCount int64) error
	setResidency(residency components.Residency)
	// unload cancels the load, frees the data, clears the load history and makes the asset Absent.
	unload()
	// despawn removes the entity and caches the data or the failure. Outdated data is released.
	despawn()
	// release unloads the asset, removes its entity and deletes it.
	release()
}

// assetLink is the component that refers from a streamed entity to its asset.
type assetLink struct {
	handle ecs.Handle[*asset]
	// residency equals asset.residency. It lets a query find overwritten components without a lookup.
	residency components.Residency
}

// kindState is the untyped part of an [AssetSet].
type kindState struct {
	id      components.Kind
	options AssetKindOptions
	set     untypedSet
	// cache is nil unless the kind is an AssetCache. cachedBytes is what the budget is charged for it.
	cache interface {
		SetCacheLimit(maxBytes int64)
		GetCachedBytes() int64
	}
	cachedBytes int64
	// labels marks the kind's loads in a profile.
	labels      context.Context
	stats       CacheStats
	entityCount int
	// outdated is true if RequireAssets must run in the next Stream phase. evaluatedTick is when it last ran.
	outdated      bool
	evaluatedTick uint64
}

type untypedSet interface {
	requireAssets(viewers []*ViewerState)
	// removeCached discards the matching assets from the kind's own cache, if it has one.
	removeCached(matches func(components.Subject) bool)
}

// assetList is an LRU list of inactive assets.
type assetList struct {
	oldest, newest *asset
	length         int
	chargedBytes   int64
}

func (l *assetList) pushNewest(a *asset) {
	a.list = l
	a.older = l.newest
	if l.newest != nil {
		l.newest.newer = a
	} else {
		l.oldest = a
	}
	l.newest = a
	l.length++
	l.chargedBytes += a.getChargedBytes()
}

// unlink removes a from its list, if it is in one.
func (a *asset) unlink() {
	l := a.list
	if l == nil {
		return
	}
	if a.older != nil {
		a.older.newer = a.newer
	} else {
		l.oldest = a.newer
	}
	if a.newer != nil {
		a.newer.older = a.older
	} else {
		l.newest = a.older
	}
	l.length--
	l.chargedBytes -= a.getChargedBytes()
	a.list = nil
	a.older, a.newer = nil, nil
}

// getChargedBytes returns what the budget's Assets account holds for a.
func (a *asset) getChargedBytes() int64 {
	if a.kind.options.Preallocated {
		return 0
	}
	return a.byteCount
}

// needsLoad reports whether a load must start or finish before the asset is up to date.
func needsLoad(request *components.Request, residency components.Residency) bool {
	return request.StaleTick != 0 || residency == components.Absent || residency == components.Pending
}

// isAwaited reports whether a load result is still expected. The periodic retries of an asset that was not
// found are not. request is nil for an unknown asset.
func isAwaited(request *components.Request, residency components.Residency) bool {
	switch {
	case request == nil:
		return true
	case request.NotFound && request.StaleTick == 0:
		return false
	default:
		return residency == components.Pending || needsLoad(request, residency) && request.RefusedByteCount == 0
	}
}

// isExact reports whether the asset has all the data that its source has for it, apart from a reload that
// is under way.
func isExact(request *components.Request, residency components.Residency) bool {
	return request != nil && !request.Failed && request.RefusedByteCount == 0 && (residency == components.Resident || request.NotFound)
}
