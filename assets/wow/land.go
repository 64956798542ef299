package wow

import (
	"context"
	"fmt"
	"image"
	"iter"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/cachelimit"
	"github.com/overland-engine/overland/assets/wow/internal/adt"
	"github.com/overland-engine/overland/assets/wow/internal/client"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/loadcache"
)

// The deepest level that each form of a tile serves.
const (
	sketchZoom = 1
	// distantZoom has a height for each corner of a chunk, as the WDL does.
	distantZoom = 2
	summaryZoom = 4
	// tileZoom has a node for each tile, and a height for each corner and centre of its cells.
	tileZoom = 6
	// imageryZoom gives a texture 256 pixels for each repeat.
	imageryZoom = 13
)

// land is the tiles of a map, from which its heights, imagery and liquids are made.
type land struct {
	files *client.Files
	// stem is the name of the map's files, up to the tile's numbers or the extension.
	stem     string
	table    *adt.Map
	cacheDir string
	// sketches has each tile that is present. It does not change once the map is open.
	sketches map[image.Point]*sketch

	// limit is the byte limit of tiles, summaries and swatches together.
	limit     *cachelimit.Limit
	tiles     *loadcache.Cache[image.Point, *adt.Tile]
	summaries *loadcache.Cache[image.Point, *summary]
	swatches  *loadcache.Cache[swatchKey, *swatch]

	near rightOfWay
	// summarising leaves a processor over. Then no summary is waiting for a turn when another's ends,
	// and the turn goes to the engine's own work on near ground.
	summarising *semaphore.Weighted
}

func newLand(files *client.Files, stem string, table *adt.Map, cacheDir string) *land {
	l := &land{files: files, stem: stem, table: table, cacheDir: cacheDir, sketches: map[image.Point]*sketch{}}
	l.summarising = semaphore.NewWeighted(int64(max(1, runtime.GOMAXPROCS(0)-1)))
	l.createCaches()
	return l
}

func (l *land) tileName(at image.Point, extension string) string {
	return fmt.Sprintf("%s_%d_%d%s", l.stem, at.X, at.Y, extension)
}

func (l *land) read(ctx context.Context, at image.Point, wanted func(image.Point) bool) (*adt.Tile, error) {
	return client.Read(ctx, l.files, l.tileName(at, ".adt"), func(file *client.File) (*adt.Tile, error) {
		return adt.ReadTile(file.SectionReader, l.table, wanted)
	})
}

// glance reads chunks that are unlikely to be needed again, and so pushes no tile out of memory.
func (l *land) glance(ctx context.Context, at image.Point, wanted func(image.Point) bool) (*adt.Tile, error) {
	if tile, kept := l.tiles.Get(at); kept {
		return tile, nil
	}
	return l.read(ctx, at, wanted)
}

// chunksOf returns a tile with at least the chunks that a window needs of it.
func (l *land) chunksOf(ctx context.Context, w window, at image.Point) (*adt.Tile, error) {
	if w.owns(at) {
		return l.getTile(ctx, at)
	}
	return l.glance(ctx, at, func(chunk image.Point) bool { return w.chunkRect(at, chunk).Overlaps(w.padded()) })
}

// window is a quadtree node, in cells or pixels of its level from the corner of the map.
type window struct {
	image.Rectangle
	zoom int
	// perTile is the number of those along a tile.
	perTile int
}

func windowOf(key caches.TileKey) window {
	zoom, x, y := key.Unpack()
	return window{square(image.Pt(x, y), assets.TileCells), zoom, assets.TileCells << zoom / adt.MapTiles}
}

// square returns one square of a grid of them.
func square(at image.Point, side int) image.Rectangle {
	return image.Rectangle{Min: at.Mul(side), Max: at.Add(image.Pt(1, 1)).Mul(side)}
}

// padded takes in the apron of heights or the gutter of pixels.
func (w window) padded() image.Rectangle { return w.Inset(-1) }

func (w window) owns(tile image.Point) bool { return square(tile, w.perTile).Overlaps(w.Rectangle) }

func (w window) chunkRect(tile, chunk image.Point) image.Rectangle {
	return square(tile.Mul(adt.TileChunks).Add(chunk), w.perTile/adt.TileChunks)
}

// around yields the tiles that are present under a window or its padding, row by row.
func (l *land) around(w window) iter.Seq[image.Point] {
	first, last := w.padded().Min.Div(w.perTile), w.Max.Div(w.perTile)
	return func(yield func(image.Point) bool) {
		for at := first; at.Y <= last.Y; at.Y++ {
			for at.X = first.X; at.X <= last.X; at.X++ {
				if l.sketches[at] != nil && !yield(at) {
					return
				}
			}
		}
	}
}

// visit calls use for each tile around a window. A broken neighbour only leaves the padding empty.
func (l *land) visit(ctx context.Context, w window, use func(at image.Point) error) error {
	if w.zoom > summaryZoom {
		defer l.near.take()()
	}
	for at := range l.around(w) {
		if err := use(at); err != nil && (w.owns(at) || ctx.Err() != nil) {
			return err
		}
	}
	return ctx.Err()
}

// has reports whether some tile lies under a node.
func (l *land) has(key caches.TileKey) bool {
	w := windowOf(key)
	for at := range l.around(w) {
		if w.owns(at) {
			return true
		}
	}
	return false
}

// compute is [assets.Compute] for work that has no result and cannot fail.
func compute(ctx context.Context, work func()) error {
	_, err := assets.Compute(ctx, func() (any, error) { work(); return nil, nil })
	return err
}
