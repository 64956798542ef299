package caches

import (
	"fmt"
	"math"
)

// FloorTileCount returns the number of tiles from zoom 0 to floorMaxZoom: the floor that is kept
// pinned so that there is always something to draw. It is 0 for a negative zoom, and panics above
// [MaxZoom].
func FloorTileCount(floorMaxZoom int) int64 {
	if floorMaxZoom > MaxZoom {
		panic(fmt.Sprintf("caches: a floor cannot reach zoom %d; the deepest is %d", floorMaxZoom, MaxZoom))
	}
	if floorMaxZoom < 0 {
		return 0
	}
	return (1<<(2*floorMaxZoom+2) - 1) / 3
}

// FittingFloorPinZoom returns the deepest zoom, at most the one requested, whose floor fits in
// capacity − reserve − worstCaseFootprint layers, or -1 if none does.
func FittingFloorPinZoom(capacity, reserve, worstCaseFootprint, requestedMaxZoom int) int {
	for zoom := min(requestedMaxZoom, MaxZoom); zoom >= 0; zoom-- {
		if need, ok := floorLayers(zoom, reserve, worstCaseFootprint); ok && need <= int64(capacity) {
			return zoom
		}
	}
	return -1
}

// FloorPinLayerRequirement returns the least capacity at which [FittingFloorPinZoom] grants
// pinMaxZoom, or [math.MaxInt] if no int is enough. It is 0 for a negative zoom, and panics above
// [MaxZoom].
func FloorPinLayerRequirement(pinMaxZoom, reserve, worstCaseFootprint int) int {
	if pinMaxZoom < 0 {
		return 0
	}
	need, ok := floorLayers(pinMaxZoom, reserve, worstCaseFootprint)
	if !ok {
		return math.MaxInt
	}
	return int(min(need, math.MaxInt))
}

// floorLayers adds up what a floor needs, and reports false if the sum overflows.
func floorLayers(zoom, reserve, footprint int) (int64, bool) {
	total := FloorTileCount(zoom)
	for _, layers := range [2]int64{int64(min(reserve, footprint)), int64(max(reserve, footprint))} {
		if layers > 0 && total > math.MaxInt64-layers {
			return 0, false
		}
		total += layers
	}
	return total, true
}
