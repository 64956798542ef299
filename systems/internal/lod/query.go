package lod

import (
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
)

// Purpose says why a query requires detail. When memory is short, lower values are served first.
type Purpose uint8

// The purposes.
const (
	// Floor requires the top of the quadtree everywhere, so that there is always something to draw.
	Floor Purpose = iota
	// Visible is what a viewer sees now.
	Visible
	// Ahead is what a viewer will see if it keeps its velocity.
	Ahead
	// Around is what a viewer would see if it turned.
	Around

	purposeCount
)

// hysteresisFactor is the fraction of the threshold below which a refined node's error must fall before
// the node is merged.
const hysteresisFactor = 0.85

// Query is one demand on the quadtree. [Selection.Select] stores its results in it.
type Query struct {
	Purpose Purpose
	Camera  Camera
	// MaxTexelPixels is the most screen pixels that a tile's texel may span.
	MaxTexelPixels float64
	// Weight multiplies the query's priorities.
	Weight float32
	// Imagery is true if the query requires tiles as well as chunks.
	Imagery bool
	MaxZoom int
	// Hysteresis keeps nodes refined slightly past their threshold. Without it the result does not depend
	// on earlier selections.
	Hysteresis bool

	// These are node indices. truncated has the leaves that were not refined because of the limits.
	refined, leaves, truncated []int32
	// nearestLeafDistance is the distance to the nearest leaf above MaxZoom, and nearestMorphDistance that to
	// the nearest refined node whose children may be morphing.
	nearestLeafDistance, nearestMorphDistance float64
}

// WidenFrustum makes the query also cover cameras that are up to distance metres from Camera and rotated
// by up to angle radians. Camera must have a lens.
func (q *Query) WidenFrustum(distance, angle float64) { q.Camera.widenFrustum(distance, angle) }

// IsTruncated reports whether the limits kept any node above its target LOD.
func (q *Query) IsTruncated() bool { return len(q.truncated) > 0 }

// GetNearestLeafDistance returns the distance to the nearest node that the query would refine if the
// camera came closer, or infinity.
func (q *Query) GetNearestLeafDistance() float64 { return q.nearestLeafDistance }

// isInRange reports whether any of n is within the camera's draw distance on both horizontal axes.
func (q *Query) isInRange(n *Node) bool {
	c := &q.Camera
	return q.Purpose == Floor || c.Lens == components.TopDown ||
		n.box.Min[0]-c.Eye[0] <= c.Far && c.Eye[0]-n.box.Max[0] <= c.Far && n.box.Min[2]-c.Eye[2] <= c.Far && c.Eye[2]-n.box.Max[2] <= c.Far
}

// testVisibility returns the distance to n, and whether the query requires it at full detail.
func (q *Query) testVisibility(n *Node) (distance float64, isVisible bool) {
	c := &q.Camera
	switch {
	case q.Purpose == Floor:
		return 1, true
	case c.Lens == components.NoCamera:
		column := n.box
		column.Min[1], column.Max[1] = c.Eye[1], c.Eye[1]
		distance = column.Distance(c.Eye)
		return distance, distance <= c.Far
	}
	padded := n.getPaddedBox()
	if q.Purpose != Around && !c.Sees(&padded) {
		return 0, false
	}
	if c.Lens == components.TopDown {
		// The distance at which a perspective camera has the same scale, for ranking against those.
		return float64(c.Height) / c.Focal, true
	}
	distance = n.box.Distance(c.Eye)
	return distance, distance <= c.Far || padded.Distance(c.Eye) <= c.Far
}

// isInDrawList reports whether n belongs in the query's draw list, inside the frustum or not.
func (q *Query) isInDrawList(n *Node) bool {
	if q.Purpose != Visible || n.outside || q.Camera.Lens == components.NoCamera {
		return false
	}
	box := n.getPaddedBox()
	return q.Camera.Lens == components.TopDown || box.Distance(q.Camera.Eye) <= q.Camera.Far
}

// getErrorRatio returns the screen-space error of a node with the given edge length, divided by the
// threshold. Above 1 the node must be refined.
func (q *Query) getErrorRatio(edgeLength, distance float64) float64 {
	switch {
	case q.Purpose == Floor:
		return 1 + edgeLength
	case q.Camera.Lens == components.NoCamera:
		return 1 + edgeLength/(distance+1)
	}
	return edgeLength / assets.TileCells * q.Camera.PixelsPerMetre(distance) / q.MaxTexelPixels
}

// getRank orders refinements when not all fit: by error, with distant nodes later.
func (q *Query) getRank(errorRatio, distance float64) float64 {
	return errorRatio * float64(q.Weight) / math.Sqrt(math.Sqrt(distance+1))
}

// getPriority returns the load priority of n's tile and chunk. isTargetLevel is true if n is the last
// level that the query requires of either.
func (q *Query) getPriority(n *Node, distance float64, isTargetLevel bool) float32 {
	var base float32
	switch zoom := n.Key.Zoom(); {
	case q.Purpose == Floor && zoom <= 1:
		return RootPriority
	case q.Purpose == Floor:
		return floorPriority
	case q.Purpose == Ahead:
		base = aheadPriority
	case q.Purpose == Around:
		base = aroundPriority
	case isTargetLevel:
		base = VisiblePriority
	case zoom%3 == 0:
		base = intermediatePriority
	default:
		base = AncestorPriority
	}
	if base *= q.Weight; 3*base <= n.Priority {
		return n.Priority // no viewport fraction can raise it
	}
	return base * float32(1+2*q.getViewportFraction(n, distance))
}

// getViewportFraction estimates the fraction of the viewport's height that n spans.
func (q *Query) getViewportFraction(n *Node, distance float64) float64 {
	c := &q.Camera
	edgeLength := n.box.Max[0] - n.box.Min[0]
	if c.Lens == components.NoCamera {
		return edgeLength / (edgeLength + distance)
	}
	// Level ground is more foreshortened the farther it is, but a slope is not.
	tilt := (math.Abs(c.Eye[1]-n.box.Min[1]) + n.box.Max[1] - n.box.Min[1]) / (distance + edgeLength/2)
	return min(1, edgeLength*c.PixelsPerMetre(distance+edgeLength/2)*math.Sqrt(min(tilt, 1))/float64(c.Height))
}
