package wow_test

import (
	"fmt"
	"image"
	"testing"

	"github.com/overland-engine/overland/assets/internal/sweep"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/keepertest"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

// recordWalk records a 1280×720 view that crosses a tile corner in a map of 4×4 tiles. Each tile
// takes 1.3 MiB, with three of twelve textures on each chunk.
func recordWalk(t *testing.T) *keepertest.Trace {
	const mapSize, textureCount = 4, 12
	files := wowtest.Files{}
	alpha := wowtest.Alpha(func(x, y int) uint8 { return uint8(x * y) })
	tile := wowtest.Tile{Height: rough, Chunk: func(column, row int) wowtest.Chunk {
		first := (column + 5*row) % (textureCount - 2)
		return wowtest.Chunk{Layers: []wowtest.Layer{{Texture: first}, alpha.Nibbles(first + 1), alpha.Nibbles(first + 2)}}
	}}
	for index := range textureCount {
		name := fmt.Sprintf("ground%d.blp", index)
		tile.Textures = append(tile.Textures, name)
		files[name] = wowtest.Colour([4]uint8{uint8(20 * index), 100, 50, 255})
	}
	var positions []image.Point
	for position := range sweep.Points(image.Rect(0, 0, mapSize, mapSize).Add(east).Sub(image.Pt(mapSize/2, mapSize/2))) {
		positions = append(positions, position)
	}
	tileBytes := tile.Bytes()
	for _, position := range positions {
		files[wowtest.TileFile(mapName, position)] = tileBytes
	}
	files[wowtest.MapFile(mapName, ".wdt")] = wowtest.WDT(0, positions...)
	world, _ := open(t, files)
	var poses []components.Transform
	for step := range 2 {
		x, z := metres(home, float64(110+32*step), float64(110+32*step))
		poses = append(poses, components.Transform{Position: [3]float64{x, 70, z}, Yaw: float64(60 * step), Pitch: -15})
	}
	return keepertest.RecordTrace(t, world, components.Viewer{}, poses)
}

func TestTheMapsCachesObeyKeepAtMost(t *testing.T) {
	recordWalk(t).CheckLimit(t, keepertest.DefaultLimit)
}

func TestTheDefaultLimitDecodesFewFilesAgain(t *testing.T) {
	trace := recordWalk(t)
	// Every decode of a file is one call of assets.Compute.
	countComputeCalls := func(limit int64) int64 {
		trace.SetLimit(t, 0)
		trace.SetLimit(t, limit)
		ctx, gate := gated(t.Context())
		trace.Replay(ctx, t)
		return gate.turns.Load()
	}
	actual, minimum := countComputeCalls(keepertest.DefaultLimit), countComputeCalls(keepertest.Unlimited)
	if actual > minimum*3/2 {
		t.Errorf("Compute call count = %d, expected at most 1.5 times the %d with no limit", actual, minimum)
	}
}
