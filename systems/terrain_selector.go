package systems

import (
	"errors"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems/internal/budget"
	"github.com/overland-engine/overland/systems/internal/lod"
)

const (
	// maxFloorZoom makes the floor 21 tiles, enough for the ground to have its rough shape after a teleport.
	maxFloorZoom = 2
	// aroundErrorFactor is how many times coarser than the view the ground around a viewer is prefetched.
	aroundErrorFactor = 1.5
)

// prefetchTicks are the times ahead for which a moving viewer's view is prefetched.
var prefetchTicks = [...]float64{25, 60}

var errViewOverBudget = errors.New("the memory budget cannot hold the view at full detail: the farthest ground is drawn coarser")

// terrainSelection is the resource that holds the selected nodes, and whether they are up to date.
type terrainSelection struct {
	lod.Selection
	// outdated is true if a tile or chunk that is in use has changed. prefetchOutdated is true if any other
	// selected one has, which can wait for a moving viewer's next evaluation.
	outdated, prefetchOutdated bool
}

// observeChange records that the tile or chunk of key has changed.
func (s *terrainSelection) observeChange(key caches.TileKey) {
	isSelected, isInUse := s.Classify(key)
	s.outdated = s.outdated || isInUse
	s.prefetchOutdated = s.prefetchOutdated || isSelected
}

// selectionLimits is the part of a selection's input that follows the budget.
type selectionLimits struct {
	tileCount  int
	chunkBytes int64
	floorZoom  int
	hasImagery bool
}

// terrainSelector is the resource that turns viewers into LOD queries and draw lists. It implements
// [lod.Store] on the tile and chunk kinds.
type terrainSelector struct {
	options   *Options
	source    *worldSource
	budget    *budget.Budget
	requests  *requestTable
	viewers   *viewerSet
	pins      *pinSet
	selection *terrainSelection
	tiles     *tileKind
	chunks    *chunkKind

	limits     selectionLimits
	floorQuery lod.Query
	queries    []*lod.Query
	// These become true once the root's chunk and tile have loaded. From then on all ground can be drawn.
	hasRootChunk, hasRootTile bool
}

func newTerrainSelector(world *ecs.World) *terrainSelector {
	return &terrainSelector{
		options:   getResource[Options](world),
		source:    getResource[worldSource](world),
		budget:    getResource[budget.Budget](world),
		requests:  getResource[requestTable](world),
		viewers:   getResource[viewerSet](world),
		pins:      getResource[pinSet](world),
		selection: getResource[terrainSelection](world),
		tiles:     getResource[tileKind](world),
		chunks:    getResource[chunkKind](world),
	}
}

// updateSelection selects again if any input has changed, and reports whether it did.
func (s *terrainSelector) updateSelection(viewersChanged bool) bool {
	_, lacksTiles := s.selection.GetTileFootprint()
	s.tiles.resizeAtlas(s.viewers.hasCamera, lacksTiles)
	limits := s.computeLimits()
	isOutdated := s.selection.outdated || s.selection.prefetchOutdated && !s.viewers.isAnyMoving
	if !viewersChanged && !isOutdated && limits == s.limits {
		return false
	}
	s.limits = limits
	s.queries = s.queries[:0]
	for _, viewer := range s.viewers.all {
		s.appendQueries(viewer)
	}
	if len(s.queries) > 0 {
		s.floorQuery.Weight = 1
		s.floorQuery.Imagery = limits.hasImagery
		s.floorQuery.MaxZoom = limits.floorZoom
		s.queries = append(s.queries, &s.floorQuery)
	}
	s.selection.Select(s.source.getInfo(), s, lod.Limits{
		TileCount: limits.tileCount, ChunkBytes: limits.chunkBytes, ChunkOverheadBytes: assetOverheadBytes,
		PinnedTiles: s.pins.tiles, PinnedChunks: s.pins.chunks,
		TileZoom: s.source.loader.TileZoom(), ChunkZoom: s.source.loader.ChunkZoom(),
	}, s.queries)
	for _, viewer := range s.viewers.all {
		viewer.displacementTolerance = min(viewer.displacementTolerance, maxRelativeDisplacement*viewer.visibleQuery.GetNearestLeafDistance())
	}
	s.tiles.set.Reevaluate()
	s.chunks.set.Reevaluate()
	return true
}

