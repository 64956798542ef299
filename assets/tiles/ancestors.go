package tiles

import (
	"cmp"
	"context"
	"errors"
	"image"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/retry"
)

const (
	// A block over more tiles than this is sketched from a few, so that the first frame does not
	// wait for a whole pyramid to be decoded.
	mostReduced = 256
	// A sketch has one tile's mean in each of 8×8 cells.
	sketchDepth = 3
)

// isMade reports whether a block lies above the pyramid's topmost tiles.
func (l *layer[P]) isMade(block caches.TileKey) bool {
	for key := block; key != 0 && key.Zoom() > block.Zoom()-l.shift; key = key.Parent() {
		if l.index.listed[key] {
			return true
		}
	}
	return l.index.topsBelow[block] > 0
}

func (l *layer[P]) make(ctx context.Context, block caches.TileKey) (raster[P], error) {
	return l.made.GetOrLoad(ctx, block, func(ctx context.Context, block caches.TileKey) (made raster[P], err error) {
		if l.index.topsBelow[block] > mostReduced {
			made, err = l.sketch(ctx, block)
		} else {
			made, err = l.reduce(ctx, block)
		}
		if err == nil {
			l.rims.Add(block, rimOf(made))
		}
		return made, err
	})
}

// reduce makes a block from its four children.
func (l *layer[P]) reduce(ctx context.Context, block caches.TileKey) (raster[P], error) {
	children, atOnce := block.Children(), 4
	if l.index.topsBelow[block] > 32 { // which bounds the tiles that wait in memory
		atOnce = 1
	}
	return l.compose(ctx, block, children[:], atOnce, func(made, child raster[P], _ int) { made.paste(l.halve(child)) })
}

// sketch makes a block that has ground in the right places, and roughly the right heights or colours.
func (l *layer[P]) sketch(ctx context.Context, block caches.TileKey) (raster[P], error) {
	var cells, examples []caches.TileKey
	for _, cell := range tilesOver(planet(), block.Zoom()+sketchDepth, rectOf(block)).keys(1 << (2 * sketchDepth)) {
		if example := l.realBlockIn(cell); example != 0 {
			cells, examples = append(cells, cell), append(examples, example)
		}
	}
	return l.compose(ctx, block, examples, 16, func(made, example raster[P], i int) {
		for example.Dx() > 1 {
			example = l.halve(example)
		}
		l.fillOverTiles(made, cells[i], blockSide>>sketchDepth, example.pixels[0])
	})
}

// realBlockIn returns a block within key that is not made, or the empty key.
func (l *layer[P]) realBlockIn(key caches.TileKey) caches.TileKey {
	if l.lacksBlock(key) {
		return 0
	}
	if !l.isMade(key) {
		return key
	}
	for _, child := range key.Children() {
		if found := l.realBlockIn(child); found != 0 {
			return found
		}
	}
	return 0
}

// fillOverTiles fills the parts of key that have tiles. In made, key is side pixels across.
func (l *layer[P]) fillOverTiles(made raster[P], key caches.TileKey, side int, value P) {
	switch _, x, y := key.Unpack(); {
	case l.lacksBlock(key):
	case side == 1 || l.index.topsBelow[key] == 0:
		made.fill(image.Rect(x*side, y*side, (x+1)*side, (y+1)*side), value)
	default:
		for _, child := range key.Children() {
			l.fillOverTiles(made, child, side/2, value)
		}
	}
}

// compose draws other blocks into a new one, each on pixels of its own. A background load leaves out
// those that are broken, which their own nodes report, unless all are.
func (l *layer[P]) compose(ctx context.Context, block caches.TileKey, from []caches.TileKey, atOnce int, draw func(made, source raster[P], i int)) (raster[P], error) {
	made := sync.OnceValue(func() raster[P] {
		blank := newRaster[P](areaOf(block))
		blank.fill(blank.Rectangle, l.kind.none())
		return blank
	})
	errs := make([]error, len(from))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, key := range from {
		group.Go(func() error {
			source, err := l.part(ctx, key, areaOf(key))
			if err == nil {
				_, err = assets.Compute(ctx, func() (struct{}, error) {
					draw(made(), source, i)
					return struct{}{}, nil
				})
			}
			errs[i] = err
			// The result is cached, so it is never made without a tile that may still arrive.
			if errors.Is(err, assets.ErrAbsent) || !retry.IsPassing(err) && l.canOmit(ctx, key, err) {
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return raster[P]{}, err
	}
	var broken error
	for _, err := range errs {
		if err == nil {
			return made(), nil
		}
		if !errors.Is(err, assets.ErrAbsent) {
			broken = cmp.Or(broken, err)
		}
	}
	return raster[P]{}, cmp.Or(broken, assets.ErrAbsent)
}

// halve returns the pixels as the level above has them.
func (l *layer[P]) halve(source raster[P]) raster[P] {
	half := newRaster[P](image.Rectangle{source.Min.Div(2), source.Max.Div(2)})
	columns := make([]tap, half.Dx())
	for i := range columns {
		columns[i] = tap{2 * i, 2*i + 1, 0.5}
	}
	for y := half.Min.Y; y < half.Max.Y; y++ {
		l.kind.blend(half.row(y), source.row(2*y), source.row(2*y+1), 0.5, columns)
	}
	return half
}
