package systems

import (
	"slices"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// fadeTickCount is how long a placement that arrives in view takes to fade in.
const fadeTickCount = 20

// placementTag marks the entities that the placement store has spawned.
type placementTag struct{}

// placementStore is the resource that keeps one entity for each placement ID, however many active cells
// list it. An edit overrides what the world's source says about an ID.
type placementStore struct {
	world    *ecs.World
	mapper   generic.Map5[components.Placement, components.Transform, components.Bounds, components.Residency, placementTag]
	source   *worldSource
	requests *requestTable
	models   *modelLibrary

	// records has each ID that has an entity or that an active source cell lists.
	records     compactMap[uint64, placementRecord]
	entityCount int
	groups      placementGroups
	// sourceCells and editCells are the active cells. spawnQueue has those with placements left to spawn.
	sourceCells map[caches.TileKey]*placementCell
	editCells   []*placementCell
	spawnQueue  []*placementCell
	// retainedIDs has the placements whose entities no active cell accounts for: pinned or just moved ones.
	retainedIDs []uint64

	edits editLayer
	// freeUsages holds the buffers of deactivated edit cells for reuse.
	freeUsages []cellUsage
}

type placementRecord struct {
	// entity is zero if the placement is not spawned. Otherwise model and member are valid.
	entity ecs.Entity
	model  *modelRecord
	member int32
	// cellCount counts the active source cells that list the ID. cell and row are its last listing.
	cellCount  int32
	cell       *assets.Cell
	row        int32
	isRetained bool
}

func newPlacementStore(world *ecs.World) *placementStore {
	return &placementStore{
		world:       world,
		mapper:      generic.NewMap5[components.Placement, components.Transform, components.Bounds, components.Residency, placementTag](world),
		source:      getResource[worldSource](world),
		requests:    getResource[requestTable](world),
		models:      getResource[modelLibrary](world),
		groups:      placementGroups{byKey: map[caches.TileKey]int{}, members: make([]groupMember, 1)},
		sourceCells: map[caches.TileKey]*placementCell{},
	}
}

func (s *placementStore) isAlive(entity ecs.Entity) bool {
	return !entity.IsZero() && s.world.Alive(entity)
}

// hasFadedIn reports whether a fade that began at appearedTick has ended. 0 means no fade.
func (s *placementStore) hasFadedIn(appearedTick uint64) bool {
	return appearedTick == 0 || s.requests.tick >= appearedTick+fadeTickCount
}

func (s *placementStore) activateSourceCell(cell *placementCell) {
	for index, ref := range cell.source.Models {
		cell.usage.models[index].record = s.models.acquireRecord(ref, true)
	}
	cell.isActive = true
	s.sourceCells[cell.key] = cell
	s.enqueueCell(cell)
	s.models.reevaluate()
}

func (s *placementStore) deactivateSourceCell(cell *placementCell) {
	for row := range cell.spawnedCount {
		s.unlistPlacement(cell.source.Placements[row].ID)
	}
	if s.sourceCells[cell.key] == cell { // and not its reloaded replacement
		delete(s.sourceCells, cell.key)
	}
	cell.isRevisited = true
	s.resetCell(cell)
}

// resetCell releases the models of a cell whose placements have been released, and makes it inactive.
func (s *placementStore) resetCell(cell *placementCell) {
	s.releaseModels(&cell.usage)
	if cell.isQueued {
		index := slices.Index(s.spawnQueue, cell)
		s.spawnQueue = slices.Delete(s.spawnQueue, index, index+1)
	}
	cell.isActive, cell.isQueued = false, false
	cell.spawnedCount = 0
	cell.appearedTick = 0
	s.models.reevaluate()
}

func (s *placementStore) releaseModels(usage *cellUsage) {
	for index := range usage.models {
		s.models.releaseRecord(usage.models[index].record)
		usage.models[index].record = nil
	}
}

func (s *placementStore) enqueueCell(cell *placementCell) {
	if !cell.isQueued && !cell.isSpawned() {
		cell.isQueued = true
		s.spawnQueue = append(s.spawnQueue, cell)
	}
}

// collectNearbyCells sets each viewer's placementCells, and each active cell's priority. It activates the
// required cells of the edit layer.
func (s *placementStore) collectNearbyCells(viewers []*ViewerState) {
	for _, cell := range s.spawnQueue {
		cell.priority = 0
	}
	for _, cell := range s.editCells {
		cell.priority = 0
	}
	for _, viewer := range viewers {
		clear(viewer.placementCells)
		viewer.placementCells = viewer.placementCells[:0]
		addCell := func(nearby NearbyCell, cell *placementCell) {
			cell.priority = max(cell.priority, nearby.Priority)
			viewer.placementCells = append(viewer.placementCells, nearbyPlacementCell{nearby, cell})
		}
		for _, nearby := range viewer.sourceCells {
			if cell := s.sourceCells[nearby.Key]; cell != nil {
				addCell(nearby, cell)
			}
		}
		s.edits.visitNearbyCells(viewer, func(nearby NearbyCell, cell *placementCell) {
			s.activateEditCell(cell)
			addCell(nearby, cell)
		})
	}
}

// spawnPlacements spawns up to maxCount of the cell's remaining placements, and returns how many it did.
func (s *placementStore) spawnPlacements(cell *placementCell, maxCount int) int {
	count := min(maxCount, cell.getPlacementCount()-cell.spawnedCount)
	for range count {
		if cell.source != nil {
			s.listPlacement(cell, cell.spawnedCount)
		} else {
			s.spawnEdit(cell, cell.editIDs[cell.spawnedCount])
		}
		cell.spawnedCount++
	}
	if count > 0 && !cell.isRevisited {
		cell.appearedTick = s.requests.tick
	}
	return count
}

// listPlacement records that one more active source cell lists a placement, and spawns it unless it is edited.
func (s *placementStore) listPlacement(cell *placementCell, row int) {
	placement := &cell.source.Placements[row]
	model := cell.usage.models[placement.Model].record
	record := s.records.items[placement.ID]
	record.cellCount++
	record.cell = cell.source
	record.row = int32(row)
	isEdited := s.edits.contains(placement.ID)
	if !isEdited {
		s.setPlacement(&record, placement.ID, model, &placement.Transform)
		if cell.isRevisited {
			component, _, _, _, _ := s.mapper.Get(record.entity)
			component.Appeared = 0
		}
	}
	s.records.set(placement.ID, record)
	if isEdited {
		s.confirmEditOfSource(placement.ID, model.ModelRef)
	}
}

func (s *placementStore) unlistPlacement(id uint64) {
	record := s.records.items[id]
	record.cellCount--
	if record.cellCount == 0 {
		record.cell = nil // its memory may leave the budget
	}
	s.releaseIfUnlisted(id, record)
}

// isInActiveCell reports whether an active cell has spawned the placement.
func (s *placementStore) isInActiveCell(id uint64, record *placementRecord) bool {
	if edit, isEdited := s.edits.byID.items[id]; isEdited {
		return edit.cell != nil && int(edit.index) < edit.cell.spawnedCount
	}
	return record.cellCount > 0 && !s.edits.contains(id)
}

// releaseIfUnlisted stores record. If no active cell has spawned the placement, it despawns it first, unless
// it is pinned or its edit cell is about to spawn it.
func (s *placementStore) releaseIfUnlisted(id uint64, record placementRecord) {
	if !record.entity.IsZero() && !s.isInActiveCell(id, &record) {
		editCell := s.edits.byID.items[id].cell
		if s.isAlive(record.entity) && (s.requests.pins.Has(record.entity) || editCell != nil && editCell.isActive) {
			s.retainPlacement(id, &record)
		} else {
			s.despawnPlacement(&record, id)
		}
	}
	s.storeRecord(id, record)
}

// retainPlacement keeps the entity of a placement until the placement system checks it again.
func (s *placementStore) retainPlacement(id uint64, record *placementRecord) {
	if !record.isRetained {
		record.isRetained = true
		s.retainedIDs = append(s.retainedIDs, id)
	}
}

func (s *placementStore) storeRecord(id uint64, record placementRecord) {
	if record.entity.IsZero() && record.cellCount == 0 {
		s.records.delete(id)
	} else {
		s.records.set(id, record)
	}
}

// setPlacement sets a placement's components, and spawns its entity if it has none.
func (s *placementStore) setPlacement(record *placementRecord, id uint64, model *modelRecord, transform *assets.Transform) {
	model.useCount++
	if !s.isAlive(record.entity) {
		s.despawnPlacement(record, id)
		record.entity = s.mapper.New()
		s.entityCount++
	} else {
		s.models.releaseRecord(record.model)
		s.groups.remove(record.member)
	}
	record.model = model
	placement, component, bounds, residency, _ := s.mapper.Get(record.entity)
	placement.ID = id
	placement.Model = model.handle
	*component = *transform
	bounds.Box = transform.Bound(model.Bounds)
	record.member = s.groups.add(s.source.getInfo(), id, record.entity, &bounds.Box)
	s.copyModelState(record.entity, placement, residency, model)
}

// copyModelState gives a placement the form and residency of its model.
func (s *placementStore) copyModelState(entity ecs.Entity, placement *components.Placement, residency *components.Residency, model *modelRecord) {
	if placement.Form == components.Unseen && model.form != components.Unseen {
		placement.Appeared = s.requests.tick
	}
	placement.Form = model.form
	s.sendEvent(entity, placement.ID, *residency, model.residency)
	*residency = model.residency
}

// despawnPlacement removes the entity of a placement, if it has one. The game may have despawned it already.
func (s *placementStore) despawnPlacement(record *placementRecord, id uint64) {
	if record.entity.IsZero() {
		return
	}
	s.sendEvent(record.entity, id, record.model.residency, components.Absent)
	if s.world.Alive(record.entity) {
		s.world.RemoveEntity(record.entity)
	}
	s.entityCount--
	s.groups.remove(record.member)
	s.models.releaseRecord(record.model)
	record.entity = ecs.Entity{}
	record.model = nil
}

func (s *placementStore) sendEvent(entity ecs.Entity, id uint64, from, to components.Residency) {
	if from != to {
		subject := components.Subject{Kind: components.KindPlacement, ID: id}
		s.requests.events.Send(components.ResidencyChanged{Subject: subject, Entity: entity, From: from, To: to})
	}
}

// despawnAll despawns every placement that remains when no source cell is active. Edits are kept.
func (s *placementStore) despawnAll() {
	for len(s.editCells) > 0 {
		s.deactivateEditCell(s.editCells[len(s.editCells)-1])
	}
	for _, id := range s.retainedIDs {
		record := s.records.items[id]
		s.despawnPlacement(&record, id)
		s.records.delete(id)
	}
	s.retainedIDs = nil
}
