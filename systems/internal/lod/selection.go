// Package lod selects the quadtree nodes that cameras require, and builds draw lists from those that are
// resident. It reads residency through [Store] and changes nothing.
package lod

import (
	"iter"
	"math"
	"slices"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
)

// Store is the residency of terrain.
type Store interface {
	// GetChunk returns the node's own mesh, or nil.
	GetChunk(key caches.TileKey) *terrain.Chunk
	// GetLayer returns the atlas layer of the node's own tile.
	GetLayer(key caches.TileKey) (layer int, isResident bool)
	// IsPending reports whether the node's chunk or tile is pending.
	IsPending(key caches.TileKey) bool
	// IsTileMissing reports whether the node is known to have no tile.
	IsTileMissing(key caches.TileKey) bool
}

// Limits bound a selection.
type Limits struct {
	TileCount  int
	ChunkBytes int64
	// ChunkOverheadBytes is counted for each chunk in addition to its mesh.
	ChunkOverheadBytes int64
	// PinnedTiles and PinnedChunks are resident whether or not they are selected, so they are not counted.
	PinnedTiles, PinnedChunks map[caches.TileKey]struct{}
	// TileZoom and ChunkZoom are the deepest levels that have data of their own.
	TileZoom, ChunkZoom int
}

// Selection is the part of the quadtree that is required: a function of the queries, the limits, the
// store and, with hysteresis, the previous selection. All queries share it. The zero value is empty.
type Selection struct {
	info   *assets.Info
	store  Store
	limits Limits

	// nodes[0] is the root. The four children of a node are adjacent, after it.
	nodes, previous []Node
	candidates      candidates
	tileCount       int
	chunkBytes      int64
	// visibleTileCount counts the tiles that cameras see, whether or not the floor has them too.
	visibleTileCount int
	// lacksTiles is true if Limits.TileCount truncated a Visible query.
	lacksTiles bool
	// truncated is true if any limit truncated any query.
	truncated bool
	mark      uint32
}

// Select refines the quadtree for each query, largest error first, until every node is at its target LOD
// or the limits are reached.
func (s *Selection) Select(info *assets.Info, store Store, limits Limits, queries []*Query) {
	s.info = info
	s.store = store
	s.limits = limits
	s.nodes, s.previous = s.previous[:0], s.nodes
	// The order matters only when not everything fits, and maintaining it is a third of the work.
	s.candidates.ranked = s.truncated
	s.buildTree(queries)
	if s.truncated && !s.candidates.ranked {
		s.candidates.ranked = true
		s.buildTree(queries)
	}
	s.markDetail()
}

// GetNodes returns all nodes. The slice is valid until the next Select.
func (s *Selection) GetNodes() []Node { return s.nodes }

// GetQueryNodes yields the nodes that query requires at full detail, and their ancestors.
func (s *Selection) GetQueryNodes(query *Query) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, indices := range [...][]int32{query.refined, query.leaves, query.truncated} {
			for _, index := range indices {
				if !yield(&s.nodes[index]) {
					return
				}
			}
		}
	}
}

// GetTileFootprint returns the atlas layers that the cameras need, and whether that exceeded the limit.
// In that case the count is the limit.
func (s *Selection) GetTileFootprint() (layerCount int, exceedsLimit bool) {
	if s.lacksTiles {
		return s.limits.TileCount, true
	}
	return s.visibleTileCount, false
}

// Classify reports whether the selection has a node for key, and whether a Visible query uses it.
func (s *Selection) Classify(key caches.TileKey) (isSelected, isInUse bool) {
	if len(s.nodes) == 0 {
		return false, false
	}
	zoom, column, row := key.Unpack()
	n, isInUse := &s.nodes[0], true
	for shift := zoom - 1; shift >= 0; shift-- {
		if n.firstChild == 0 {
			return false, false
		}
		isInUse = n.visiblyRefined
		n = &s.nodes[int(n.firstChild)+column>>shift&1+2*(row>>shift&1)]
	}
	return true, isInUse
}

