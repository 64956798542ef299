package systems

import (
	"math"
	"slices"
	"time"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems/internal/budget"
	"github.com/overland-engine/overland/systems/internal/loadqueue"
	"github.com/overland-engine/overland/systems/internal/lod"
)

// dispatcher is the part of the streaming system that starts loads. Its candidates are collected anew in
// each tick, so an asset that is no longer required leaves the queue at once.
type dispatcher struct {
	filter   requestFilter
	budget   *budget.Budget
	queue    *loadqueue.Queue[asset]
	requests *requestTable

	candidates []loadCandidate
	now        time.Duration
}

type loadCandidate struct {
	asset    *asset
	entity   ecs.Entity
	priority float32
}

func newDispatcher(world *ecs.World) dispatcher {
	return dispatcher{
		filter:   newRequestFilter(world),
		budget:   getResource[budget.Budget](world),
		queue:    getResource[loadqueue.Queue[asset]](world),
		requests: getResource[requestTable](world),
	}
}

// collectCandidates repeats the requirements of the kinds that were not evaluated, updates the priorities
// of loads in flight, and lists the required assets that need a load.
func (d *dispatcher) collectCandidates(world *ecs.World) {
	requests := d.requests
	d.candidates = d.candidates[:0]
	d.now = d.queue.GetTime()
	pendingCount, visibleCount := 0, 0
	query := d.filter.query(world)
	for query.Next() {
		request, residency := d.filter.getRequest(&query), d.filter.getResidency(&query)
		isRequired := requests.isRequired(request)
		if isRequired {
			request.LastRequiredTick = requests.tick
		}
		isVisible := isRequired && request.Priority >= lod.AncestorPriority
		if isVisible {
			visibleCount++
		}
		if !request.Loading && (!isRequired || !needsLoad(request, residency)) {
			continue
		}
		a := requests.getAsset(d.filter.getLink(&query))
		if isVisible && !a.hasData && !request.NotFound && isAwaited(request, residency) {
			pendingCount++
		}
		request.Loading = a.job != nil
		switch {
		case !isRequired && request.Loading:
			a.job.SetPriority(0)
		case request.Loading:
			a.job.SetPriority(d.getLoadPriority(request, a))
		case isRequired && (!request.NotFound || d.now >= request.RetryTime):
			d.candidates = append(d.candidates, loadCandidate{a, a.entity, d.getLoadPriority(request, a)})
		}
	}
	clear(requests.repeatsRequirements[:])
	d.queue.UpdateHurry(pendingCount, visibleCount)
}

// getLoadPriority returns the request's priority, unless the load replaces an earlier result. The priority
// of a reload starts low and rises with its age, so under continuous invalidation the root, whose own
// priority is highest, starves neither other reloads nor first loads.
func (d *dispatcher) getLoadPriority(request *components.Request, a *asset) float32 {
	if request.StaleTick == 0 || a.residency != components.Resident && a.residency != components.Missing {
		return request.Priority
	}
	const ticksToFullPriority = 8
	ageTicks := d.requests.tick - min(request.StaleTick, d.requests.tick)
	return min(request.Priority, lod.VisiblePriority) * float32(ageTicks+1) / ticksToFullPriority
}

// startLoads starts the candidates, highest priority first, as far as the load allowance permits.
func (d *dispatcher) startLoads() {
	if len(d.candidates) == 0 {
		return
	}
	slices.SortFunc(d.candidates, func(a, b loadCandidate) int { return compareRanks(b.asset, b.priority, a.asset, a.priority) })
	isQueueFull := false
	// What a preemptible asset cannot get, no later one can, because it has a lower priority.
	unavailableBytes := int64(math.MaxInt64)
	for _, candidate := range d.candidates {
		a := candidate.asset
		if a.entity != candidate.entity || a.job != nil {
			continue
		}
		request := *d.requests.getRequest(a)
		if !needsLoad(&request, a.residency) {
			continue
		}
		if byteCount := request.RefusedByteCount; byteCount > 0 {
			usesShortcut := !a.kind.options.Essential && !a.isOptional && !a.hasData
			if usesShortcut && byteCount >= unavailableBytes || !d.requests.canFree(byteCount, a) {
				if usesShortcut {
					unavailableBytes = min(unavailableBytes, byteCount)
				}
				if a.residency == components.Pending {
					a.lifecycle.setResidency(components.Absent)
				}
				continue
			}
		}
		if a.residency == components.Absent {
			a.lifecycle.setResidency(components.Pending)
		}
		if !isQueueFull && d.now >= request.RetryTime {
			isQueueFull = !d.startLoad(a, candidate.priority)
		}
	}
}

// startLoad returns false if no more loads can start in this tick.
func (d *dispatcher) startLoad(a *asset, priority float32) bool {
	work, reservedBytes := a.lifecycle.prepareLoad()
	if work == nil {
		return true
	}
	if reservedBytes > d.budget.GetMaxLoadBytes() {
		d.requests.refuse(a, reservedBytes)
		return true
	}
	allowance := d.budget.GetLoadAllowance()
	if reservedBytes > allowance/4 {
		// Evict what the result will displace now, with half as much again for decoding, so that the heap
		// never holds both.
		d.requests.trimCaches(min(reservedBytes, allowance) * 3 / 2)
	}
	a.job = d.queue.Start(a.kind.labels, a, work, reservedBytes, priority)
	if a.job == nil {
		return false
	}
	d.requests.getRequest(a).Loading = true
	d.requests.loadStats.Started++
	return true
}
