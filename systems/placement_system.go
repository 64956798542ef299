package systems

import (
	"cmp"
	"slices"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// usageRebuildDelayTicks is how long an edit cell's usage may include placements that have left it.
const usageRebuildDelayTicks = 30

// PlacementSystem gives every placement the form and residency of its model, and spawns the placements of
// active cells, at most Options.TickEntities in a tick. [Install] adds it as "placements".
type PlacementSystem struct {
	filter     *generic.Filter2[components.Placement, components.Residency]
	options    *Options
	changes    *changeQueue
	requests   *requestTable
	models     *modelLibrary
	placements *placementStore

	ids []uint64
}

// NewPlacementSystem returns the system for a world in which an engine is installed.
func NewPlacementSystem(world *ecs.World) *PlacementSystem {
	s := &PlacementSystem{
		filter:     generic.NewFilter2[components.Placement, components.Residency]().With(generic.T[placementTag]()),
		options:    getResource[Options](world),
		changes:    getResource[changeQueue](world),
		requests:   getResource[requestTable](world),
		models:     getResource[modelLibrary](world),
		placements: getResource[placementStore](world),
	}
	s.filter.Register(world)
	return s
}

// Update is an [ecs.System].
func (s *PlacementSystem) Update(world *ecs.World) {
	if !s.changes.beginUpdate() {
		return
	}
	defer s.changes.endUpdate()
	s.requests.releaseDespawned()
	s.respawnDespawned(world)
	s.updateEditCells()
	s.releaseRetained()
	s.resizeEdits()
	if s.models.updateForms() {
		for query := s.filter.Query(world); query.Next(); {
			placement, residency := query.Get()
			if model := s.models.getRecord(placement.Model); model != nil {
				s.placements.copyModelState(query.Entity(), placement, residency, model)
			}
		}
	}
	s.spawnQueuedPlacements()
}

// respawnDespawned releases the placements that the game has despawned, and spawns again those that an
// active cell has. With none it costs one count of the filter.
func (s *PlacementSystem) respawnDespawned(world *ecs.World) {
	store := s.placements
	query := s.filter.Query(world)
	entityCount := query.Count()
	query.Close()
	if entityCount == store.entityCount {
		return
	}
	s.ids = s.ids[:0]
	for _, member := range store.groups.members {
		if !member.entity.IsZero() && !world.Alive(member.entity) {
			s.ids = append(s.ids, member.id)
		}
	}
	for _, id := range s.ids {
		record := store.records.items[id]
		if store.isInActiveCell(id, &record) {
			store.setPlacement(&record, id, record.model, new(s.getTransform(id, &record)))
		}
		store.releaseIfUnlisted(id, record)
	}
}

// getTransform returns the transform of a placement in an active cell, without its entity.
func (s *PlacementSystem) getTransform(id uint64, record *placementRecord) assets.Transform {
	if edit, isEdited := s.placements.edits.byID.items[id]; isEdited {
		return edit.transform
	}
	return record.cell.Placements[record.row].Transform
}

// releaseRetained despawns the retained placements that are neither pinned nor in an active cell.
func (s *PlacementSystem) releaseRetained() {
	store := s.placements
	s.ids = append(s.ids[:0], store.retainedIDs...)
	store.retainedIDs = store.retainedIDs[:0]
	for _, id := range s.ids {
		record := store.records.items[id]
		record.isRetained = false
		store.releaseIfUnlisted(id, record)
	}
}

// updateEditCells deactivates the edit cells that have not been required for the eviction delay.
func (s *PlacementSystem) updateEditCells() {
	store, tick := s.placements, s.requests.tick
	despawnedCount := 0
	for index := len(store.editCells) - 1; index >= 0; index-- {
		cell := store.editCells[index]
		if cell.priority > 0 {
			cell.lastRequiredTick = tick
		}
		if tick-cell.lastRequiredTick > cellEvictionDelayTicks && despawnedCount < s.options.TickEntities {
			despawnedCount += cell.spawnedCount
			store.deactivateEditCell(cell)
		} else if cell.usageOutdatedTick != 0 && tick >= cell.usageOutdatedTick+usageRebuildDelayTicks {
			store.rebuildEditUsage(cell)
		}
	}
}

// resizeEdits recomputes the bounds of spawned edits after the world's source has changed a model's bounds.
// The source's own placements are updated when their cells reload.
func (s *PlacementSystem) resizeEdits() {
	if !s.models.hasResizedRecord {
		return
	}
	s.models.hasResizedRecord = false
	for _, cell := range s.placements.editCells {
		for _, id := range cell.editIDs[:cell.spawnedCount] {
			s.placements.spawnEdit(cell, id)
		}
	}
}

// spawnQueuedPlacements spawns from the cells with the highest priority first.
func (s *PlacementSystem) spawnQueuedPlacements() {
	store := s.placements
	slices.SortStableFunc(store.spawnQueue, func(a, b *placementCell) int { return cmp.Compare(b.priority, a.priority) })
	remainingCount := s.options.TickEntities
	// Listing a placement can complete a pending move, which appends to the queue.
	for index := 0; index < len(store.spawnQueue) && remainingCount > 0; index++ {
		remainingCount -= store.spawnPlacements(store.spawnQueue[index], remainingCount)
	}
	store.spawnQueue = slices.DeleteFunc(store.spawnQueue, func(cell *placementCell) bool {
		cell.isQueued = !cell.isSpawned()
		return !cell.isQueued
	})
}
