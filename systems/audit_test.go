package systems

import (
	"errors"
	"fmt"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems/internal/budget"
)

// MaxFailedCount bounds the failed assets that the engine remembers, under any budget.
const MaxFailedCount = maxFailedCount

// Audit compares every entity with the caches, and the budget with what they hold. deviceTextureBytes has
// the size of each texture on the device.
func (e *Engine) Audit(deviceTextureBytes map[uint64]int64) error {
	a := auditor{Engine: e}
	a.auditRequests()
	a.auditTiles()
	a.auditChunks()
	a.auditModels()
	a.auditTextures(deviceTextureBytes)
	a.auditPlacements()
	a.auditEdits()
	a.auditMemory()
	return errors.Join(a.errors...)
}

// CountRecords counts what the engine keeps track of, for tests of leaks.
func (e *Engine) CountRecords() (assetCount, modelCount, placementCount, handleCount int) {
	e.requests.forEachAsset(func(*asset) { assetCount++ })
	chunks := e.terrain.chunks
	return assetCount, len(e.models.byPath), len(e.placements.records.items) + len(e.placements.edits.byID.items),
		chunks.meshes.Len() + len(chunks.handles) + e.models.handles.Len() + len(e.models.textures.suppliers)
}

// IsPinned reports whether a tile is resident and pinned in the layer cache.
func (e *Engine) IsPinned(key caches.TileKey) bool {
	layer, isResident := e.terrain.GetLayer(key)
	return isResident && e.terrain.tiles.atlas.layers.IsPinned(layer)
}

// CachedMeshes lists the keys in the mesh cache.
func (e *Engine) CachedMeshes() []caches.TileKey {
	return e.terrain.chunks.cache.DiagnosticSnapshot().Keys
}

// BakedCache returns the cache of baked models.
func (e *Engine) BakedCache() *caches.WMORenderResourceCache[*Model] { return e.models.baked.cache }

type auditor struct {
	*Engine
	errors []error
	// heldBytes is the memory that has been found so far, measured from the data and not from the charges.
	heldBytes int64
}

func (a *auditor) fail(format string, values ...any) {
	if len(a.errors) < 5 {
		a.errors = append(a.errors, fmt.Errorf(format, values...))
	}
}

func (a *auditor) auditRequests() {
	for query := generic.NewFilter3[components.Request, components.Residency, assetLink]().Query(a.world); query.Next(); {
		request, residency, link := query.Get()
		owner := a.requests.getAsset(link)
		if owner.entity != query.Entity() || owner.residency != *residency || owner.hasData != (*residency == components.Resident) ||
			request.ByteCount != owner.byteCount || request.Kind != owner.subject.Kind || request.Loading != (owner.job != nil) {
			a.fail("%+v is %v with %+v, but its asset is %v with data %v", owner.subject, *residency, *request, owner.residency, owner.hasData)
		}
	}
}

func (a *auditor) auditTiles() {
	for query := generic.NewFilter2[components.Tile, components.Residency]().Query(a.world); query.Next(); {
		tile, residency := query.Get()
		layer, isCached := a.terrain.GetLayer(tile.Key)
		if !isCached {
			layer = components.NoLayer
		}
		if isCached != (*residency == components.Resident) || tile.Layer != layer {
			a.fail("tile %v is %v in layer %d, but the cache has layer %d", tile.Key, *residency, tile.Layer, layer)
		}
	}
}

func (a *auditor) auditChunks() {
	cache := a.terrain.chunks.cache
	a.heldBytes += cache.Bytes()
	for query := generic.NewFilter2[components.Chunk, components.Residency]().Query(a.world); query.Next(); {
		chunk, residency := query.Get()
		mesh := a.Mesh(chunk.Mesh)
		isValid := mesh == nil || mesh.Source == terrain.SourceStandIn
		if *residency == components.Resident {
			isValid = mesh != nil && mesh.Source == terrain.SourceFull && mesh == a.terrain.chunks.getMesh(chunk.Key)
			a.heldBytes += assetOverheadBytes
		}
		if mesh != nil {
			a.heldBytes += mesh.Bytes()
		}
		if _, isCached := cache.Peek(chunk.Key); isCached || !isValid {
			a.fail("chunk %v is %v with mesh %p; also in the mesh cache: %v", chunk.Key, *residency, mesh, isCached)
		}
	}
}

func (a *auditor) getModelKind(form components.Form) *modelKind {
	if form == components.Live {
		return a.models.live
	}
	return a.models.baked
}

func (a *auditor) auditModels() {
	pendingCount := 0
	for query := generic.NewFilter2[components.Model, components.Residency]().Query(a.world); query.Next(); {
		model, residency := query.Get()
		path := a.models.getRecord(model.Path).path
		if cached := a.getModelKind(model.Form).GetResidency(path); cached != *residency {
			a.fail("%v model %s is %v, but %v in the cache", model.Form, path, *residency, cached)
		}
		if *residency == components.Pending {
			pendingCount++
		}
	}
	baked, live := a.models.baked.cache, a.models.live.cache
	if requestCount := baked.PendingRequestCount() + live.PendingRequestCount(); pendingCount != requestCount {
		a.fail("pending model count = %d, but the caches have %d requests", pendingCount, requestCount)
	}
	a.heldBytes += baked.Bytes() + live.Bytes() + int64(baked.Len()+live.Len())*assetOverheadBytes
}

