package table

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/parallel"
	"github.com/overland-engine/overland/assets/internal/sorted"
	"github.com/overland-engine/overland/caches"
)

// filed is a row under a tile or a cell.
type filed struct {
	key caches.TileKey
	row *Row
}

func byKey(a, b filed) int    { return cmp.Compare(a.key, b.key) }
func sameKey(a, b filed) bool { return a.key == b.key }

// ground adds the height of the ground to the rows that stand on it: NaN where there is none.
func ground(ctx context.Context, world *assets.World, rows []Row) error {
	var standing []filed
	for i := range rows {
		if row := &rows[i]; row.OnGround {
			standing = append(standing, filed{world.TileAt(world.TerrainZoom, row.Position[0], row.Position[2]), row})
		}
	}
	slices.SortFunc(standing, byKey)
	tiles := slices.Collect(sorted.Runs(standing, sameKey))
	return parallel.Each(ctx, len(tiles), func(ctx context.Context, i int) error {
		local := *world
		if world.Terrain != nil {
			local.Terrain = &remembered{source: world.Terrain, tiles: map[caches.TileKey]*assets.HeightTile{}}
		}
		for _, each := range tiles[i] {
			position := &each.row.Position
			height, ok, err := local.HeightAt(ctx, position[0], position[2])
			if err != nil {
				return err
			}
			if !ok {
				height = math.NaN()
			}
			position[1] += height
		}
		return nil
	})
}

// remembered asks its source for each tile once. It is for one goroutine.
type remembered struct {
	source assets.HeightSource
	// tiles has nil for those that are absent.
	tiles map[caches.TileKey]*assets.HeightTile
}

func (r *remembered) Heights(ctx context.Context, key caches.TileKey) (tile *assets.HeightTile, err error) {
	tile, known := r.tiles[key]
	if !known {
		if tile, err = r.source.Heights(ctx, key); err != nil && !errors.Is(err, assets.ErrAbsent) {
			return nil, err
		}
		r.tiles[key] = tile
	}
	if tile == nil {
		return nil, assets.ErrAbsent
	}
	return tile, nil
}
