package systems

import (
	"image"
	"iter"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
)

const (
	// prefetchRadiusFactor makes cells and models required a little before they are drawn.
	prefetchRadiusFactor = 1.1
	// maxCellRadius is the most cells that a viewer's radius spans at any level.
	maxCellRadius = 32
)

// NearbyCell is a quadtree node around a viewer.
type NearbyCell struct {
	Key caches.TileKey
	// Distance is the horizontal distance from the viewer to the cell, in metres.
	Distance float64
	// Priority is from 16 for the viewer's own cell towards 0, times the viewer's weight.
	Priority float32
	// Prefetch is true for a cell beyond the radius that the viewer may reach soon.
	Prefetch bool
}

// GetNearbyCells yields the cells at zoom within radius metres of the viewer, in every direction, and those
// to prefetch beyond it. The radius is limited to 32 cells.
func (v *ViewerState) GetNearbyCells(zoom int, radius float64) iter.Seq[NearbyCell] {
	return func(yield func(NearbyCell) bool) { v.visitNearbyCells(zoom, radius, yield) }
}

func (v *ViewerState) visitNearbyCells(zoom int, radius float64, yield func(NearbyCell) bool) {
	info := v.source.getInfo()
	area := v.getCellArea(zoom, radius)
	if !(area.prefetchRadius >= 0) { // also NaN
		return
	}
	_, firstColumn, firstRow := info.TileAt(zoom, area.x-area.prefetchRadius, area.z-area.prefetchRadius).Unpack()
	_, lastColumn, lastRow := info.TileAt(zoom, area.x+area.prefetchRadius, area.z+area.prefetchRadius).Unpack()
	for row := firstRow; row <= lastRow; row++ {
		for column := firstColumn; column <= lastColumn; column++ {
			if cell, isNearby := area.classify(info, caches.PackTileKey(zoom, column, row)); isNearby && !yield(cell) {
				return
			}
		}
	}
}

// cellArea is the circle in which a viewer requires the cells of one level.
type cellArea struct {
	x, z                   float64
	radius, prefetchRadius float64
	weight                 float32
}

func (v *ViewerState) getCellArea(zoom int, radius float64) cellArea {
	info := v.source.getInfo()
	// Placements beyond the root are listed in the cells on its edge.
	root := info.TileRect(caches.RootKey)
	travelDistance := min(v.Velocity.Len()*prefetchTicks[0], radius/2)
	return cellArea{
		x:              max(root.MinX, min(v.Position[0], root.MaxX)),
		z:              max(root.MinZ, min(v.Position[2], root.MaxZ)),
		radius:         radius,
		prefetchRadius: min(radius*prefetchRadiusFactor+travelDistance, maxCellRadius*info.TileSize(zoom)),
		weight:         v.Priority,
	}
}

// classify describes the cell key, and reports whether it is within the prefetch radius.
func (a *cellArea) classify(info *assets.Info, key caches.TileKey) (NearbyCell, bool) {
	rect := info.TileRect(key)
	distance := getHorizontalDistance(rect.MinX, rect.MinZ, rect.MaxX, rect.MaxZ, a.x, a.z)
	cell := NearbyCell{Key: key, Distance: distance, Priority: getCellPriority(rect.Width(), distance) * a.weight, Prefetch: distance > a.radius}
	return cell, distance <= a.prefetchRadius
}

// getPlacementRadius returns the distance within which the viewer requires placement cells at zoom, or a
// negative number or NaN if it requires none. No placement is higher than topHeight.
func (v *ViewerState) getPlacementRadius(zoom int, topHeight float64) float64 {
	info := v.source.getInfo()
	modelRadius := info.TileSize(zoom) / assets.CellRadii
	if zoom == 0 {
		modelRadius = info.Size // the root also lists what is too large for any cell
	}
	drawDistance := v.camera.Reach(modelRadius)
	if v.camera.Lens == components.Perspective {
		heightAbove := max(0, v.Position[1]-max(topHeight, info.MaxHeight))
		drawDistance = math.Sqrt(drawDistance*drawDistance - heightAbove*heightAbove)
	}
	return drawDistance + modelRadius
}

// getPlacementCellRange returns the columns (X) and rows (Y) of the cells at zoom whose placements may extend
// into area. It is clamped to the root, whose edge cells list the placements beyond it.
func getPlacementCellRange(info *assets.Info, zoom int, area assets.Rect) image.Rectangle {
	padded := area.Padded(info.TileSize(zoom) / assets.CellRadii)
	_, firstColumn, firstRow := info.TileAt(zoom, padded.MinX, padded.MinZ).Unpack()
	_, lastColumn, lastRow := info.TileAt(zoom, padded.MaxX, padded.MaxZ).Unpack()
	return image.Rectangle{image.Pt(firstColumn, firstRow), image.Pt(lastColumn+1, lastRow+1)}
}

// getCellPriority ranks a cell with the given edge length: like visible terrain when it is near, and like
// prefetched terrain at the end of its draw distance.
func getCellPriority(edgeLength, distance float64) float32 {
	return float32(16 * edgeLength / (edgeLength + 2*distance))
}

// getHorizontalDistance returns the distance from the point (x, z) to a rectangle, or 0 inside it.
func getHorizontalDistance(minX, minZ, maxX, maxZ, x, z float64) float64 {
	var dx, dz float64
	if x < minX {
		dx = minX - x
	} else if x > maxX {
		dx = x - maxX
	}
	if z < minZ {
		dz = minZ - z
	} else if z > maxZ {
		dz = z - maxZ
	}
	return math.Sqrt(dx*dx + dz*dz)
}
