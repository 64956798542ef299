package loader

import (
	"context"
	"errors"
	"sync"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// Tile makes what goes in a tile's atlas layer: the ground's colour, with its [assets.Daylight] in
// alpha as a share of [assets.MaxDaylight]. What the node lacks it borrows from an ancestor; it is
// absent if it has neither heights nor an image of its own. A flat world's tile is its image alone,
// with premultiplied alpha.
func (l *Loader) Tile(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	if l.world.Flat() {
		return l.flatTile(ctx, key)
	}
	var (
		heightKey, shadowKey caches.TileKey
		heights              *assets.HeightTile
		shadows              *shadowTile
		heightErr, shadowErr error
		all                  sync.WaitGroup
	)
	all.Go(func() { heightKey, heights, heightErr = l.heights.nearest(ctx, key) })
	all.Go(func() { shadowKey, shadows, shadowErr = l.shadowOver(ctx, key) })
	imageKey, image, imageErr := l.image(ctx, key)
	all.Wait()
	for _, err := range [...]error{imageErr, heightErr, shadowErr} {
		if err != nil && !errors.Is(err, assets.ErrAbsent) {
			return nil, err
		}
	}
	if heightKey != key && imageKey != key {
		return nil, assets.ErrAbsent
	}
	if shadowKey.Zoom() > heightKey.Zoom() { // deeper heights are absent, so the relief is an ancestor's
		if shadowKey, shadows, shadowErr = l.shadows.nearest(ctx, heightKey); heights != nil && shadowErr != nil {
			return nil, shadowErr
		}
	}
	return assets.Compute(ctx, func() (*assets.ImageTile, error) {
		tile := image
		if imageKey != key {
			tile = new(assets.ImageTile)
			if image != nil {
				magnify(tile, image, key, imageKey)
			}
		}
		assets.Yield(ctx)
		l.light(tile, key, heightKey, heights, sunlightOn(heightKey, shadowKey, shadows))
		return tile, nil
	})
}

func (l *Loader) flatTile(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	tile, err := l.images.own(ctx, key)
	if key == caches.RootKey && errors.Is(err, assets.ErrAbsent) {
		return new(assets.ImageTile), nil
	} else if err != nil {
		return nil, err
	}
	for at := 0; at < len(tile.Pixels); at += 4 {
		if pixel := (*[4]uint8)(tile.Pixels[at:]); pixel[3] != 255 {
			for c := range 3 {
				pixel[c] = uint8((uint32(pixel[c])*uint32(pixel[3]) + 127) / 255)
			}
		}
	}
	return tile, nil
}

func (l *Loader) image(ctx context.Context, key caches.TileKey) (caches.TileKey, *assets.ImageTile, error) {
	if l.images == nil {
		return 0, nil, assets.ErrAbsent
	}
	if image, err := l.images.own(ctx, key); !errors.Is(err, assets.ErrAbsent) {
		return key, image, err
	}
	return l.images.nearest(ctx, key.Parent())
}

var scratchTiles = sync.Pool{New: func() any { return new([2]assets.ImageTile) }}

// light replaces the tile's alpha with daylight, showing bare terrain where it was transparent.
func (l *Loader) light(tile *assets.ImageTile, key, heightKey caches.TileKey, heights *assets.HeightTile, sun sunlight) {
	if heights == nil {
		heightKey, heights = key, new(assets.HeightTile)
	}
	scratch, _ := scratchTiles.Get().(*[2]assets.ImageTile)
	defer scratchTiles.Put(scratch)
	ground := &scratch[0]
	shadeRelief(ground, &l.world.Info, heightKey, heights, &sun, pixelsUnder(key, heightKey), !opaque(tile))
	if heightKey != key {
		ground = &scratch[1]
		magnify(ground, &scratch[0], key, heightKey)
	}
	for at := 0; at < len(tile.Pixels); at += 4 {
		over, under := (*[4]uint8)(tile.Pixels[at:]), (*[4]uint8)(ground.Pixels[at:])
		if alpha := uint32(over[3]); alpha != 255 {
			for c := range 3 {
				over[c] = uint8((uint32(over[c])*alpha + uint32(under[c])*(255-alpha) + 127) / 255)
			}
		}
		over[3] = under[3]
	}
}

func opaque(tile *assets.ImageTile) bool {
	for at := 3; at < len(tile.Pixels); at += 4 {
		if tile.Pixels[at] != 255 {
			return false
		}
	}
	return true
}
