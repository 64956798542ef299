package wow

import (
	"context"
	"image"

	"github.com/overland-engine/overland/assets/internal/cachelimit"
	"github.com/overland-engine/overland/assets/wow/internal/adt"
	"github.com/overland-engine/overland/internal/loadcache"
)

// defaultCacheBytes is the limit of a map's caches until KeepAtMost is called on one of its sources.
const defaultCacheBytes = 64 << 20

func (l *land) createCaches() {
	l.tiles = loadcache.New[image.Point](0, (*adt.Tile).Bytes)
	l.summaries = loadcache.New[image.Point](0, (*summary).Bytes)
	l.swatches = loadcache.New[swatchKey](0, (*swatch).Bytes)
	l.limit = cachelimit.New(defaultCacheBytes, func(bytes int64) {
		l.tiles.SetLimit(bytes / 2)
		l.summaries.SetLimit(bytes * 3 / 8)
		l.swatches.SetLimit(bytes / 8)
	})
}

func (l *land) getTile(ctx context.Context, position image.Point) (*adt.Tile, error) {
	return l.tiles.GetOrLoad(ctx, position, func(ctx context.Context, position image.Point) (*adt.Tile, error) {
		return l.read(ctx, position, nil)
	})
}

func (l *land) getSummary(ctx context.Context, position image.Point) (*summary, error) {
	return l.summaries.GetOrLoad(ctx, position, l.summary)
}

func (l *land) getSwatch(ctx context.Context, key swatchKey) (*swatch, error) {
	return l.swatches.GetOrLoad(ctx, key, l.readSwatch)
}