func (s *terrainSelector) computeLimits() selectionLimits {
	layerCount, reservedCount := s.tiles.atlas.getCapacity()
	reservedCount += len(s.pins.tiles)
	// Terrain may take two thirds of the asset memory ahead of everything that is not pinned.
	capacity := s.budget.GetAssetCapacity() - s.tiles.atlas.getUnallocatedBytes()
	limits := selectionLimits{
		tileCount:  layerCount - reservedCount,
		chunkBytes: min(capacity/3*2-s.pins.chunkBytes, capacity-s.pins.byteCount),
		floorZoom:  min(maxFloorZoom, s.source.loader.TileZoom()),
		hasImagery: s.viewers.hasCamera && layerCount > 0,
	}
	if limits.hasImagery { // the floor takes only the layers that the views leave
		footprint, _ := s.selection.GetTileFootprint()
		limits.floorZoom = max(0, caches.FittingFloorPinZoom(layerCount, reservedCount, max(footprint, 0), limits.floorZoom))
	}
	return limits
}

// appendQueries adds what viewer sees, and what it may see next, to s.queries.
func (s *terrainSelector) appendQueries(viewer *ViewerState) {
	lens := viewer.selectedCamera.Lens
	maxTexelPixels := s.options.TilePixels
	if lens == components.TopDown {
		// A map has a uniform scale, so it can afford every texel. The excess keeps rounding from costing a level.
		maxTexelPixels *= 0.5001
	}
	maxZoom := s.source.loader.ChunkZoom()
	if viewer.HasCamera() {
		maxZoom = max(maxZoom, s.source.loader.TileZoom())
	}
	appendQuery := func(query *lod.Query, purpose lod.Purpose) {
		query.Purpose = purpose
		query.Camera = viewer.selectedCamera
		query.MaxTexelPixels = maxTexelPixels
		query.Weight = viewer.Priority
		query.Imagery = s.limits.hasImagery && viewer.HasCamera()
		query.MaxZoom = maxZoom
		query.Hysteresis = viewer.isMoving()
		s.queries = append(s.queries, query)
	}
	appendQuery(&viewer.visibleQuery, lod.Visible)
	if viewer.HasCamera() && viewer.rotationTolerance > 0 {
		viewer.visibleQuery.WidenFrustum(viewer.displacementTolerance, viewer.rotationTolerance)
	}
	for index, tickCount := range prefetchTicks {
		// With no camera, the current circle and the last one cover what lies between them.
		if viewer.Velocity.LenSqr() == 0 || index == 0 && !viewer.HasCamera() {
			continue
		}
		query := &viewer.aheadQueries[index]
		appendQuery(query, lod.Ahead)
		query.Camera.Eye = query.Camera.Eye.Add(viewer.Velocity.Mul(tickCount))
		query.Weight /= float32(index + 1)
	}
	if lens == components.Perspective {
		appendQuery(&viewer.aroundQuery, lod.Around)
		viewer.aroundQuery.MaxTexelPixels *= aroundErrorFactor
	}
}

