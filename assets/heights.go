package assets

import (
	"fmt"

	"github.com/overland-engine/overland/caches"
)

const (
	// TileCells is the number of height cells, and of image pixels, along the side of a tile.
	TileCells = 256
	// HeightSide is the number of samples along a [HeightTile]: a corner for each cell, and one more
	// beyond each edge, so that lighting is continuous from tile to tile.
	HeightSide = TileCells + 3
	// HeightTileBytes is the memory that a [HeightTile] takes.
	HeightTileBytes = 4*HeightSide*HeightSide + 4
)

// HeightTile is the elevation of one quadtree node. Columns and rows run from -1 to 257: column 0
// is on the tile's west edge and column 256 on its east edge. NaN means that there is no ground.
type HeightTile struct {
	// Samples are metres, row by row from the north, starting at column -1 of row -1.
	Samples [HeightSide * HeightSide]float32
	// Slack is the most by which deeper tiles may stray above or below this one, in metres. It
	// keeps a narrow peak from being culled with the coarse tile that missed it.
	Slack float32
}

// At returns one sample.
func (t *HeightTile) At(column, row int) float32 {
	return t.Samples[(row+1)*HeightSide+column+1]
}

// Set changes one sample.
func (t *HeightTile) Set(column, row int, height float32) {
	t.Samples[(row+1)*HeightSide+column+1] = height
}

// Interpolate returns the height of the drawn surface at a fractional column and row, each from 0
// to 256, or NaN where there is no ground.
func (t *HeightTile) Interpolate(column, row float64) float64 {
	height, _, _ := t.Grid().Surface(column, row)
	return height
}

// Grid returns the tile's own samples, without those beyond its edges.
func (t *HeightTile) Grid() Grid {
	return Grid{Samples: t.Samples[HeightSide+1:], Stride: HeightSide, Cells: TileCells}
}

// Validate reports a value that no terrain can have.
func (t *HeightTile) Validate() error {
	const limit = 1e9
	for i, h := range &t.Samples {
		if h > limit || h < -limit {
			return fmt.Errorf("the height at column %d, row %d is %g m", i%HeightSide-1, i/HeightSide-1, h)
		}
	}
	if !(t.Slack >= 0 && t.Slack <= limit) {
		return fmt.Errorf("the slack of a height tile is %g m", t.Slack)
	}
	return nil
}

// CellPosition returns where a point lies in a tile, in cells from its north-west corner.
func (i *Info) CellPosition(key caches.TileKey, x, z float64) (column, row float64) {
	rect := i.TileRect(key)
	perMetre := TileCells / i.TileSize(key.Zoom())
	return (x - rect.MinX) * perMetre, (z - rect.MinZ) * perMetre
}