func (s *Selection) buildTree(queries []*Query) {
	s.nodes = s.nodes[:0]
	s.tileCount, s.visibleTileCount = 0, 0
	s.lacksTiles, s.truncated = false, false
	if len(queries) == 0 {
		return
	}
	s.nodes = append(s.nodes, Node{
		Key: caches.RootKey, Priority: 2 * RootPriority, RequiresChunk: true,
		previousIndex: min(0, int32(len(s.previous))-1), layer: components.NoLayer,
		box: s.info.TileRect(caches.RootKey).Intersect(s.info.Extent()).Between(0, 0),
	})
	s.resolveNode(&s.nodes[0])
	s.chunkBytes = int64(s.nodes[0].chunkBytes)

	for purpose := range purposeCount {
		for _, query := range queries {
			if query.Purpose != purpose {
				continue
			}
			query.refined = query.refined[:0]
			query.leaves = query.leaves[:0]
			query.truncated = query.truncated[:0]
			query.nearestLeafDistance, query.nearestMorphDistance = math.Inf(1), math.Inf(1)
			if distance, isVisible := query.testVisibility(&s.nodes[0]); isVisible {
				s.visitNode(query, 0, distance)
			}
		}
		for len(s.candidates.all) > 0 {
			c := s.candidates.pop()
			if !s.refineNode(c.query, c.node) {
				c.query.truncated = append(c.query.truncated, c.node)
				s.truncated = true
			}
		}
	}
}

// resolveNode reads the store for n, which so far has its parent's chunk and layer.
func (s *Selection) resolveNode(n *Node) {
	key := n.Key
	n.resolved = true
	chunkBytes := s.estimateChunkBytes(key, n.chunk)
	if chunk := s.store.GetChunk(key); chunk != nil {
		n.chunk = chunk
		chunkBytes = max(chunkBytes, chunk.Bytes())
	}
	if _, isPinned := s.limits.PinnedChunks[key]; !isPinned {
		n.chunkBytes = int32(chunkBytes + s.limits.ChunkOverheadBytes)
	}
	if key.Zoom() <= s.limits.TileZoom {
		if layer, isResident := s.store.GetLayer(key); isResident {
			_, isPinned := s.limits.PinnedTiles[key]
			n.layer = int32(layer)
			n.layerKey = key
			n.needsLayer = !isPinned
		} else {
			n.needsLayer = !s.store.IsTileMissing(key)
		}
	}

	low, high := s.info.MinHeight, s.info.MaxHeight
	n.errorBound = 0
	if n.chunk != nil {
		if chunkLow, chunkHigh, hasGround := n.chunk.Range(key); hasGround {
			low, high = chunkLow, chunkHigh
			n.errorBound = float64(n.chunk.Slack)
		}
	}
	if s.info.HasWater {
		high = max(high, s.info.WaterLevel)
	}
	n.box.Min[1], n.box.Max[1] = low, high
}

// estimateChunkBytes returns the largest size that key's mesh can have, given the mesh of its nearest
// resident ancestor. A chunk is counted at this size before and after it loads, so loading it never
// deselects it, and the selection does not depend on what happens to be cached.
func (s *Selection) estimateChunkBytes(key caches.TileKey, ancestor *terrain.Chunk) int64 {
	cellCount := terrain.Cells
	if ancestor != nil && ancestor.Exact {
		cellCount = ancestor.Grid.Cells / 2
	} else if depth := key.Zoom() - s.limits.ChunkZoom; depth > 0 {
		cellCount >>= depth
	}
	return terrain.BytesFor(cellCount)
}

// addsLayer reports whether requiring n for query would take one more atlas layer.
func addsLayer(query *Query, n *Node) bool { return query.Imagery && !n.RequiresTile && n.needsLayer }

// visitNode requires a node that query sees, and queues it for refinement if its error is too large.
func (s *Selection) visitNode(query *Query, index int32, distance float64) {
	n := &s.nodes[index]
	zoom := n.Key.Zoom()
	if addsLayer(query, n) {
		s.tileCount++
	}
	n.RequiresTile = n.RequiresTile || query.Imagery && zoom <= s.limits.TileZoom
	if query.Purpose == Visible && query.Imagery && n.needsLayer && !n.visible {
		n.visible = true
		s.visibleTileCount++
	}
	errorRatio := query.getErrorRatio(s.info.TileSize(zoom), distance)
	isLeaf := errorRatio <= 1 || zoom >= query.MaxZoom
	n.Priority = max(n.Priority, query.getPriority(n, distance, isLeaf || zoom == s.limits.TileZoom))

	if query.Purpose == Visible && n.previousIndex >= 0 && s.previous[n.previousIndex].visiblyRefined {
		// Hysteresis preserves only a decision that was made on the node's exact bounds, so that the result
		// does not depend on the order of loads.
		previous := &s.previous[n.previousIndex]
		if query.Hysteresis && previous.hasOwnChunk() {
			errorRatio /= hysteresisFactor
		}
		// Detail that is on screen stays until its replacement is resident.
		isLeaf = zoom >= query.MaxZoom || errorRatio <= 1 && (!previous.hasDetail || !s.store.IsPending(n.Key))
	}
	if isLeaf {
		query.leaves = append(query.leaves, index)
		if zoom < query.MaxZoom && distance < query.nearestLeafDistance {
			query.nearestLeafDistance = distance
		}
		return
	}
	if errorRatio < 1.5*morphEndRatio && distance < query.nearestMorphDistance {
		query.nearestMorphDistance = distance
	}
	c := candidate{query: query, node: index}
	if s.candidates.ranked {
		c.rank = query.getRank(errorRatio, distance)
	}
	s.candidates.push(c)
}