func (a *auditor) auditTextures(deviceTextureBytes map[uint64]int64) {
	for _, byteCount := range deviceTextureBytes {
		a.heldBytes += byteCount + assetOverheadBytes
	}
	for query := generic.NewFilter2[components.Texture, components.Residency]().Query(a.world); query.Next(); {
		texture, residency := query.Get()
		if _, isOnDevice := deviceTextureBytes[texture.ID]; isOnDevice != (*residency == components.Resident) {
			a.fail("texture %+v is %v; on the device: %v", *texture, *residency, isOnDevice)
		}
	}
	for _, record := range a.models.records {
		if record.model == nil {
			continue
		}
		for _, id := range record.model.Textures {
			if _, isOnDevice := deviceTextureBytes[id]; id != 0 && !isOnDevice {
				a.fail("model %s is bound to texture %x, which is not on the device", record.path, id)
			}
		}
	}
}

func (a *auditor) auditPlacements() {
	isSeen, groupBounds := map[uint64]bool{}, map[ecs.Entity]assets.Box{}
	var group assets.Box
	for entity := range a.Placements(func(box *assets.Box, _ float64) bool { group = *box; return true }) {
		groupBounds[entity] = group
	}
	if groupCount := len(a.placements.groups.groups); groupCount > len(groupBounds) {
		a.fail("group count = %d for %d placements", groupCount, len(groupBounds))
	}
	baked, live := a.models.baked.cache, a.models.live.cache
	for query := generic.NewFilter3[components.Placement, components.Bounds, components.Residency]().Query(a.world); query.Next(); {
		placement, bounds, residency := query.Get()
		if box, found := groupBounds[query.Entity()]; !found || box.Including(bounds.Min).Including(bounds.Max) != box {
			a.fail("placement %d is in no group that contains it", placement.ID)
		}
		model := a.models.getRecord(placement.Model)
		if isSeen[placement.ID] || model == nil {
			a.fail("placement %d has two entities, or no model record", placement.ID)
			continue
		}
		isSeen[placement.ID] = true
		if record := a.placements.records.items[placement.ID]; !record.isRetained && !a.placements.isInActiveCell(placement.ID, &record) {
			a.fail("placement %d has an entity, but no active cell has it", placement.ID)
		}
		if model.priority == 0 {
			continue // it was first placed after this tick's Stream phase
		}
		cached, _ := a.getModelKind(placement.Form).cache.ResourceFor(model.path)
		var isValid bool
		switch placement.Form {
		case components.Baked, components.Live:
			isValid = *residency == components.Resident && cached != nil && cached == model.model
		case components.Placeholder:
			isValid = model.model == nil && *residency != components.Resident
		case components.Unseen:
			isValid = (model.model != nil) == (*residency == components.Resident) && (model.model == nil || !model.model.TexturesReady)
		}
		switch *residency {
		case components.Pending:
			isValid = isValid && (baked.HasRequest(model.path) || live.HasRequest(model.path))
		case components.Missing:
			isValid = isValid && placement.Form == components.Placeholder && (a.source.world.LiveModels == nil || live.IsMissing(model.path))
		}
		if !isValid || baked.ContainsResource(model.path) && (placement.Form == components.Live || placement.Form == components.Placeholder) {
			a.fail("placement %d is %v with form %v, which contradicts the caches for %s", placement.ID, *residency, placement.Form, model.path)
		}
	}
	if len(isSeen) != a.placements.entityCount {
		a.fail("placement entity count = %d, but the store counts %d", len(isSeen), a.placements.entityCount)
	}
}

func (a *auditor) auditEdits() {
	for _, cell := range a.placements.editCells {
		for index, id := range cell.editIDs {
			edit := a.placements.edits.byID.items[id]
			_, hasEntity := a.Placement(id)
			if edit.cell != cell || int(edit.index) != index || index < cell.spawnedCount && !hasEntity {
				a.fail("edit %d is at index %d of cell %v with %d spawned, but records index %d; has an entity: %v", id, index, cell.key, cell.spawnedCount, edit.index, hasEntity)
			}
		}
	}
}

func (a *auditor) auditMemory() {
	a.requests.forEachAsset(func(owner *asset) {
		switch {
		case !owner.hasData:
		case owner.subject.Kind == components.KindCell:
			a.heldBytes += a.cells.set.measureBytes(a.cells.set.entries[owner.subject.Key].data)
		case owner.subject.Kind > components.KindPlacement:
			a.heldBytes += owner.byteCount
		}
	})
	if chargedBytes := a.budget.GetCharged(budget.Assets); chargedBytes != a.heldBytes {
		a.fail("assets are charged %d bytes, but the caches hold %d", chargedBytes, a.heldBytes)
	}
	if a.budget.GetUsedBytes() > a.budget.GetLimit() {
		a.fail("%d bytes are used of a budget of %d", a.budget.GetUsedBytes(), a.budget.GetLimit())
	}
}
