package caches_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/overland-engine/overland/caches"
)

func TestFloorTileCountSumsEveryZoom(t *testing.T) {
	equal(t, "negative zoom", caches.FloorTileCount(-5), 0)
	var sum int64
	for zoom := range caches.MaxZoom + 1 {
		sum += 1 << (2 * zoom)
		equal(t, "count", caches.FloorTileCount(zoom), sum)
	}
	mustPanic(t, "zoom 31", func() { caches.FloorTileCount(31) })
}

func TestFloorRequirementIsTheLeastThatFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zoom := rapid.IntRange(0, 14).Draw(t, "zoom")
		reserve, footprint := rapid.IntRange(0, 5000).Draw(t, "reserve"), rapid.IntRange(0, 5000).Draw(t, "footprint")
		least := caches.FloorPinLayerRequirement(zoom, reserve, footprint)
		equal(t, "requirement", least, int(caches.FloorTileCount(zoom))+reserve+footprint)
		equal(t, "zoom with enough", caches.FittingFloorPinZoom(least, reserve, footprint, math.MaxInt), zoom)
		equal(t, "zoom with one too few", caches.FittingFloorPinZoom(least-1, reserve, footprint, zoom), zoom-1)
		equal(t, "zoom with plenty", caches.FittingFloorPinZoom(math.MaxInt, reserve, footprint, zoom), zoom)
	})
}

func TestFloorAtExtremes(t *testing.T) {
	equal(t, "negative request", caches.FittingFloorPinZoom(100, 0, 0, -3), -1)
	equal(t, "huge reserve", caches.FittingFloorPinZoom(math.MaxInt, math.MaxInt, math.MaxInt, 3), -1)
	equal(t, "requirement of no floor", caches.FloorPinLayerRequirement(-1, 8, 8), 0)
	equal(t, "requirement beyond an int", caches.FloorPinLayerRequirement(3, math.MaxInt, 1), math.MaxInt)
	mustPanic(t, "zoom 31", func() { caches.FloorPinLayerRequirement(31, 0, 0) })
}
