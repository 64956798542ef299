package terrain

import (
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

type heightRange struct {
	low, high float32
}

func (r heightRange) empty() bool { return r.low > r.high }

// rangeOf scans a square of cells. Comparisons with NaN are false, which skips missing ground.
func rangeOf(g assets.Grid, column, row, cells int) heightRange {
	r := heightRange{math.MaxFloat32, -math.MaxFloat32}
	for j := row; j <= row+cells; j++ {
		for _, height := range g.Samples[j*g.Stride+column:][:cells+1] {
			if height < r.low {
				r.low = height
			}
			if height > r.high {
				r.high = height
			}
		}
	}
	return r
}

const pyramidDepth = 3

// rangePyramid holds the ranges of a chunk and of its descendants down to pyramidDepth. Each is at
// the key that it would have if the chunk were the root.
type rangePyramid [2 << (2 * pyramidDepth)]heightRange

func (p *rangePyramid) fill(g assets.Grid) {
	p.fillFrom(g, caches.RootKey)
}

func (p *rangePyramid) fillFrom(g assets.Grid, key caches.TileKey) heightRange {
	if key.Zoom() == pyramidDepth {
		p[key] = windowOf(key, caches.RootKey, g.Cells).scan(g)
		return p[key]
	}
	r := heightRange{math.MaxFloat32, -math.MaxFloat32}
	for _, child := range key.Children() {
		part := p.fillFrom(g, child)
		r = heightRange{min(r.low, part.low), max(r.high, part.high)}
	}
	p[key] = r
	return r
}

func (w window) scan(g assets.Grid) heightRange {
	return rangeOf(g, int(w.column), int(w.row), max(1, int(w.cells)))
}

// Range returns the lowest and highest heights of the grid over key, which is the chunk's own or a
// descendant. It reports false if there is no ground there.
func (c *Chunk) Range(key caches.TileKey) (low, high float64, ok bool) {
	r := c.ranges[caches.RootKey]
	if key != c.Key {
		zoom, x, y := key.Unpack()
		if depth := zoom - c.Key.Zoom(); depth <= pyramidDepth {
			r = c.ranges[caches.PackTileKey(depth, x&(1<<depth-1), y&(1<<depth-1))]
		} else {
			r = windowOf(key, c.Key, c.Grid.Cells).scan(c.Grid)
		}
	}
	return float64(r.low), float64(r.high), !r.empty()
}
