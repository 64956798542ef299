package tiles

import (
	"context"
	"image"
	"slices"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/loadcache"
)

// layer is a pyramid's levels of pixels, decoded as they are needed.
type layer[P any] struct {
	*reader
	kind pixelKind[P]
	// shift is how many levels a tile's pixels lie below its zoom: 1 for tiles of 512.
	shift int

	blocks, made *loadcache.Cache[caches.TileKey, raster[P]]
	rims         *loadcache.Cache[caches.TileKey, rim[P]]
	// decodings only suppresses duplicate loads. part decides which of its results go into blocks.
	decodings loadcache.Cache[caches.TileKey, []raster[P]]
}

// newLayer starts with the tiles that have been decoded already.
func newLayer[P any](r *reader, kind pixelKind[P], shift int, samples []sample) *layer[P] {
	l := &layer[P]{reader: r, kind: kind, shift: shift}
	l.blocks = loadcache.New[caches.TileKey](0, raster[P].bytes)
	l.made = loadcache.New[caches.TileKey](0, raster[P].bytes)
	l.rims = loadcache.New[caches.TileKey](0, rim[P].bytes)
	l.KeepAtMost(keptWithNoEngine)
	for _, s := range samples {
		l.keep(s.key, l.cut(s.key, s.picture))
	}
	return l
}

func (l *layer[P]) deepestLevel() int { return l.index.deepest + l.shift }

// tileOf returns the tile that holds a block, or the empty key for a level above zoom 0.
func (l *layer[P]) tileOf(block caches.TileKey) caches.TileKey {
	return block.Ancestor(block.Zoom() - l.shift)
}

// lacksBlock reports whether a block is known to be absent.
func (l *layer[P]) lacksBlock(block caches.TileKey) bool {
	return !l.isMade(block) && (block.Zoom() < l.shift || l.lacks(l.tileOf(block)))
}

// kept returns a raster that holds the wanted part of a block, if one is in memory.
func (l *layer[P]) kept(block caches.TileKey, wanted image.Rectangle) (raster[P], bool) {
	if strip, ok := l.keptStrip(block, wanted); ok {
		return strip, true
	}
	if pixels, ok := l.blocks.Get(block); ok {
		return pixels, true
	}
	return l.made.Get(block)
}

func (l *layer[P]) keptStrip(block caches.TileKey, wanted image.Rectangle) (raster[P], bool) {
	if wanted = wanted.Intersect(areaOf(block)); min(wanted.Dx(), wanted.Dy()) <= rimWidth {
		strips, _ := l.rims.Get(block)
		for _, strip := range strips {
			if wanted.In(strip.Rectangle) {
				return strip, true
			}
		}
	}
	return raster[P]{}, false
}

// part returns a raster that holds the wanted part of a block. It is shared: do not change it.
func (l *layer[P]) part(ctx context.Context, block caches.TileKey, wanted image.Rectangle) (raster[P], error) {
	pixels, ok := l.kept(block, wanted)
	switch {
	case ok:
		return pixels, nil
	case l.lacksBlock(block):
		return pixels, assets.ErrAbsent
	case l.isMade(block):
		return l.make(ctx, block)
	}
	key := l.tileOf(block)
	blocks, err := l.decodeTile(ctx, key)
	if err != nil {
		return pixels, err
	}
	pixels = blocks[slices.Index(l.blocksOf(key), block)]
	if strip, ok := l.keptStrip(block, wanted); ok {
		return strip, nil
	}
	// Most tiles are decoded only for their rims, and would push out those that are in the picture.
	l.keep(key, blocks)
	return pixels, nil
}

func (l *layer[P]) blocksOf(tile caches.TileKey) []caches.TileKey {
	return tilesOver(planet(), tile.Zoom()+l.shift, rectOf(tile)).keys(1 << (2 * l.shift))
}

func (l *layer[P]) keep(tile caches.TileKey, blocks []raster[P]) {
	for i, block := range l.blocksOf(tile) {
		l.blocks.Add(block, blocks[i])
	}
}

// decodeTile hands a tile's blocks to all the nodes that wait for it at once, so none of them finds
// it evicted when its own turn comes.
func (l *layer[P]) decodeTile(ctx context.Context, key caches.TileKey) ([]raster[P], error) {
	return l.decodings.GetOrLoad(ctx, key, func(ctx context.Context, key caches.TileKey) ([]raster[P], error) {
		data, err := l.tile(ctx, key)
		if err != nil {
			return nil, err
		}
		return assets.Compute(ctx, func() ([]raster[P], error) {
			decoded, err := l.decode(ctx, key, data)
			if err != nil {
				return nil, err
			}
			return l.cut(key, decoded), nil
		})
	})
}

// cut turns a tile into blocks, and keeps their rims.
func (l *layer[P]) cut(key caches.TileKey, decoded picture) []raster[P] {
	across, keys := 1<<l.shift, l.blocksOf(key)
	blocks := make([]raster[P], len(keys))
	for i, block := range keys {
		blocks[i] = newRaster[P](areaOf(block))
	}
	buffer := make([]uint8, 4*across*blockSide)
	for row := range across * blockSide {
		rgba := decoded.row(buffer, row)
		for i, block := range blocks[row/blockSide*across:][:across] {
			l.kind.convert(block.row(block.Min.Y+row%blockSide), rgba[4*i*blockSide:])
		}
	}
	for i, block := range keys {
		l.rims.Add(block, rimOf(blocks[i]))
	}
	return blocks
}
