package systems

import (
	"cmp"
	"math"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems/internal/budget"
	"github.com/overland-engine/overland/systems/internal/loadqueue"
)

// requestTable is the resource that maps streamed entities to their assets, for all kinds.
type requestTable struct {
	world    *ecs.World
	budget   *budget.Budget
	queue    *loadqueue.Queue[asset]
	changes  *changeQueue
	reporter *reporter
	events   *ecs.Events[components.ResidencyChanged]

	filter       requestFilter
	requests     generic.Map[components.Request]
	residencies  generic.Map[components.Residency]
	links        generic.Map[assetLink]
	pins         generic.Map[components.Pinned]
	componentIDs []arche.ID

	kinds  []*kindState
	active ecs.Table[*asset]
	// cached and failed are the inactive assets with and without data.
	cached, failed assetList
	maxFailedCount int

	// tick is the schedule's tick count in the last Stream phase, and previousTick that in the one before.
	tick, previousTick uint64
	// repeatsRequirements is true, for part of a Stream phase, for each kind whose assets from previousTick
	// are required again without a call of RequireAssets.
	repeatsRequirements [math.MaxUint8 + 1]bool
	// evictionDelays has each kind's EvictionDelayTicks.
	evictionDelays [math.MaxUint8 + 1]uint64
	// viewersAreMoving enables hysteresis in preemption.
	viewersAreMoving bool
	victims          []victim
	// adoptedBytes counts the bytes of data that have become resident.
	adoptedBytes int64
	loadStats    LoadStats
}

func newRequestTable(schedule *ecs.Schedule) *requestTable {
	world := schedule.World()
	t := &requestTable{
		world:       world,
		budget:      ecs.Resource[budget.Budget](world),
		queue:       ecs.Resource[loadqueue.Queue[asset]](world),
		changes:     ecs.Resource[changeQueue](world),
		reporter:    ecs.Resource[reporter](world),
		events:      ecs.EventsOf[components.ResidencyChanged](schedule),
		filter:      newRequestFilter(world),
		requests:    generic.NewMap[components.Request](world),
		residencies: generic.NewMap[components.Residency](world),
		links:       generic.NewMap[assetLink](world),
		pins:        generic.NewMap[components.Pinned](world),
	}
	t.componentIDs = []arche.ID{t.requests.ID(), t.residencies.ID(), t.links.ID()}
	return t
}

// isAlive reports whether a has an entity that the game has not despawned.
func (t *requestTable) isAlive(a *asset) bool { return !a.entity.IsZero() && t.world.Alive(a.entity) }

func (t *requestTable) getAsset(link *assetLink) *asset {
	a, _ := t.active.Get(link.handle)
	return a
}

// findAsset returns the asset of entity, or nil if entity is dead or is not a streamed asset.
func (t *requestTable) findAsset(entity ecs.Entity) *asset {
	if entity.IsZero() || !t.world.Alive(entity) {
		return nil
	}
	if link := t.links.Get(entity); link != nil {
		return t.getAsset(link)
	}
	return nil
}

// getRequest returns the Request component of a, or its saved request if it has none. The pointer is
// valid until an entity is spawned or despawned, which any method of a kind may do.
func (t *requestTable) getRequest(a *asset) *components.Request {
	if t.isAlive(a) {
		if request := t.requests.GetUnchecked(a.entity); request != nil {
			return request
		}
	}
	return &a.savedRequest
}

// attachEntity makes a active, with entity and an Absent residency.
func (t *requestTable) attachEntity(a *asset, entity ecs.Entity) {
	t.world.Add(entity, t.componentIDs...)
	a.entity = entity
	a.handle = t.active.Add(a)
	a.residency = components.Absent
	a.kind.entityCount++
	a.savedRequest.ByteCount = a.byteCount
	*t.requests.Get(entity) = a.savedRequest
	t.links.Get(entity).handle = a.handle
}

// detachEntity despawns the entity of a, after an event that it is Absent. a.residency is unchanged.
func (t *requestTable) detachEntity(a *asset) {
	residency := a.residency
	a.savedRequest = *t.getRequest(a)
	t.publishResidency(a, components.Absent)
	if t.isAlive(a) {
		t.world.RemoveEntity(a.entity)
	}
	t.active.Remove(a.handle)
	a.entity = ecs.Entity{}
	a.residency = residency
	a.pinned = false
	a.kind.entityCount--
	if a.evaluatedTick == a.kind.evaluatedTick { // the kind's current requirements include it
		a.kind.outdated = true
	}
}

// publishResidency sets the Residency component of a, and sends an event if the value has changed.
func (t *requestTable) publishResidency(a *asset, residency components.Residency) {
	if a.residency != residency && !a.entity.IsZero() {
		t.events.Send(components.ResidencyChanged{Subject: a.subject, Entity: a.entity, From: a.residency, To: residency})
	}
	a.residency = residency
	if t.isAlive(a) && t.residencies.Has(a.entity) {
		*t.residencies.Get(a.entity) = residency
		t.links.Get(a.entity).residency = residency
	}
}

