package systems

import (
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems/internal/budget"
)

// Engine is the API for queries and commands on the streamed entities and the systems' resources. It has no
// state of its own, and is itself a resource of the schedule's world.
type Engine struct {
	world    *ecs.World
	commands *ecs.Commands
	mapper   generic.Map2[components.Viewer, components.Transform]

	source     *worldSource
	budget     *budget.Budget
	changes    *changeQueue
	requests   *requestTable
	viewers    *viewerSet
	terrain    *terrainSelector
	cells      *cellKind
	models     *modelLibrary
	placements *placementStore
}

// AddViewer spawns an entity around which the world streams. Despawn it to stop.
func (e *Engine) AddViewer(viewer components.Viewer, transform components.Transform) ecs.Entity {
	return e.mapper.NewWith(&viewer, &transform)
}

// View returns what a viewer should draw, or nil if it did not exist in the last tick. It is valid until
// the next tick.
func (e *Engine) View(viewer ecs.Entity) *View {
	if state := e.viewers.byEntity[viewer]; state != nil {
		return &state.View
	}
	return nil
}

// Info describes the world that is streaming. Do not change it.
func (e *Engine) Info() *assets.Info { return e.source.getInfo() }

// Flat reports whether the world is imagery alone. Its tiles then hold coverage in alpha, not light.
func (e *Engine) Flat() bool { return e.source.world.Flat() }

// TileZoom returns the deepest level that has tiles.
func (e *Engine) TileZoom() int { return e.source.loader.TileZoom() }

// Mesh returns the mesh that a [components.Chunk] refers to, or nil.
func (e *Engine) Mesh(handle ecs.Handle[*terrain.Chunk]) *terrain.Chunk {
	mesh, _ := e.terrain.chunks.meshes.Get(handle)
	return mesh
}

// Model returns the reference that a handle stands for, and its geometry. The model is nil unless it is
// resident, and is valid until the next tick.
func (e *Engine) Model(handle components.ModelHandle) (assets.ModelRef, *Model) {
	if record := e.models.getRecord(handle); record != nil {
		return record.ModelRef, record.model
	}
	return assets.ModelRef{}, nil
}

// GetSubject returns the kind and key of an entity that has a [components.Request].
func (e *Engine) GetSubject(entity ecs.Entity) (subject components.Subject, found bool) {
	if a := e.requests.findAsset(entity); a != nil {
		return a.subject, true
	}
	return subject, false
}

// DespawnAndCache despawns an entity that has a [components.Request] when the running system returns, and
// caches its data until the budget needs the memory, as [EvictionSystem] does. A plain despawn frees the
// data. Either way the asset gets a new entity if it is required. It does nothing to a pinned entity.
func (e *Engine) DespawnAndCache(entity ecs.Entity) {
	e.commands.Defer(func(*ecs.World) {
		if e.changes.beginUpdate() {
			defer e.changes.endUpdate()
			e.requests.despawnUnlessPinned(entity)
		}
	})
}

// Placement returns the entity of a placement, if it has one now.
func (e *Engine) Placement(id uint64) (ecs.Entity, bool) {
	entity := e.placements.records.items[id].entity
	return entity, e.placements.isAlive(entity)
}

// Property returns one of the extra columns of a placement's row, by a name in any letter case. It is
// available while a cell that lists the placement is active.
func (e *Engine) Property(id uint64, name string) (value string, ok bool) {
	if record := e.placements.records.items[id]; record.cell != nil {
		return record.cell.Property(int(record.row), name)
	}
	return "", false
}

// GetOpacity returns how far a placement has faded in, from 0 to 1.
func (e *Engine) GetOpacity(placement *components.Placement) float32 {
	if e.placements.hasFadedIn(placement.Appeared) {
		return 1
	}
	return float32(e.requests.tick-placement.Appeared+1) / (fadeTickCount + 1)
}
