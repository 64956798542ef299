package systems

import (
	"image"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// visitNearbyCells calls visit for each cell that viewer requires.
func (l *editLayer) visitNearbyCells(viewer *ViewerState, visit func(NearbyCell, *placementCell)) {
	l.hasUnstreamedMove = false
	if len(l.cells.items) == 0 {
		return
	}
	// A node is searched within the area of the first level at or below its own that has cells. Deeper
	// levels have smaller areas.
	var areas [caches.MaxZoom + 1]cellArea
	for zoom := caches.MaxZoom; zoom >= 0; zoom-- {
		if l.cellCountByZoom[zoom] > 0 {
			areas[zoom] = viewer.getCellArea(zoom, viewer.getPlacementRadius(zoom, l.topHeight))
		} else if zoom < caches.MaxZoom {
			areas[zoom] = areas[zoom+1]
		}
	}
	info := viewer.source.getInfo()
	l.walkSubtree(caches.RootKey, func(key caches.TileKey, cell *placementCell) bool {
		nearby, isNearby := areas[key.Zoom()].classify(info, key)
		if isNearby && cell != nil {
			visit(nearby, cell)
		}
		return isNearby
	})
}

// isListed reports whether every cell that may have a placement in area has spawned its placements.
func (l *editLayer) isListed(info *assets.Info, area assets.Rect) bool {
	isListed := true
	l.walkSubtree(caches.RootKey, func(key caches.TileKey, cell *placementCell) bool {
		zoom, column, row := key.Unpack()
		overlaps := image.Pt(column, row).In(getPlacementCellRange(info, zoom, area))
		if overlaps && cell != nil && (!cell.isActive || !cell.isSpawned()) {
			isListed = false
		}
		return overlaps && isListed
	})
	return isListed
}

// walkSubtree calls enter for key, if its subtree has a cell, and then for its children if enter returns
// true. cell is nil for a node that has none of its own.
func (l *editLayer) walkSubtree(key caches.TileKey, enter func(key caches.TileKey, cell *placementCell) bool) {
	cellCount := l.subtreeCellCounts.items[key]
	if cellCount == 0 {
		return
	}
	cell := l.cells.items[key]
	if !enter(key, cell) || cell != nil && cellCount == 1 {
		return
	}
	for _, child := range key.Children() {
		l.walkSubtree(child, enter)
	}
}