// refineNode requires the children of a node for query. If they exceed the limits, it changes nothing and
// returns false.
func (s *Selection) refineNode(query *Query, index int32) bool {
	firstChild, nodeCount := s.nodes[index].firstChild, len(s.nodes)
	if firstChild == 0 {
		firstChild = int32(nodeCount)
		s.appendChildren(index)
	}
	var (
		distances            [4]float64
		isVisible, addsChunk [4]bool
		addedTileCount       int
		addedBytes           int64
	)
	children := s.nodes[firstChild:][:4]
	for i := range children {
		child := &children[i]
		if child.outside || !query.isInRange(child) {
			continue
		}
		if !child.resolved {
			s.resolveNode(child)
		}
		distances[i], isVisible[i] = query.testVisibility(child)
		if isVisible[i] && addsLayer(query, child) {
			addedTileCount++
		}
		addsChunk[i] = !child.RequiresChunk && (isVisible[i] || query.isInDrawList(child))
		if addsChunk[i] {
			addedBytes += int64(child.chunkBytes)
		}
	}
	maxTileCount, maxBytes := s.limits.TileCount, s.limits.ChunkBytes
	if query.Purpose > Visible { // prefetching leaves a quarter for data that may be revisited
		maxTileCount, maxBytes = maxTileCount*3/4, maxBytes*3/4
	}
	lacksTiles := addedTileCount > 0 && s.tileCount+addedTileCount > maxTileCount
	if lacksTiles || addedBytes > 0 && s.chunkBytes+addedBytes > maxBytes {
		s.nodes = s.nodes[:nodeCount]
		s.lacksTiles = s.lacksTiles || lacksTiles && query.Purpose == Visible
		return false
	}
	s.chunkBytes += addedBytes
	parent := &s.nodes[index]
	parent.firstChild = firstChild
	parent.visiblyRefined = parent.visiblyRefined || query.Purpose == Visible
	query.refined = append(query.refined, index)
	for i := range children {
		if addsChunk[i] {
			children[i].RequiresChunk = true
		}
		if isVisible[i] {
			s.visitNode(query, firstChild+int32(i), distances[i])
		}
	}
	return true
}

// appendChildren appends the four children of a node, unresolved.
func (s *Selection) appendChildren(index int32) {
	firstChild := len(s.nodes)
	s.nodes = slices.Grow(s.nodes, 4)[:firstChild+4]
	parent, extent := &s.nodes[index], s.info.Extent()
	for i, key := range parent.Key.Children() {
		n, rect := &s.nodes[firstChild+i], s.info.TileRect(key)
		*n = Node{
			Key: key, Priority: siblingPriority, previousIndex: -1,
			chunk: parent.chunk, layer: parent.layer, layerKey: parent.layerKey, errorBound: parent.errorBound,
		}
		if parent.previousIndex >= 0 && s.previous[parent.previousIndex].firstChild != 0 {
			n.previousIndex = s.previous[parent.previousIndex].firstChild + int32(i)
		}
		if rect.MinX < extent.MinX || rect.MinZ < extent.MinZ || rect.MaxX > extent.MaxX || rect.MaxZ > extent.MaxZ {
			// The margin keeps rounding from making a sliver of a tile that only touches the data.
			n.outside = !rect.Padded(-min(1e-6*rect.Width(), 1e-9*s.info.Size)).Overlaps(extent)
			rect = rect.Intersect(extent)
		}
		n.box = rect.Between(parent.box.Min[1], parent.box.Max[1])
	}
}

// markDetail sets hasDetail on every node, children before parents.
func (s *Selection) markDetail() {
	for index := len(s.nodes) - 1; index >= 0; index-- {
		n := &s.nodes[index]
		if n.firstChild == 0 {
			continue
		}
		for i := range int32(4) {
			child := &s.nodes[n.firstChild+i]
			n.hasDetail = n.hasDetail || child.hasDetail || child.hasOwnChunk() || child.layerKey == child.Key
		}
	}
}