// releaseDespawned releases the assets whose entities the game has despawned, or stripped of Request or
// Residency. With none it costs one count of the filter.
func (t *requestTable) releaseDespawned() {
	if t.filter.countEntities(t.world) == t.active.Len() {
		return
	}
	for a := range t.active.Values() {
		if !t.isAlive(a) || !t.requests.Has(a.entity) || !t.residencies.Has(a.entity) {
			t.evict(a)
		}
	}
}

// despawnUnlessPinned despawns a streamed entity and caches its data. It ignores any other entity.
func (t *requestTable) despawnUnlessPinned(entity ecs.Entity) {
	if a := t.findAsset(entity); a != nil && !t.isPinned(a) {
		a.lifecycle.despawn()
	}
}

// evict releases a, and counts an eviction if it had data.
func (t *requestTable) evict(a *asset) {
	if a.hasData {
		a.kind.stats.Evictions++
	}
	a.lifecycle.release()
}

// isRequired reports whether request was required in the current or last Stream phase.
func (t *requestTable) isRequired(request *components.Request) bool {
	return request.LastRequiredTick == t.tick || t.repeatsRequirements[request.Kind] && request.LastRequiredTick == t.previousTick
}

// isPinned reports whether a has the Pinned tag, or is the model of a placement that has.
func (t *requestTable) isPinned(a *asset) bool {
	return t.isAlive(a) && (a.pinned || t.pins.Has(a.entity))
}

// markRequired marks an active asset as required in this tick. isNew is true if it has just been spawned.
func (t *requestTable) markRequired(a *asset, priority float32, isNew bool) {
	if !(priority > 0) { // also NaN, which would break the ordering of loads
		priority = 0
	}
	request := t.getRequest(a)
	if !isNew && t.isRequired(request) {
		priority = max(priority, request.Priority)
	} else if isNew || request.LastRequiredTick != t.previousTick {
		a.kind.stats.countLookup(a.hasData)
	}
	request.Kind = a.kind.id // in case the game has overwritten it
	request.LastRequiredTick = t.tick
	request.Priority = priority
}

// setByteCount changes the size of a, and its charge. a must not be in a list.
func (t *requestTable) setByteCount(a *asset, byteCount int64) {
	previousCharge := a.getChargedBytes()
	a.byteCount = byteCount
	t.getRequest(a).ByteCount = byteCount
	t.chargeKind(a.kind, a.getChargedBytes()-previousCharge)
}

// chargeCache updates the charge for the cache of kind after its contents have changed.
func (t *requestTable) chargeCache(kind *kindState) {
	cachedBytes := kind.cache.GetCachedBytes()
	t.chargeKind(kind, cachedBytes-kind.cachedBytes)
	kind.cachedBytes = cachedBytes
}

func (t *requestTable) chargeKind(kind *kindState, byteCount int64) {
	kind.stats.Bytes += byteCount
	t.budget.Charge(budget.Assets, byteCount)
}

func (t *requestTable) cancelLoad(a *asset) {
	if a.job == nil {
		return
	}
	t.queue.Cancel(a.job)
	a.job = nil
	t.getRequest(a).Loading = false
	t.loadStats.Cancelled++
}

// invalidate makes a required or pinned asset stale, and releases any other. A load in flight continues:
// its result is adopted and then reloaded, so repeated invalidation cannot prevent progress.
func (t *requestTable) invalidate(a *asset) {
	request := t.getRequest(a)
	if a.entity.IsZero() || !t.isRequired(request) && !t.isPinned(a) {
		a.lifecycle.release()
		return
	}
	if a.job != nil {
		a.job.Outdated = true
	}
	if request.NotFound && a.kind.options.RetryNotFound { // other retry times come from a failing source, and still apply
		request.AttemptCount = 0
		request.RetryTime = 0
	}
	request.StaleTick = cmp.Or(request.StaleTick, t.tick, 1)
	request.RefusedByteCount = 0
	a.lifecycle.setResidency(a.residency)
	a.kind.outdated = true
}

// restart is invalidate that also cancels the load in flight and clears the load history.
func (t *requestTable) restart(a *asset) {
	if a.hasData {
		t.cancelLoad(a)
		clearLoadHistory(t.getRequest(a))
	} else {
		a.lifecycle.unload()
	}
	t.invalidate(a)
}

// forEachAsset visits every asset in a deterministic order. visit may release the asset that it gets.
func (t *requestTable) forEachAsset(visit func(a *asset)) {
	for _, list := range [...]*assetList{&t.cached, &t.failed} {
		for a := list.oldest; a != nil; {
			next := a.newer
			visit(a)
			a = next
		}
	}
	for a := range t.active.Values() {
		visit(a)
	}
}

// updateMatching calls update for every asset that matches, and discards those in the kinds' own caches.
func (t *requestTable) updateMatching(matches func(components.Subject) bool, update func(a *asset)) {
	t.forEachAsset(func(a *asset) {
		if matches(a.subject) {
			update(a)
		}
	})
	for _, kind := range t.kinds {
		kind.set.removeCached(matches)
	}
}

func (t *requestTable) trimFailed() {
	for t.failed.length > t.maxFailedCount {
		t.failed.oldest.lifecycle.release()
	}
}
