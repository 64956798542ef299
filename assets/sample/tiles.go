package sample

import (
	"context"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/paint"
	"github.com/overland-engine/overland/caches"
)

func (s *source) Heights(ctx context.Context, key caches.TileKey) (*assets.HeightTile, error) {
	if key == 0 || key.Zoom() > land.TerrainZoom {
		return nil, assets.ErrAbsent
	}
	return generate(ctx, s, func(scratch *land.Scratch) *assets.HeightTile {
		ground, tile := s.island.Heights(scratch, tileWindow(key, assets.HeightSide)), new(assets.HeightTile)
		earthworks := s.country.Level(&ground)
		scratch.Yield()
		if key.Zoom() < land.TerrainZoom {
			tile.Slack = s.island.Slack(&ground) + earthworks
		}
		copy(tile.Samples[:], ground.Values)
		return tile
	})
}

func (s *source) Image(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	if key == 0 || key.Zoom() > land.ImageryZoom {
		return nil, assets.ErrAbsent
	}
	return generate(ctx, s, func(scratch *land.Scratch) *assets.ImageTile {
		return paint.Tile(s.island, s.country, scratch, tileWindow(key, assets.ImageSide))
	})
}

// tileWindow returns a tile's samples, from the one before its north-west corner.
func tileWindow(key caches.TileKey, side int) land.Window {
	zoom, x, y := key.Unpack()
	return land.Window{Zoom: zoom, X: x*assets.TileCells - 1, Z: y*assets.TileCells - 1, Width: side, Depth: side}
}