// updateDrawLists rebuilds the draw list of each camera that has moved too far, or of all after a new selection.
func (s *terrainSelector) updateDrawLists(isNewSelection bool) {
	if isNewSelection { // the changes since then came from requiring it
		s.selection.outdated, s.selection.prefetchOutdated = false, false
	}
	hasNewDrawList := false
	for _, viewer := range s.viewers.all {
		if !isNewSelection && (viewer.stationaryTickCount > 0 || !viewer.HasCamera() || isStrictlyInside(&viewer.drawListBounds, viewer.Position)) {
			continue
		}
		hasNewDrawList = true
		viewer.Patches = viewer.Patches[:0]
		if viewer.HasCamera() {
			viewer.Patches, viewer.drawListBounds = s.selection.AppendDrawList(viewer.Patches, &viewer.visibleQuery, viewer.Position)
		}
	}
	if isNewSelection || hasNewDrawList && s.chunks.hasFallbackMeshes() {
		s.chunks.assignFallbackMeshes(s.viewers.all, isNewSelection)
	}
	isTruncated := false
	for _, viewer := range s.viewers.all {
		if isNewSelection || viewer.stationaryTickCount == 0 {
			s.raiseCameraAboveCoarseGround(viewer)
		}
		isTruncated = isTruncated || viewer.visibleQuery.IsTruncated()
	}
	s.hasRootChunk = s.hasRootChunk || len(s.viewers.all) > 0 && s.chunks.set.getResidency(caches.RootKey) != components.Pending
	s.hasRootTile = s.hasRootTile || s.viewers.hasCamera && !s.isRootTileAwaited()
	// While chunks load they are counted at their largest size, so truncation may be temporary.
	if isTruncated && s.requests.queue.GetRunningCount() == 0 {
		s.requests.reporter.report(errViewOverBudget)
	}
}

func isStrictlyInside(box *assets.Box, point mgl64.Vec3) bool {
	for axis := range point {
		if point[axis] <= box.Min[axis] || point[axis] >= box.Max[axis] {
			return false
		}
	}
	return true
}

// isRootTileAwaited reports whether the root tile is pending, or waits for memory for the atlas's first page.
func (s *terrainSelector) isRootTileAwaited() bool {
	atlas := &s.tiles.atlas
	return atlas.isBlocked() && !atlas.isUnavailable || s.tiles.set.getResidency(caches.RootKey) == components.Pending
}

// raiseCameraAboveCoarseGround raises the camera of a view while coarse ground fills the valley that it is
// in, because ground is not drawn from below. The viewer's entity does not move.
func (s *terrainSelector) raiseCameraAboveCoarseGround(viewer *ViewerState) {
	const clearance = 1 // metre
	position, info := viewer.Position, s.source.getInfo()
	viewer.Camera.Eye = position
	if len(viewer.Patches) == 0 {
		return
	}
	nearest := &viewer.Patches[len(viewer.Patches)-1]
	if nearest.Chunk.Source == terrain.SourceFull && !nearest.Coarse || !info.TileRect(nearest.Key).Contains(position[0], position[2]) {
		return
	}
	if !nearest.Coarse && isExact(s.chunks.set.getStatus(nearest.Key)) {
		return
	}
	if height, _, found := nearest.Chunk.Ground(info, position[0], position[2]); found && position[1] < height+clearance/10.0 {
		viewer.Camera.Eye[1] = height + clearance
	}
}

// clear forgets the selection, for a change of world.
func (s *terrainSelector) clear() {
	*s.selection = terrainSelection{outdated: true}
	s.queries = nil
	s.hasRootChunk, s.hasRootTile = false, false
	s.tiles.clear()
	s.chunks.rootFallback = nil
}

// GetChunk implements [lod.Store].
func (s *terrainSelector) GetChunk(key caches.TileKey) *terrain.Chunk {
	mesh := s.chunks.getMesh(key)
	if mesh == nil && key == caches.RootKey {
		return s.chunks.rootFallback
	}
	return mesh
}

// GetLayer implements [lod.Store].
func (s *terrainSelector) GetLayer(key caches.TileKey) (int, bool) {
	return s.tiles.atlas.findLayer(key)
}

// IsPending implements [lod.Store].
func (s *terrainSelector) IsPending(key caches.TileKey) bool {
	return s.chunks.set.getResidency(key) == components.Pending || s.tiles.set.getResidency(key) == components.Pending
}

// IsTileMissing implements [lod.Store].
func (s *terrainSelector) IsTileMissing(key caches.TileKey) bool {
	return s.tiles.set.getResidency(key) == components.Missing
}
