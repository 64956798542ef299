package lod

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
)

// Patch is one square of ground to draw.
type Patch struct {
	Key   caches.TileKey
	Chunk *terrain.Chunk
	// Layer is the atlas layer that holds the image of Tile, which is Key or an ancestor. It is
	// [components.NoLayer] if no tile is resident.
	Layer int
	Tile  caches.TileKey
	// Coarse is true if deeper patches are required here, but are pending or do not fit the budget.
	Coarse bool
	// Morph is 1 where the patch has only just replaced its parent, and falls to 0 as the camera approaches.
	Morph float32
}

const (
	// morphEndRatio is the parent's error ratio at which its children have entirely their own shape.
	morphEndRatio = 1.4
	// maxMorphDisplacement is the camera's movement along each axis, as a fraction of the distance to the
	// nearest morphing node, for which Morph values are reused. It changes them by about a tenth at most.
	maxMorphDisplacement = 0.025
)

// AppendDrawList appends the patches of a Visible query to patches, sorted far to near from
// cameraPosition, which may have changed since the selection. A patch whose own chunk is not resident has
// its nearest ancestor's. The list stays valid while the camera is strictly inside validBounds.
func (s *Selection) AppendDrawList(patches []Patch, query *Query, cameraPosition mgl64.Vec3) (_ []Patch, validBounds assets.Box) {
	s.mark += 2
	for _, index := range query.refined {
		s.nodes[index].mark = s.mark
	}
	for _, index := range query.truncated {
		s.nodes[index].mark = s.mark + 1
	}
	distance := maxMorphDisplacement * query.nearestMorphDistance
	margin := mgl64.Vec3{distance, distance, distance}
	builder := drawListBuilder{
		Selection: s, query: query, cameraPosition: cameraPosition, patches: patches,
		validBounds: assets.Box{Min: cameraPosition.Sub(margin), Max: cameraPosition.Add(margin)},
	}
	builder.appendPatches(&s.nodes[0], 0)
	return builder.patches, builder.validBounds
}

type drawListBuilder struct {
	*Selection
	query          *Query
	cameraPosition mgl64.Vec3
	patches        []Patch
	validBounds    assets.Box
}

func (b *drawListBuilder) appendPatches(n *Node, morph float64) {
	if !b.query.isInDrawList(n) {
		return
	}
	isRefined, isTruncated := n.mark == b.mark, n.mark == b.mark+1
	if isRefined && n.hasDetail {
		rect := b.info.TileRect(n.Key)
		if b.query.Camera.Lens == components.Perspective {
			errorRatio := b.query.getErrorRatio(b.info.TileSize(n.Key.Zoom()), n.box.Distance(b.cameraPosition))
			morph = max(0, min((morphEndRatio-errorRatio)/(morphEndRatio-1), 1))
		}
		b.clipValidBounds(0, (rect.MinX+rect.MaxX)/2)
		b.clipValidBounds(2, (rect.MinZ+rect.MaxZ)/2)
		order := terrain.NearToFar(rect, b.cameraPosition)
		for i := len(order) - 1; i >= 0; i-- {
			b.appendPatches(&b.nodes[n.firstChild+int32(order[i])], morph)
		}
		return
	}
	if n.chunk == nil {
		return
	}
	// A refined node with no resident descendant is drawn whole. It is coarse only if one is pending.
	isCoarse := isTruncated || isRefined && b.hasPendingDescendant(n)
	b.patches = append(b.patches, Patch{Key: n.Key, Chunk: n.chunk, Layer: int(n.layer), Tile: n.layerKey, Coarse: isCoarse, Morph: float32(morph)})
}

// clipValidBounds limits validBounds to the camera's side of a plane, across which the draw order changes.
func (b *drawListBuilder) clipValidBounds(axis int, coordinate float64) {
	if b.cameraPosition[axis] > coordinate {
		b.validBounds.Min[axis] = max(b.validBounds.Min[axis], coordinate)
	} else {
		b.validBounds.Max[axis] = min(b.validBounds.Max[axis], coordinate)
	}
}

// hasPendingDescendant reports whether any descendant of n that the marked query requires is pending.
func (s *Selection) hasPendingDescendant(n *Node) bool {
	for i := range int32(4) {
		child := &s.nodes[n.firstChild+i]
		if s.store.IsPending(child.Key) || child.mark == s.mark && s.hasPendingDescendant(child) {
			return true
		}
	}
	return false
}
