package systems

import (
	"unsafe"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// cellEvictionDelayTicks is how long a cell keeps its placements after it was last required.
const cellEvictionDelayTicks = 120

// placementCell is the placements of one quadtree node, from the world's source or from the edit layer.
// While it is active it holds its models, and its placements are spawned a limited number per tick.
type placementCell struct {
	key caches.TileKey
	// source is nil for a cell of the edit layer, which has editIDs instead.
	source  *assets.Cell
	editIDs []uint64
	usage   cellUsage

	isActive bool
	// spawnedCount is the number of leading placements that have been spawned.
	spawnedCount int
	// isRevisited is true for a cached cell, whose placements appear at once. Otherwise the last of them
	// began to fade in at appearedTick.
	isRevisited  bool
	appearedTick uint64
	// priority is the highest among the viewers in the last evaluation, or 0 if none required the cell.
	priority float32
	// isQueued is true while the cell is in placementStore.spawnQueue.
	isQueued bool

	// These are for the edit layer. usageOutdatedTick is when usage became too large, or 0.
	lastRequiredTick, usageOutdatedTick uint64
}

// nearbyPlacementCell is an active cell that a viewer requires.
type nearbyPlacementCell struct {
	NearbyCell
	cell *placementCell
}

// newSourceCell computes the usage of a loaded cell. It runs on the executor.
func newSourceCell(info *assets.Info, key caches.TileKey, source *assets.Cell) *placementCell {
	cell := &placementCell{key: key, source: source}
	cell.usage.models = make([]modelUsage, len(source.Models))
	rect := info.TileRect(key)
	for index := range source.Placements {
		placement := &source.Placements[index]
		cell.usage.addPlacement(placement.Model, rect, placement.Bound(source.Models[placement.Model].Bounds), placement.Factor())
	}
	return cell
}

func (c *placementCell) getPlacementCount() int {
	if c.source != nil {
		return len(c.source.Placements)
	}
	return len(c.editIDs)
}

func (c *placementCell) isSpawned() bool { return c.spawnedCount == c.getPlacementCount() }

// cellUsage summarizes where a cell places each of its models, so that the distance to a model's nearest
// placement is estimated without visiting the placements.
type cellUsage struct {
	models  []modelUsage
	regions []usageRegion
}

type modelUsage struct {
	// record is nil while the cell is inactive.
	record   *modelRecord
	maxScale float32
	// firstRegion is the index plus 1 of the head of the model's list of regions, or 0.
	firstRegion int32
}

// usageRegion bounds the placements of one model whose centres are in one sixteenth of a cell.
type usageRegion struct {
	bounds     assets.Box
	maxScale   float32
	nextRegion int32
	subcell    uint8
}

// addPlacement extends the usage of models[modelIndex] by a placement in the cell that covers cellRect.
func (u *cellUsage) addPlacement(modelIndex int, cellRect assets.Rect, bounds assets.Box, scale float64) {
	const subcellsPerEdge = 4
	getSubcellIndex := func(offset float64) uint8 {
		return uint8(max(0, min(offset/cellRect.Width()*subcellsPerEdge, subcellsPerEdge-1)))
	}
	centre := bounds.Centre()
	subcell := getSubcellIndex(centre[0]-cellRect.MinX) + subcellsPerEdge*getSubcellIndex(centre[2]-cellRect.MinZ)

	model := &u.models[modelIndex]
	model.maxScale = max(model.maxScale, float32(scale))
	for next := model.firstRegion; next != 0; next = u.regions[next-1].nextRegion {
		if region := &u.regions[next-1]; region.subcell == subcell {
			region.bounds = region.bounds.Including(bounds.Min).Including(bounds.Max)
			region.maxScale = max(region.maxScale, float32(scale))
			return
		}
	}
	u.regions = append(u.regions, usageRegion{bounds: bounds, maxScale: float32(scale), nextRegion: model.firstRegion, subcell: subcell})
	model.firstRegion = int32(len(u.regions))
}

func (u *cellUsage) getByteCount() int64 {
	return int64(cap(u.models))*int64(unsafe.Sizeof(modelUsage{})) + int64(cap(u.regions))*int64(unsafe.Sizeof(usageRegion{}))
}
