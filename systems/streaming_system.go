package systems

import (
	"errors"

	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems/internal/budget"
)

var errPinsOverBudget = errors.New("pinned entities take more than the memory budget has for assets: nothing loads until some are unpinned")

// StreamingSystem selects the terrain that the viewers require, asks every asset kind for its
// requirements, starts loads, and builds each camera's draw list from what is resident. [Install] adds it
// as "streaming".
type StreamingSystem struct {
	dispatcher dispatcher
	schedule   *ecs.Schedule
	changes    *changeQueue
	budget     *budget.Budget
	requests   *requestTable
	viewers    *viewerSet
	pins       *pinSet
	terrain    *terrainSelector
}

// NewStreamingSystem returns the system for a world in which an engine is installed.
func NewStreamingSystem(world *ecs.World) *StreamingSystem {
	return &StreamingSystem{
		dispatcher: newDispatcher(world),
		schedule:   getResource[ecs.Schedule](world),
		changes:    getResource[changeQueue](world),
		budget:     getResource[budget.Budget](world),
		requests:   getResource[requestTable](world),
		viewers:    getResource[viewerSet](world),
		pins:       getResource[pinSet](world),
		terrain:    getResource[terrainSelector](world),
	}
}

// Update is an [ecs.System].
func (s *StreamingSystem) Update(world *ecs.World) {
	if !s.changes.beginUpdate() {
		return
	}
	defer s.changes.endUpdate()
	s.requests.releaseDespawned()
	viewerChange := s.viewers.update(world)
	pinsChanged := s.pins.update(world)
	s.requests.viewersAreMoving = s.viewers.isAnyMoving
	isNewSelection := s.terrain.updateSelection(viewerChange != unchanged || pinsChanged)

	s.requireAssets(viewerChange == displaced || pinsChanged)
	s.dispatcher.collectCandidates(world)
	s.enforceBudget()
	s.dispatcher.startLoads()
	s.terrain.updateDrawLists(isNewSelection)
}

// requireAssets begins a new tick of requirements. A kind that depends only on the viewers is not asked
// again unless it is outdated: the dispatcher then repeats its requirements.
func (s *StreamingSystem) requireAssets(viewersChanged bool) {
	requests := s.requests
	requests.previousTick = requests.tick
	requests.tick = max(s.schedule.Ticks(), requests.tick+1)
	for _, kind := range requests.kinds {
		requests.repeatsRequirements[kind.id] = true
	}
	for index := 0; index < len(requests.kinds); index++ { // a kind may add another
		kind := requests.kinds[index]
		if kind.options.DependsOnViewers && !kind.outdated && !viewersChanged {
			continue
		}
		requests.repeatsRequirements[kind.id] = false
		kind.outdated = false
		kind.evaluatedTick = requests.tick
		for _, viewer := range s.viewers.all {
			viewer.clearProgressEntities(kind.id)
		}
		kind.set.requireAssets(s.viewers.all)
	}
	s.pins.requireAssets()
}

// enforceBudget evicts down to a lowered budget.
func (s *StreamingSystem) enforceBudget() {
	if s.budget.GetFreeBytes() < 0 {
		s.requests.evictUntilFree(0, nil)
		if s.pins.byteCount > s.budget.GetAssetCapacity() {
			s.requests.reporter.report(errPinsOverBudget)
		}
	}
	s.budget.LowerLimit()
}
