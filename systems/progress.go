package systems

import (
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// Progress says how much of what a viewer sees has loaded.
type Progress struct {
	// Complete is true if all ground has something to draw. It stays true until the world changes.
	Complete bool
	// Settled is true if nothing that the viewer sees is pending or fading in.
	Settled bool
	// Sharp is true if the view is settled at its target LOD: nothing is broken, or left out for the budget.
	Sharp bool
	// Done of Wanted assets have loaded or are known to be unavailable. Wanted grows as detail arrives.
	Done, Wanted int
}

// Progress returns a viewer's progress as of the last tick.
func (e *Engine) Progress(viewer ecs.Entity) Progress {
	state := e.viewers.byEntity[viewer]
	if state == nil {
		return Progress{}
	}
	counter := progressCounter{isExact: !state.visibleQuery.IsTruncated()}
	for node := range e.terrain.selection.GetQueryNodes(&state.visibleQuery) {
		counter.addRequest(e.terrain.chunks.set.getStatus(node.Key))
		if state.visibleQuery.Imagery && node.RequiresTile {
			counter.addRequest(e.terrain.tiles.set.getStatus(node.Key))
		}
	}
	for _, entities := range state.progressEntities {
		for _, entity := range entities {
			if e.world.Alive(entity) && e.requests.residencies.Has(entity) {
				counter.addRequest(e.requests.requests.Get(entity), *e.requests.residencies.Get(entity))
			} else {
				counter.addRequest(nil, components.Absent)
			}
		}
	}
	for index := range state.placementCells {
		if nearby := &state.placementCells[index]; !nearby.Prefetch {
			e.countCellProgress(&counter, nearby.cell, state.HasCamera())
		}
	}
	progress := counter.Progress
	progress.Complete = e.terrain.hasRootChunk && (e.terrain.hasRootTile || !state.HasCamera())
	progress.Settled = progress.Complete && progress.Done == progress.Wanted && len(e.changes.pending) == 0 && !e.placements.edits.hasUnstreamedMove
	progress.Sharp = progress.Settled && counter.isExact
	return progress
}

// countCellProgress counts the spawning of a cell's placements, and each of its models.
func (e *Engine) countCellProgress(counter *progressCounter, cell *placementCell, hasCamera bool) {
	counter.add(cell.isActive && cell.isSpawned() && e.placements.hasFadedIn(cell.appearedTick), true)
	if !cell.isActive {
		return
	}
	for index := range cell.usage.models {
		record := cell.usage.models[index].record
		isDone, isExact := !record.isGeometryAwaited && e.placements.hasFadedIn(record.appearedTick), record.residency == components.Resident
		if hasCamera && record.pixelsPerUnit > 0 {
			isDone = isDone && !record.textures.isAwaited
			isExact = isExact && !record.textures.isReduced
		}
		counter.add(isDone, isExact)
	}
}

type progressCounter struct {
	Progress
	isExact bool
}

func (c *progressCounter) add(isDone, isExact bool) {
	c.Wanted++
	if isDone {
		c.Done++
	}
	c.isExact = c.isExact && isExact
}

func (c *progressCounter) addRequest(request *components.Request, residency components.Residency) {
	c.add(!isAwaited(request, residency), isExact(request, residency))
}

// IsSharp reports whether a patch of a view is drawn at its target LOD.
func (e *Engine) IsSharp(patch *Patch) bool {
	chunks, tiles, loader := e.terrain.chunks.set, e.terrain.tiles.set, e.source.loader
	return !patch.Coarse && isExact(chunks.getStatus(patch.Key)) &&
		isExact(chunks.getStatus(patch.Key.Ancestor(loader.ChunkZoom()))) &&
		isExact(tiles.getStatus(patch.Key.Ancestor(loader.TileZoom())))
}
