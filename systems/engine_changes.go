package systems

import (
	"slices"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// Reset cancels the loads in flight and clears what was missing or broken, at the next Poll phase, so that
// all of it is loaded again. What is resident stays.
func (e *Engine) Reset() {
	e.changes.enqueue(func() {
		e.openWorld(e.source.world)
		e.requests.reporter.reset()
		e.terrain.tiles.atlas.refusedPageBytes = 0
		e.requests.forEachAsset(func(a *asset) {
			if request := e.requests.getRequest(a); !a.hasData || request.StaleTick != 0 || request.Failed {
				e.requests.restart(a)
			}
		})
	})
}

// Invalidate reloads the assets over region that are keyed by tile, from the next Poll phase. If kinds are
// given, it reloads only those: [components.KindTile] alone changes imagery and leaves all cells as they are.
//
// The old data is used until the new data has loaded, and stays if that load fails. A load in flight is
// not cancelled, so calling Invalidate in every tick shows each change one load later.
func (e *Engine) Invalidate(region assets.Rect, kinds ...components.Kind) {
	kinds = slices.Clone(kinds)
	e.changes.enqueue(func() {
		hasKind := func(kind components.Kind) bool { return len(kinds) == 0 || slices.Contains(kinds, kind) }
		loader := e.source.loader
		e.requests.reporter.resetForInvalidation(e.requests.tick)
		if hasKind(components.KindTile) || hasKind(components.KindChunk) {
			loader.Invalidate(region)
		}
		e.requests.updateMatching(func(subject components.Subject) bool {
			return subject.Key != 0 && hasKind(subject.Kind) && loader.DependsOn(subject.Key, region)
		}, e.requests.invalidate)
	})
}

// InvalidateModel reloads a model, by its path in any spelling, as [Engine.Invalidate] does a region.
func (e *Engine) InvalidateModel(path string) {
	path = assets.NormalisePath(path)
	e.changes.enqueue(func() {
		e.requests.reporter.resetForInvalidation(e.requests.tick)
		e.requests.forEachAsset(func(a *asset) {
			isModel := a.subject.Kind == components.KindBakedModel || a.subject.Kind == components.KindLiveModel
			if isModel && a.subject.Path == path {
				e.requests.invalidate(a)
			}
		})
	})
}

// SetWorld streams another world from the next Poll phase. No asset or edit is kept, because a key, path or
// ID may now mean something else. The game may close the old world after that tick.
func (e *Engine) SetWorld(world *assets.World) error {
	if err := checkWorld(world); err != nil {
		return err
	}
	e.changes.enqueue(func() {
		e.releaseAll()
		e.placements.edits = editLayer{}
		e.openWorld(world)
	})
	return nil
}

// ReloadWorld streams a newer version of the same world from the next Poll phase. Placement edits are kept.
// Assets in use stay until they have loaded again, unless the layout of the quadtree has changed.
func (e *Engine) ReloadWorld(world *assets.World) error {
	if err := checkWorld(world); err != nil {
		return err
	}
	e.changes.enqueue(func() {
		if getLayout(world) != getLayout(e.source.world) {
			e.releaseAll()
			e.placements.edits.reindex(&world.Info)
		}
		e.openWorld(world)
		e.requests.reporter.reset()
		e.requests.updateMatching(func(components.Subject) bool { return true }, func(a *asset) {
			// A texture's ID determines its pixels, so a resident one is valid in any world.
			if a.subject.Kind != components.KindTexture || !a.hasData {
				e.requests.restart(a)
			}
		})
	})
	return nil
}

// worldLayout is what must be equal for a tile or chunk of one world to be drawn in another.
type worldLayout struct {
	root, extent             assets.Rect
	terrainZoom, imageryZoom int
	hasTerrain, hasImagery   bool
	// hasKeepers matters because their caches take memory that the old world's assets may be holding.
	hasKeepers bool
}

func getLayout(world *assets.World) worldLayout {
	return worldLayout{
		root: world.TileRect(caches.RootKey), extent: world.Extent(),
		terrainZoom: world.TerrainZoom, imageryZoom: world.ImageryZoom,
		hasTerrain: world.Terrain != nil, hasImagery: world.Imagery != nil,
		hasKeepers: len(getKeepers(world)) > 0,
	}
}

// SetBudget changes the memory budget from the next Poll phase.
func (e *Engine) SetBudget(byteCount int64) error {
	if err := CheckBudget(byteCount); err != nil {
		return err
	}
	e.changes.enqueue(func() {
		isLowered := byteCount < e.budget.GetTarget()
		e.budget.SetTarget(byteCount)
		e.openWorld(e.source.world)
		e.requests.forEachAsset(func(a *asset) {
			if isLowered {
				e.requests.cancelLoad(a)
			} else if request := e.requests.getRequest(a); request.RefusedByteCount > e.budget.GetAssetCapacity() {
				request.RefusedByteCount = 0 // it may be the declared size of a load that is now allowed
			}
		})
	})
	return nil
}

// Close cancels every load and releases everything, entities included, without waiting for a source. The
// engine's systems do nothing afterwards. It must not be called while a query is open. From a callback of the
// engine, it takes effect when the running system returns.
func (e *Engine) Close() {
	switch {
	case e.changes.closed:
		return
	case e.changes.isUpdating:
		e.commands.Defer(func(*ecs.World) { e.Close() })
		return
	}
	e.changes.closed = true
	e.releaseAll()
	e.placements.edits = editLayer{}
	e.requests.queue.Close()
	e.openWorld(e.source.world)
	e.changes.pending = nil
}

// openWorld gives world a new loader, and makes the next Stream phase evaluate all requirements.
func (e *Engine) openWorld(world *assets.World) {
	e.source.open(world, e.requests)
	e.viewers.outdated = true
}

// releaseAll releases every asset and despawns every placement, pinned or not.
func (e *Engine) releaseAll() {
	e.requests.updateMatching(func(components.Subject) bool { return true }, func(a *asset) { a.lifecycle.release() })
	e.placements.despawnAll()
	e.terrain.clear()
	e.viewers.clear()
	e.requests.reporter.reset()
}
