package systems

import (
	"github.com/overland-engine/overland/assets"
)

const (
	// modelPriorityFactor ranks a model just below a cell at the same distance, so that it never preempts
	// the cell that requires it.
	modelPriorityFactor = 0.9
	// unrequiredModelPriority is that of a model whose placements are spawned but required by no viewer.
	unrequiredModelPriority = 0.01
)

// measureDemand sets the priority and pixelsPerUnit of every model record from its nearest placements.
func (l *modelLibrary) measureDemand(viewers []*ViewerState) {
	for _, record := range l.records {
		record.priority, record.pixelsPerUnit = 0, 0
		if record.useCount > 0 {
			record.priority = unrequiredModelPriority
		}
	}
	l.placements.collectNearbyCells(viewers)
	info := l.source.getInfo()
	for _, viewer := range viewers {
		// The adjacent cells go first. Most models then have a demand that no farther cell can raise.
		for _, isAdjacentPass := range [...]bool{true, false} {
			for index := range viewer.placementCells {
				nearby := &viewer.placementCells[index]
				if edgeLength := info.TileSize(nearby.Key.Zoom()); (nearby.Distance < edgeLength/2) == isAdjacentPass {
					measureCellDemand(viewer, nearby, edgeLength)
				}
			}
		}
	}
	l.live.set.Reevaluate()
	l.textures.set.Reevaluate()
	l.formsOutdated = true
}

// measureCellDemand raises the demand for each model of a cell to what viewer requires of it there.
func measureCellDemand(viewer *ViewerState, nearby *nearbyPlacementCell, edgeLength float64) {
	camera, usage := &viewer.camera, &nearby.cell.usage
	maxPriority := nearby.Priority * modelPriorityFactor
	maxPixelsPerMetre := 0.0
	if viewer.HasCamera() {
		maxPixelsPerMetre = camera.PixelsPerMetre(nearby.Distance - edgeLength/assets.CellRadii)
	}
	for index := range usage.models {
		model := &usage.models[index]
		record := model.record
		raisesPixels := maxPixelsPerMetre*float64(model.maxScale) > record.pixelsPerUnit && (record.pixelsPerUnit == 0 || record.mayHaveMipLevels())
		if maxPriority <= record.priority && !raisesPixels {
			continue
		}
		for next := model.firstRegion; next != 0; next = usage.regions[next-1].nextRegion {
			region := &usage.regions[next-1]
			bounds := &region.bounds
			distance := getHorizontalDistance(bounds.Min[0], bounds.Min[2], bounds.Max[0], bounds.Max[2], viewer.Position[0], viewer.Position[2])
			priority := getCellPriority(edgeLength, distance) * viewer.Priority * modelPriorityFactor
			record.priority = max(record.priority, min(priority, maxPriority))
			if raisesPixels {
				record.pixelsPerUnit = max(record.pixelsPerUnit, camera.PixelsPerMetre(bounds.Distance(viewer.Position))*float64(region.maxScale))
			}
		}
	}
}

// mayHaveMipLevels is false if the model is resident and none of its textures has more than one level to stream.
func (r *modelRecord) mayHaveMipLevels() bool {
	if r.model == nil || len(r.model.textureInfo) < len(r.model.Textures) {
		return true
	}
	for index := range r.model.textureInfo {
		if r.model.textureInfo[index].BaseLevel > 0 {
			return true
		}
	}
	return false
}
