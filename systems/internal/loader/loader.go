package loader

import (
	"context"
	"errors"
	"fmt"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/caches"
)

// Loader loads from one world. It keeps the last few source tiles, which neighbouring loads share.
type Loader struct {
	world   *assets.World
	heights *pyramid[assets.HeightTile]
	images  *pyramid[assets.ImageTile]
	shadows *pyramid[shadowTile]
}

// New returns a loader that keeps up to kept height tiles, and half as many image tiles.
func New(world *assets.World, kept int) *Loader {
	source, zoom := world.Terrain, world.TerrainZoom
	if source == nil {
		source, zoom = flatGround{}, 0
	}
	l := &Loader{world: world}
	l.heights = newPyramid("height tile", zoom, kept, source.Heights, (*assets.HeightTile).Validate)
	l.shadows = newPyramid("shadows", shadowZoom(&world.Info, zoom), 4*kept, l.castShadows, nil)
	if world.Imagery != nil {
		l.images = newPyramid("image tile", world.ImageryZoom, kept/2, world.Imagery.Image, nil)
	}
	return l
}

// Bytes returns the most that a loader made with kept holds between loads.
func Bytes(kept int) int64 {
	return int64(kept*assets.HeightTileBytes + kept/2*assets.ImageTileBytes + 4*kept*shadowBytes + 2*absencesKept*absenceBytes)
}

// TileZoom returns the deepest level at which a tile shows more than its parent.
func (l *Loader) TileZoom() int {
	if l.images == nil {
		return l.heights.deepest
	}
	return max(l.heights.deepest, l.images.deepest)
}

// ChunkZoom returns the deepest level at which a chunk shows more than its parent.
func (l *Loader) ChunkZoom() int {
	if l.world.Terrain == nil {
		return 0
	}
	return min(l.heights.deepest+terrain.ExactDepth, caches.MaxZoom)
}

// ChunkBytes returns the memory that loading a chunk holds.
func (l *Loader) ChunkBytes(key caches.TileKey) int64 {
	return terrain.BytesFor(terrain.Cells) + l.shareOf(key, l.heights.deepest, assets.HeightTileBytes)
}

// TileBytes returns the memory that loading a tile holds.
func (l *Loader) TileBytes(key caches.TileKey) int64 {
	const casting = 4*fieldSide*fieldSide + 3*assets.HeightTileBytes
	return assets.ImageTileBytes + l.shareOf(key, l.heights.deepest, assets.HeightTileBytes) +
		l.shareOf(key, min(key.Zoom()-1, l.shadows.deepest), casting)
}

// shareOf returns a node's part of what it needs from its ancestor at a zoom. Nodes that load
// together share that, and it is mostly loaded already by the time that they are far below it.
func (l *Loader) shareOf(key caches.TileKey, zoom int, bytes int64) int64 {
	if l.world.Flat() {
		return 0
	}
	return bytes >> min(2*max(0, key.Zoom()-zoom), 4)
}

// Chunk builds a chunk from the nearest heights. It is absent if an ancestor shows those exactly.
func (l *Loader) Chunk(ctx context.Context, key caches.TileKey) (*terrain.Chunk, error) {
	if l.world.Terrain == nil {
		return terrain.Level(&l.world.Info, 0, terrain.SourceFull), nil
	}
	from, heights, err := l.heights.nearest(ctx, key)
	if err != nil {
		return nil, err
	}
	if key.Zoom()-from.Zoom() > terrain.ExactDepth {
		return nil, assets.ErrAbsent
	}
	return assets.Compute(ctx, func() (*terrain.Chunk, error) {
		return terrain.Build(&l.world.Info, key, from, heights), nil
	})
}

// Cell reads a cell of placements.
func (l *Loader) Cell(ctx context.Context, key caches.TileKey) (*assets.Cell, error) {
	return ask(ctx, "placement cell", key, l.world.Placements.Cell, (*assets.Cell).Validate)
}

// ask calls a source, which is the user's code, and lets nothing unsafe come back from it.
func ask[K, T any](ctx context.Context, what string, key K, source func(context.Context, K) (*T, error), validate func(*T) error) (value *T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			value, err = nil, fmt.Errorf("%s %v: the source panicked: %v", what, key, cause)
		}
	}()
	if value, err = source(ctx, key); err != nil {
		return nil, err
	}
	if value == nil {
		err = errors.New("the source returned neither data nor an error")
	} else if validate != nil {
		err = validate(value)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %v: %w", what, key, err)
	}
	return value, nil
}

// flatGround is the terrain of a world that has none.
type flatGround struct{}

func (flatGround) Heights(context.Context, caches.TileKey) (*assets.HeightTile, error) {
	return new(assets.HeightTile), nil
}
