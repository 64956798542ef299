package systems

import (
	"cmp"
	"errors"
	"slices"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// preemptionMargin is the factor by which a claimant's priority must exceed its victim's while a viewer
// moves, so that two assets do not preempt each other repeatedly. With all viewers idle the order is
// strict, and the resident set is then a function of the priorities and sizes alone.
const preemptionMargin = 1.25

var errAssetsOverBudget = errors.New("the memory budget cannot hold every cell, model and custom asset in range: the farthest are left out or drawn as boxes")

// victim is an active asset whose memory may be reclaimed.
type victim struct {
	asset            *asset
	entity           ecs.Entity
	isRequired       bool
	lastRequiredTick uint64
	priority         float32
}

// getCachedBytes returns the memory of all inactive assets.
func (t *requestTable) getCachedBytes() int64 {
	byteCount := t.cached.chargedBytes
	for _, kind := range t.kinds {
		byteCount += kind.cachedBytes
	}
	return byteCount
}

// trimCaches evicts inactive assets until byteCount bytes are free or none are left. Each kind's own
// cache is limited to an equal part of the available memory, or to what the others leave if that is
// more, and evicts in its own order. The shared LRU list gives up the rest.
func (t *requestTable) trimCaches(byteCount int64) {
	availableBytes := max(0, t.budget.GetFreeBytes()+t.getCachedBytes()-byteCount)
	partCount := int64(1)
	for _, kind := range t.kinds {
		if kind.cache != nil && !kind.options.Preallocated {
			partCount++
		}
	}
	for _, kind := range t.kinds {
		if kind.cache != nil && !kind.options.Preallocated {
			otherBytes := t.getCachedBytes() - kind.cachedBytes
			kind.cache.SetCacheLimit(max(availableBytes/partCount, availableBytes-otherBytes))
			t.chargeCache(kind)
		}
	}
	for t.budget.GetFreeBytes() < byteCount && t.cached.oldest != nil {
		t.evict(t.cached.oldest)
	}
}

// evictCachedUntilFree evicts inactive assets until byteCount bytes are free. If that is impossible, it
// evicts nothing and returns false.
func (t *requestTable) evictCachedUntilFree(byteCount int64) bool {
	freeBytes := t.budget.GetFreeBytes()
	if freeBytes >= byteCount {
		return true
	}
	if freeBytes+t.getCachedBytes() < byteCount {
		return false
	}
	t.trimCaches(byteCount)
	return true
}

// canFree reports whether evictUntilFree would free byteCount bytes for claimant. It evicts nothing.
func (t *requestTable) canFree(byteCount int64, claimant *asset) bool {
	reclaimableBytes := t.budget.GetFreeBytes() + t.getCachedBytes()
	return reclaimableBytes >= byteCount || reclaimableBytes+t.collectVictims(claimant) >= byteCount
}

// evictUntilFree enforces the budget. It evicts until byteCount bytes are free or there are no more
// victims: first inactive assets, then active ones that are not required, in LRU order, and then
// preemptible ones that claimant outranks, lowest priority first. A nil claimant outranks all of those.
func (t *requestTable) evictUntilFree(byteCount int64, claimant *asset) {
	if t.evictCachedUntilFree(byteCount) {
		return
	}
	t.trimCaches(byteCount)
	t.collectVictims(claimant)
	slices.SortFunc(t.victims, func(a, b victim) int {
		if a.isRequired && b.isRequired {
			return compareRanks(a.asset, a.priority, b.asset, b.priority)
		}
		return cmp.Or(cmp.Compare(a.lastRequiredTick, b.lastRequiredTick), compareRanks(a.asset, a.priority, b.asset, b.priority))
	})
	for _, v := range t.victims {
		switch {
		case t.budget.GetFreeBytes() >= byteCount:
			return
		case v.asset.entity != v.entity, t.isPinned(v.asset): // as a result of an earlier eviction
		case v.isRequired:
			t.preempt(v.asset)
		default:
			t.evict(v.asset)
		}
	}
}

// collectVictims sets t.victims to the active assets that may be evicted for claimant, and returns their size.
func (t *requestTable) collectVictims(claimant *asset) (byteCount int64) {
	preemptsAll := claimant == nil || claimant.kind.options.Essential
	var claimantPriority float32
	if claimant != nil {
		if request := t.getRequest(claimant); t.isRequired(request) {
			claimantPriority = getPreemptionPriority(claimant, request)
		} else {
			preemptsAll = false
		}
	}
	t.victims = t.victims[:0]
	query := t.filter.query(t.world)
	for query.Next() {
		request, link := t.filter.getRequest(&query), t.filter.getLink(&query)
		isRequired := t.isRequired(request)
		if link.residency != components.Resident {
			continue
		}
		a := t.getAsset(link)
		if a == claimant || a.getChargedBytes() == 0 || t.isPinned(a) {
			continue
		}
		priority := getPreemptionPriority(a, request)
		if isRequired && (a.kind.options.Essential || !preemptsAll && !t.outranks(claimant, claimantPriority, a, priority)) {
			continue
		}
		t.victims = append(t.victims, victim{a, a.entity, isRequired, request.LastRequiredTick, priority})
		byteCount += a.byteCount
	}
	return byteCount
}

func getPreemptionPriority(a *asset, request *components.Request) float32 {
	if a.isOptional {
		const optionalFactor = 1e-12
		return request.Priority * optionalFactor
	}
	return request.Priority
}

func (t *requestTable) outranks(claimant *asset, claimantPriority float32, other *asset, otherPriority float32) bool {
	if t.viewersAreMoving {
		return claimantPriority > otherPriority*preemptionMargin
	}
	return compareRanks(claimant, claimantPriority, other, otherPriority) > 0
}

// compareRanks is a total order of assets by priority. Among equal priorities, lower keys rank higher.
func compareRanks(a *asset, aPriority float32, b *asset, bPriority float32) int {
	if aPriority != bPriority {
		return cmp.Compare(aPriority, bPriority)
	}
	return cmp.Or(
		cmp.Compare(b.subject.Key, a.subject.Key), cmp.Compare(b.subject.Kind, a.subject.Kind),
		cmp.Compare(b.subject.Path, a.subject.Path), cmp.Compare(b.subject.ID, a.subject.ID))
}

// preempt unloads a required asset, and records its size so that it is not loaded again until it fits.
func (t *requestTable) preempt(a *asset) {
	byteCount := a.byteCount
	a.kind.stats.Evictions++
	a.lifecycle.unload()
	t.refuse(a, byteCount)
}

// refuse records that a needs byteCount more bytes than it can get. Data that it has stays resident.
func (t *requestTable) refuse(a *asset, byteCount int64) {
	request := t.getRequest(a)
	request.RefusedByteCount = byteCount
	isRequired := t.isRequired(request)
	if a.hasData {
		a.lifecycle.setResidency(components.Resident)
	} else {
		a.lifecycle.setResidency(components.Absent)
	}
	switch {
	case !isRequired:
	case a.kind.id == components.KindTexture:
		t.reporter.report(errTexturesOverBudget)
	default:
		t.reporter.report(errAssetsOverBudget)
	}
}
