package packread

import (
	"context"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/cachelimit"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/retry"
)

// World returns the world that a header describes. The header need not be published yet.
func (r *Reader) World(header *packformat.Header) *assets.World {
	return r.newWorld(newVersion(header))
}

func (r *Reader) newWorld(v *version) *assets.World {
	header := v.header.Load()
	world := &assets.World{Info: header.Info}
	var none packformat.Hash
	if header.Terrain != none {
		world.Terrain = terrain{layer{r, v, packformat.KindTerrain}, r.limit.NewKeeper(cachelimit.Terrain)}
	}
	if header.Imagery != none {
		world.Imagery = imagery{layer{r, v, packformat.KindImagery}, r.limit.NewKeeper(cachelimit.Imagery)}
	}
	if header.Cells != none {
		world.Placements = cells{layer{r, v, packformat.KindCells}, r.limit.NewKeeper(cachelimit.Placements)}
	}
	if header.Models != none {
		world.Models = Models{index: layer{r, v, packformat.KindModel}}
	}
	return world
}

type (
	terrain struct {
		layer
		assets.Keeper
	}
	imagery struct {
		layer
		assets.Keeper
	}
	cells struct {
		layer
		assets.Keeper
	}
)

func (t terrain) Heights(ctx context.Context, key caches.TileKey) (*assets.HeightTile, error) {
	return load(ctx, t.layer, key, t.reader.decoder.Heights)
}

func (i imagery) Image(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	return load(ctx, i.layer, key, i.reader.decoder.Image)
}

func (c cells) Cell(ctx context.Context, key caches.TileKey) (*assets.Cell, error) {
	return load(ctx, c.layer, key, c.reader.decoder.Cell)
}

func load[T any](ctx context.Context, l layer, tile caches.TileKey, decode func([]byte) (*T, error)) (*T, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	key := packformat.TileKey(tile)
	return readEntry(ctx, l, key, func(file packformat.File) (*T, error) {
		data, err := l.reader.tile(ctx, file, key)
		if err != nil {
			return nil, l.reader.fault(file, err)
		}
		return assets.Compute(ctx, func() (*T, error) {
			decoded, err := decode(data)
			return decoded, l.reader.fault(file, err)
		})
	})
}

// Keys lists the layer's tiles, so that a pack can be baked again without a search.
func (l layer) Keys(ctx context.Context) ([]caches.TileKey, error) {
	var keys []caches.TileKey
	visit := func(file packformat.File, page *packformat.Page) error {
		if page.Height > 0 {
			return nil
		}
		for _, entry := range page.Entries {
			key, ok := entry.Key.Tile()
			if !ok {
				return l.reader.fault(file, packformat.ErrMalformed)
			}
			keys = append(keys, key)
		}
		return nil
	}
	// A bake retries tiles, but not this listing.
	return retry.For(ctx, retry.Baking, func() ([]caches.TileKey, error) {
		keys = nil
		err := l.walk(ctx, visit)
		return keys, err
	})
}
