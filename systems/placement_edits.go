package systems

import (
	"fmt"
	"slices"
	"unique"

	"github.com/overland-engine/overland/assets"
)

// Place adds a placement, or replaces the one with that ID, at the next Poll phase. It streams by cell as
// the world's placements do, so it has an entity only while a viewer is in range.
func (e *Engine) Place(id uint64, model assets.ModelRef, transform assets.Transform) error {
	if err := model.Validate(); err != nil {
		return err
	}
	if model.Bounds == (assets.Box{}) { // it would hide every placement of the model, since they share their bounds
		return fmt.Errorf("model %q has no Bounds: take the reference from Model.Ref or Engine.Model", model.Path)
	}
	if err := checkTransform(id, &transform); err != nil {
		return err
	}
	placements, modelHandle := e.placements, unique.Make(model)
	e.changes.enqueue(func() { placements.setEdit(id, modelHandle, transform) })
	return nil
}

// MovePlacement moves a placement at the next Poll phase. If the world's cell that lists it has not loaded,
// the move applies when it does. Changing the Transform component instead would not move the bounds.
func (e *Engine) MovePlacement(id uint64, transform assets.Transform) error {
	if err := checkTransform(id, &transform); err != nil {
		return err
	}
	placements := e.placements
	e.changes.enqueue(func() { placements.movePlacement(id, transform) })
	return nil
}

// RemovePlacement removes a placement at the next Poll phase. It does not stream in again.
//
// An ID that was given to Place, and that no cell of the world has listed since, is assumed to be the game's
// own, and only the latest 4,096 or more of those removals are remembered. So call RemovePlacement alone to
// remove a placement of the world that is out of range.
func (e *Engine) RemovePlacement(id uint64) {
	placements := e.placements
	e.changes.enqueue(func() { placements.removePlacement(id) })
}

func checkTransform(id uint64, transform *assets.Transform) error {
	if !transform.Valid() {
		return fmt.Errorf("placement %d has a negative scale or a number that is not finite", id)
	}
	return nil
}

// setEdit puts a placement into the edit layer. An entity that it has is updated and kept.
func (s *placementStore) setEdit(id uint64, model unique.Handle[assets.ModelRef], transform assets.Transform) {
	record := s.records.items[id]
	previousCell, previousTopHeight := s.edits.byID.items[id].cell, s.edits.topHeight
	cell := s.edits.set(s.source.getInfo(), id, model, transform, record.cellCount > 0)
	s.noteEditRemoved(previousCell)
	switch {
	case record.entity.IsZero():
	case cell.isActive:
		s.edits.markSpawned(id)
		s.spawnEdit(cell, id)
	default: // the entity is retained until the Stream phase has decided whether the cell is in range
		s.setEditedPlacement(id)
		record = s.records.items[id]
		s.retainPlacement(id, &record)
		s.records.set(id, record)
	}
	if cell.isActive {
		s.enqueueCell(cell)
	}
	if !cell.isActive && len(cell.editIDs) == 1 || s.edits.topHeight > previousTopHeight { // a cell may have come into range
		s.models.reevaluate()
	}
}

func (s *placementStore) movePlacement(id uint64, transform assets.Transform) {
	edit, isEdited := s.edits.byID.items[id]
	switch model := s.records.items[id].model; {
	case isEdited && edit.cell != nil:
		s.setEdit(id, edit.model, transform)
	case model != nil:
		s.setEdit(id, unique.Make(model.ModelRef), transform)
		s.edits.confirmSource(id)
	case isEdited || !s.edits.contains(id):
		s.edits.setPendingMove(id, transform)
	}
}

func (s *placementStore) removePlacement(id uint64) {
	record := s.records.items[id]
	s.despawnPlacement(&record, id)
	s.storeRecord(id, record)
	s.noteEditRemoved(s.edits.remove(id))
}

// confirmEditOfSource is called when a source cell lists an edited ID with the model ref. It completes a
// move that was waiting for the model.
func (s *placementStore) confirmEditOfSource(id uint64, ref assets.ModelRef) {
	s.edits.confirmSource(id)
	if edit, isEdited := s.edits.byID.items[id]; isEdited && edit.cell == nil {
		s.setEdit(id, unique.Make(ref), edit.transform)
		s.edits.hasUnstreamedMove = true
		s.models.reevaluate()
	}
}

// noteEditRemoved updates cell, which may be nil, after an edit has left it or moved within it.
func (s *placementStore) noteEditRemoved(cell *placementCell) {
	switch {
	case cell == nil || !cell.isActive:
	case len(cell.editIDs) == 0:
		s.deactivateEditCell(cell)
	case cell.usageOutdatedTick == 0:
		cell.usageOutdatedTick = max(s.requests.tick, 1)
	}
}

// setEditedPlacement spawns or updates the entity of an edit, and returns its model and transform.
func (s *placementStore) setEditedPlacement(id uint64) (*modelRecord, assets.Transform) {
	edit, record := s.edits.byID.items[id], s.records.items[id]
	model := s.models.acquireRecord(edit.model.Value(), false)
	s.setPlacement(&record, id, model, &edit.transform)
	s.records.set(id, record)
	s.models.releaseRecord(model)
	return model, edit.transform
}

// spawnEdit is setEditedPlacement for an edit in an active cell.
func (s *placementStore) spawnEdit(cell *placementCell, id uint64) {
	model, transform := s.setEditedPlacement(id)
	s.addEditUsage(cell, model, &transform)
}

func (s *placementStore) addEditUsage(cell *placementCell, model *modelRecord, transform *assets.Transform) {
	usage := &cell.usage
	index := slices.IndexFunc(usage.models, func(other modelUsage) bool { return other.record == model })
	if index < 0 {
		index = len(usage.models)
		usage.models = append(usage.models, modelUsage{record: model})
		model.useCount++
	}
	usage.addPlacement(index, s.source.getInfo().TileRect(cell.key), transform.Bound(model.Bounds), transform.Factor())
	s.models.reevaluate()
}

// rebuildEditUsage shrinks the usage of an active edit cell to its current placements.
func (s *placementStore) rebuildEditUsage(cell *placementCell) {
	s.releaseModels(&cell.usage)
	cell.usage = cellUsage{cell.usage.models[:0], cell.usage.regions[:0]}
	cell.usageOutdatedTick = 0
	for _, id := range cell.editIDs[:cell.spawnedCount] {
		edit := s.edits.byID.items[id]
		s.addEditUsage(cell, s.records.items[id].model, &edit.transform)
	}
	s.models.reevaluate()
}

func (s *placementStore) activateEditCell(cell *placementCell) {
	cell.lastRequiredTick = s.requests.tick
	if cell.isActive {
		return
	}
	cell.isActive = true
	if last := len(s.freeUsages) - 1; last >= 0 {
		cell.usage = s.freeUsages[last]
		s.freeUsages = s.freeUsages[:last]
	}
	s.editCells = append(s.editCells, cell)
	s.enqueueCell(cell)
}

func (s *placementStore) deactivateEditCell(cell *placementCell) {
	spawnedIDs := cell.editIDs[:cell.spawnedCount]
	s.resetCell(cell)
	for _, id := range spawnedIDs {
		s.releaseIfUnlisted(id, s.records.items[id])
	}
	s.freeUsages = append(s.freeUsages, cellUsage{cell.usage.models[:0], cell.usage.regions[:0]})
	cell.usage = cellUsage{}
	cell.usageOutdatedTick = 0
	index := slices.Index(s.editCells, cell)
	s.editCells = slices.Delete(s.editCells, index, index+1)
}
