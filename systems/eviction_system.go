package systems

import (
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems/internal/budget"
)

// cancellationDelayTicks is how long a load continues after it was last required, because a turning camera
// often turns back.
const cancellationDelayTicks = 6

// EvictionSystem despawns streamed entities that have not been required for their kind's eviction delay,
// which cancels their loads and caches their data. It also trims the caches, so that a sixteenth of the
// asset memory is free for the next tick's loads. [Install] adds it as "eviction".
//
// A game may replace it. The budget holds regardless, because adopting a load evicts what it must.
type EvictionSystem struct {
	filter     requestFilter
	options    *Options
	changes    *changeQueue
	budget     *budget.Budget
	requests   *requestTable
	placements *placementStore

	expired []ecs.Entity
}

// NewEvictionSystem returns the system for a world in which an engine is installed.
func NewEvictionSystem(world *ecs.World) *EvictionSystem {
	return &EvictionSystem{
		filter:     newRequestFilter(world),
		options:    getResource[Options](world),
		changes:    getResource[changeQueue](world),
		budget:     getResource[budget.Budget](world),
		requests:   getResource[requestTable](world),
		placements: getResource[placementStore](world),
	}
}

// Update is an [ecs.System].
func (s *EvictionSystem) Update(world *ecs.World) {
	if !s.changes.beginUpdate() {
		return
	}
	defer s.changes.endUpdate()
	s.requests.releaseDespawned()
	s.expired = s.expired[:0]
	query := s.filter.query(world)
	for query.Next() {
		request := s.filter.getRequest(&query)
		if request.LastRequiredTick != s.requests.tick && s.isExpired(request, s.filter.getResidency(&query)) {
			s.expired = append(s.expired, query.Entity())
		}
	}
	// A cell's placements are despawned with it, and count towards the limit.
	startPlacementCount := s.placements.entityCount
	for despawnedCount, entity := range s.expired {
		if despawnedCount+startPlacementCount-s.placements.entityCount >= s.options.TickEntities {
			break
		}
		s.requests.despawnUnlessPinned(entity)
	}
	if headroomBytes := s.budget.GetAssetCapacity() / 16; s.budget.GetFreeBytes() < headroomBytes {
		s.requests.trimCaches(headroomBytes)
	}
}

// isExpired reports whether an entity that is not required is due to be despawned.
func (s *EvictionSystem) isExpired(request *components.Request, residency components.Residency) bool {
	var delayTicks uint64
	switch {
	case residency == components.Resident && request.StaleTick == 0:
		delayTicks = s.requests.evictionDelays[request.Kind]
	case request.Loading:
		delayTicks = cancellationDelayTicks
	}
	return s.requests.tick-request.LastRequiredTick > delayTicks
}
