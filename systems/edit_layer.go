package systems

import (
	"maps"
	"slices"
	"unique"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// editLayer holds the game's placement edits, indexed by quadtree cell. It has no entities, and the cost of
// finding a viewer's cells does not depend on the edits out of range. The zero value is empty.
type editLayer struct {
	byID  compactMap[uint64, placementEdit]
	cells compactMap[caches.TileKey, *placementCell]
	// subtreeCellCounts has, for each node, the number of cells in its subtree, itself included.
	subtreeCellCounts compactMap[caches.TileKey, int32]
	cellCountByZoom   [caches.MaxZoom + 1]int
	// topHeight is at least the height of every edit's highest point.
	topHeight float64

	// removedIDs has the removed IDs that the world's source lists or may list.
	removedIDs idSet
	// recentlyRemovedIDs has the IDs that the game placed and then removed, and that no source cell has
	// listed. Nearly all are the game's own, so only the latest are kept, in case one is the world's.
	recentlyRemovedIDs recentIDSet
	// hasUnstreamedMove is true from when a pending move gets its model until the next Stream phase.
	hasUnstreamedMove bool
}

type placementEdit struct {
	model     unique.Handle[assets.ModelRef]
	transform assets.Transform
	// cell is nil for a move of a placement whose model is not known yet. index is the position in cell.editIDs.
	cell  *placementCell
	index int32
	// overridesSource is true if the world's source lists the ID, or the game has said that it does.
	overridesSource bool
}

// contains reports whether id has been placed, moved or removed.
func (l *editLayer) contains(id uint64) bool {
	_, isEdited := l.byID.items[id]
	return isEdited || l.removedIDs.contains(id) || l.recentlyRemovedIDs.contains(id)
}

// set adds or replaces an edit, and returns its cell. An edit that changes cells is not spawned in the new one.
func (l *editLayer) set(info *assets.Info, id uint64, model unique.Handle[assets.ModelRef], transform assets.Transform, isInSource bool) *placementCell {
	bounds := transform.Bound(model.Value().Bounds)
	key := info.CellFor(bounds)
	l.topHeight = max(l.topHeight, bounds.Max[1])

	edit := l.byID.items[id]
	if edit.cell == nil || edit.cell.key != key {
		l.detachFromCell(edit)
		edit.cell = l.getOrCreateCell(key)
		edit.index = int32(len(edit.cell.editIDs))
		edit.cell.editIDs = append(edit.cell.editIDs, id)
	}
	edit.model = model
	edit.transform = transform
	edit.overridesSource = l.removedIDs.remove(id) || edit.overridesSource || isInSource
	l.byID.set(id, edit)
	return edit.cell
}

// setPendingMove records a move of a placement whose source cell has not been listed.
func (l *editLayer) setPendingMove(id uint64, transform assets.Transform) {
	l.byID.set(id, placementEdit{transform: transform, overridesSource: true})
}

// remove marks id as removed, and returns the cell that had its edit, or nil.
func (l *editLayer) remove(id uint64) *placementCell {
	edit, isEdited := l.byID.items[id]
	l.detachFromCell(edit)
	l.byID.delete(id)
	switch {
	case isEdited && !edit.overridesSource:
		l.recentlyRemovedIDs.add(id)
	case isEdited || !l.recentlyRemovedIDs.contains(id):
		l.removedIDs.add(id)
	}
	return edit.cell
}

// confirmSource records that the world's source lists id, for which contains is true.
func (l *editLayer) confirmSource(id uint64) {
	if edit, isEdited := l.byID.items[id]; isEdited {
		edit.overridesSource = true
		l.byID.set(id, edit)
	} else {
		l.removedIDs.add(id)
	}
}

// markSpawned moves an edit among its cell's spawned placements, if it is not there.
func (l *editLayer) markSpawned(id uint64) {
	edit := l.byID.items[id]
	if cell := edit.cell; int(edit.index) >= cell.spawnedCount {
		l.swapEdits(cell, int(edit.index), cell.spawnedCount)
		cell.spawnedCount++
	}
}

// detachFromCell removes an edit from its cell, if it has one, and deletes the cell if it is then empty.
func (l *editLayer) detachFromCell(edit placementEdit) {
	cell := edit.cell
	if cell == nil {
		return
	}
	index, last := int(edit.index), len(cell.editIDs)-1
	if index < cell.spawnedCount {
		cell.spawnedCount--
		l.swapEdits(cell, index, cell.spawnedCount)
		index = cell.spawnedCount
	}
	l.swapEdits(cell, index, last)
	cell.editIDs = cell.editIDs[:last]
	if last == 0 {
		l.cells.delete(cell.key)
		l.countCell(cell.key, -1)
	} else if last < cap(cell.editIDs)/8 {
		cell.editIDs = slices.Clone(cell.editIDs)
	}
}

func (l *editLayer) swapEdits(cell *placementCell, i, j int) {
	if i == j {
		return
	}
	cell.editIDs[i], cell.editIDs[j] = cell.editIDs[j], cell.editIDs[i]
	for _, index := range [...]int{i, j} {
		edit := l.byID.items[cell.editIDs[index]]
		edit.index = int32(index)
		l.byID.set(cell.editIDs[index], edit)
	}
}

func (l *editLayer) getOrCreateCell(key caches.TileKey) *placementCell {
	cell := l.cells.items[key]
	if cell == nil {
		cell = &placementCell{key: key}
		l.cells.set(key, cell)
		l.countCell(key, 1)
	}
	return cell
}

func (l *editLayer) countCell(key caches.TileKey, delta int32) {
	l.cellCountByZoom[key.Zoom()] += int(delta)
	for ; key != 0; key = key.Parent() {
		if count := l.subtreeCellCounts.items[key] + delta; count == 0 {
			l.subtreeCellCounts.delete(key)
		} else {
			l.subtreeCellCounts.set(key, count)
		}
	}
}

// reindex assigns the edits to the cells of the quadtree that info describes. No cell may be active.
func (l *editLayer) reindex(info *assets.Info) {
	edits := l.byID.items
	*l = editLayer{removedIDs: l.removedIDs, recentlyRemovedIDs: l.recentlyRemovedIDs}
	for _, id := range slices.Sorted(maps.Keys(edits)) {
		if edit := edits[id]; edit.cell == nil {
			l.setPendingMove(id, edit.transform)
		} else {
			l.set(info, id, edit.model, edit.transform, edit.overridesSource)
		}
	}
}
