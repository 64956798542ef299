package heightmap

import (
	"context"
	"fmt"
	"math/bits"
	"sync"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/parallel"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/fileerror"
)

// MaxSide is the most samples along a heightmap.
const MaxSide = assets.TileCells*assets.TileCells + 1

// Measurements are what one pass over a raster finds, in stored values.
type Measurements struct {
	raster        Raster
	width, height int
	// zoom is the level whose cells are the raster's.
	zoom int
	// Warnings describe the no-data values that were detected.
	Warnings []string

	mutex  sync.Mutex
	values interval
	coarse map[caches.TileKey]*coarseTile
}

// Survey reads the whole raster on every core, a tile at a time. It calls done after each tile, from
// any goroutine; [Tiles] says how often. If a raster from [Open] turns out to have an undeclared no-data
// value, that value is masked from then on and the raster is read again.
func Survey(ctx context.Context, raster Raster, done func()) (*Measurements, error) {
	opened, hasFilter := raster.(*heightmap)
	if !hasFilter {
		return measureRaster(ctx, raster, done)
	}
	m, err := measureRaster(ctx, opened.Raster, done)
	if err == nil && opened.noData.maskSentinels() {
		m, err = measureRaster(ctx, opened.Raster, func() {})
	}
	if err != nil {
		return nil, err
	}
	m.Warnings = opened.noData.getWarnings()
	return m, nil
}

func measureRaster(ctx context.Context, raster Raster, done func()) (*Measurements, error) {
	width, height := raster.Size()
	if min(width, height) < 2 || max(width, height) > MaxSide {
		return nil, fileerror.Name(raster.Name(), newSizeError(int64(width), int64(height)))
	}
	zoom, across, down := deepestLevel(width, height)
	m := &Measurements{
		raster: raster, width: width, height: height, zoom: zoom,
		values: emptyInterval(), coarse: map[caches.TileKey]*coarseTile{},
	}
	scratch := sync.Pool{New: func() any { return new([2]assets.HeightTile) }}
	err := parallel.Each(ctx, across*down, func(_ context.Context, i int) error {
		defer done()
		tiles := scratch.Get().(*[2]assets.HeightTile)
		defer scratch.Put(tiles)
		return m.survey(caches.PackTileKey(m.zoom, i%across, i/across), &tiles[0], &tiles[1])
	})
	if err == nil && m.values.empty() {
		err = fmt.Errorf("%s: the heightmap has no ground: every sample is transparent or marked as having no data", raster.Name())
	}
	return m, err
}

func newSizeError(width, height int64) error {
	return fmt.Errorf("the heightmap is %d×%d samples, but the width and height must be from 2 to %d", width, height, MaxSide)
}

// Tiles returns the number of tiles that [Survey] reads.
func Tiles(raster Raster) int {
	_, across, down := deepestLevel(raster.Size())
	return across * down
}

// deepestLevel returns the zoom whose cells are a raster's, and how many of its tiles hold a sample.
func deepestLevel(width, height int) (zoom, across, down int) {
	zoom = bits.Len(uint(max(width, height, 2)-2) / assets.TileCells)
	return zoom, min((width-1)/assets.TileCells+1, 1<<zoom), min((height-1)/assets.TileCells+1, 1<<zoom)
}

// survey compares one of the deepest tiles with each of its ancestors. An ancestor's samples over the
// tile are among the tile's own, so nothing else need be read.
func (m *Measurements) survey(key caches.TileKey, fine, ancestor *assets.HeightTile) error {
	if err := m.read(fine, key); err != nil {
		return err
	}
	_, x, y := key.Unpack()
	columns, rows := min(assets.TileCells, m.width-1-x*assets.TileCells), min(assets.TileCells, m.height-1-y*assets.TileCells)
	values := emptyInterval()
	for row := range rows + 1 {
		for column := range columns + 1 {
			values.add(fine.At(column, row))
		}
	}
	found := make([]coarseTile, m.zoom)
	for zoom := range found {
		step := 1 << (m.zoom - zoom)
		cells := assets.TileCells / step
		found[zoom] = (&overlay{fine, ancestor, x % step * cells, y % step * cells, step}).compare(columns, rows)
	}

	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.values.join(values)
	for zoom, part := range found {
		whole := m.coarse[key.Ancestor(zoom)]
		if whole == nil {
			m.coarse[key.Ancestor(zoom)] = &part
			continue
		}
		whole.stray = max(whole.stray, part.stray)
		whole.own.join(part.own)
		whole.uncovered.join(part.uncovered)
	}
	return nil
}

// slack returns how far the samples under a tile stray from its surface or, where it has none, from
// the range of its own samples.
func (m *Measurements) slack(key caches.TileKey) float32 {
	tile := m.coarse[key]
	switch {
	case tile == nil:
		return 0
	case tile.uncovered.empty():
		return tile.stray
	case tile.own.empty():
		return m.values.high - m.values.low
	}
	return max(tile.stray, tile.uncovered.high-tile.own.high, tile.own.low-tile.uncovered.low)
}
