package terrain

import (
	"math"
	"unsafe"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

const (
	// Cells is the most grid cells along the side of a chunk.
	Cells = 64
	// ExactDepth is how many levels below its height tile a chunk's grid leaves nothing out.
	// Deeper chunks would add nothing.
	ExactDepth = 2
)

// Where a chunk's heights came from, as the mesh cache names it.
const (
	// SourceFull is the best data that exists for the chunk.
	SourceFull = "baked_full"
	// SourceStandIn is an ancestor's chunk, while the chunk's own data is late or failing.
	SourceStandIn = "splat"
)

// Side names an edge of a chunk. Opposite sides differ in their lowest bit.
type Side int

// The sides of a chunk.
const (
	West Side = iota
	East
	North
	South
)

// Chunk is the ground of one quadtree node. It never changes once built.
type Chunk struct {
	Key    caches.TileKey
	Source string
	// Exact says that Grid holds every sample of the world's data here.
	Exact bool
	Grid  assets.Grid
	// Slack is the most by which deeper chunks may stray beyond [Chunk.Range], in metres.
	Slack float32

	errors []meshError
	ranges rangePyramid
	// limit is where the world's data lies, in sides of the chunk. Vertices are pulled inside it.
	limit assets.Rect
	// halvesParent means that the parent's grid has only every other sample.
	halvesParent bool
}

// Build makes the chunk for key from the height tile of from, which is key or an ancestor.
func Build(info *assets.Info, key, from caches.TileKey, tile *assets.HeightTile) *Chunk {
	w := windowOf(key, from, assets.TileCells)
	c := &Chunk{
		Key: key, Source: SourceFull, Exact: w.cells <= Cells,
		Grid:         w.resample(tile.Grid(), dataLimit(info, from, assets.TileCells)),
		halvesParent: w.cells >= Cells,
	}
	if !c.Exact {
		c.Slack = tile.Slack + w.excess(tile.Grid(), c.Grid)
	}
	c.finish(info)
	return c
}

// Cut makes a stand-in for key, a descendant of c, that looks as c does there.
func (c *Chunk) Cut(info *assets.Info, key caches.TileKey) *Chunk {
	cells := c.Grid.Cells
	cut := &Chunk{
		Key: key, Source: SourceStandIn, Exact: c.Exact, Slack: c.Slack,
		Grid: windowOf(key, c.Key, cells).resample(c.Grid, assets.Rect{MaxX: float64(cells), MaxZ: float64(cells)}),
	}
	cut.finish(info)
	return cut
}

// Level makes level ground over the whole world: a flat world's own, or the stand-in of last resort.
func Level(info *assets.Info, height float64, source string) *Chunk {
	c := &Chunk{Key: caches.RootKey, Source: source, Exact: source == SourceFull, Grid: newGrid(2)}
	if !c.Exact {
		c.Slack = float32(info.MaxHeight - info.MinHeight)
	}
	for i := range c.Grid.Samples {
		c.Grid.Samples[i] = float32(height)
	}
	c.finish(info)
	return c
}

func (c *Chunk) finish(info *assets.Info) {
	c.ranges.fill(c.Grid)
	c.errors, c.limit = measure(info, c.Grid), dataLimit(info, c.Key, 1)
}

// Bytes returns the memory that the chunk takes.
func (c *Chunk) Bytes() int64 { return BytesFor(c.Grid.Cells) }

// BytesFor returns the memory that a chunk takes if its grid has so many cells a side.
func BytesFor(cells int) int64 {
	side := uintptr(max(cells, 2) + 1)
	// The allocator rounds each of the three parts up, by about a tenth in all.
	return int64(unsafe.Sizeof(Chunk{})+side*side*(4+unsafe.Sizeof(meshError(0)))) * 11 / 10
}

// Along returns the index of the first sample on a side, in the north or the west, and the step to the next.
func (c *Chunk) Along(side Side) (first, step int) {
	if side <= East {
		return int(side&1) * c.Grid.Cells, c.Grid.Stride
	}
	return int(side&1) * c.Grid.Cells * c.Grid.Stride, 1
}

// Valid reports whether the chunk has been built.
func (c *Chunk) Valid() bool { return c != nil && c.Grid.Cells > 0 }

// dataLimit returns where the world's data lies, in a tile that is divided into cells.
func dataLimit(info *assets.Info, key caches.TileKey, cells int) assets.Rect {
	tile, data := info.TileRect(key), info.Extent()
	perMetre := float64(cells) / tile.Width()
	return assets.Rect{
		MinX: (data.MinX - tile.MinX) * perMetre, MaxX: (data.MaxX - tile.MinX) * perMetre,
		MinZ: (data.MinZ - tile.MinZ) * perMetre, MaxZ: (data.MaxZ - tile.MinZ) * perMetre,
	}
}

func newGrid(cells int) assets.Grid {
	return assets.Grid{Samples: make([]float32, (cells+1)*(cells+1)), Stride: cells + 1, Cells: cells}
}

func isNaN(height float32) bool { return math.IsNaN(float64(height)) }
