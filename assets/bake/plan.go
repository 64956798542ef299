package bake

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packwrite"
	"github.com/overland-engine/overland/caches"
)

const (
	// PracticalTiles is the most tiles that are asked of a source without [Options.MaxZoom]. That
	// many take several gigabytes.
	PracticalTiles = 1 << 16
	// PracticalCells is the same for cells, which are small and often empty.
	PracticalCells = 1 << 19
	// MaxTiles is the most tiles or cells that are asked of a source with it.
	MaxTiles = 1 << 23
	// MaxPyramidTiles is the same for a [Pyramid], whose tiles must be listed to be counted.
	MaxPyramidTiles = 1 << 21
)

// Lister is a source that knows which tiles or cells it has. [Write] asks it for those alone, however
// many they are; any other source is asked for every one that touches the world's data.
type Lister interface {
	Keys(ctx context.Context) ([]caches.TileKey, error)
}

// Pyramid is a source of tiles that has zooms of its own, such as a map's. [Options.MaxZoom] is one of those.
type Pyramid interface {
	// Depth returns the deepest level of the world that is needed to hold a zoom.
	Depth(zoom int) int
	// KeysTo lists the tiles that may exist down to a zoom. If they are more than limit it returns
	// none, and the deepest zoom to which they are not.
	KeysTo(ctx context.Context, zoom, limit int) (keys []caches.TileKey, fits int, err error)
}

// Generator is imagery that is made on demand, down to levels that no pack should hold unasked.
type Generator interface {
	// UsualZoom stands for [Options.MaxZoom] when that is not given.
	UsualZoom() int
}

// plan is what a bake will ask of a world.
type plan struct {
	Options
	world *assets.World
	// info is the world's, cut to the levels that are written.
	info                    assets.Info
	terrain, imagery, cells []caches.TileKey
}

func newPlan(ctx context.Context, world *assets.World, options Options) (p *plan, err error) {
	if err := world.Validate(); err != nil {
		return nil, err
	}
	if generator, ok := world.Imagery.(Generator); ok && options.MaxZoom == nil {
		zoom := generator.UsualZoom()
		options.MaxZoom = &zoom
		options.Notify(fmt.Sprintf("the pack's imagery stops at zoom %d of %d, %.2g m a pixel; --max-zoom goes deeper, at four times the space for each level",
			zoom, world.ImageryZoom, world.TileSize(zoom)/assets.TileCells))
	}
	p = &plan{Options: options, world: world, info: world.Info}
	if limit := options.MaxZoom; limit != nil {
		if *limit < 0 {
			return nil, fmt.Errorf("--max-zoom is %d; the value must not be negative", *limit)
		}
		p.info.TerrainZoom = min(world.TerrainZoom, depthOf(world.Terrain, *limit))
		p.info.ImageryZoom = min(world.ImageryZoom, depthOf(world.Imagery, *limit))
	}
	if p.terrain, err = p.keys(ctx, world.Terrain, packwrite.DownTo(p.info.TerrainZoom), PracticalTiles, "height tiles"); err != nil {
		return nil, err
	}
	if p.imagery, err = p.keys(ctx, world.Imagery, packwrite.DownTo(p.info.ImageryZoom), PracticalTiles, "image tiles"); err != nil {
		return nil, err
	}
	if p.cells, err = p.keys(ctx, world.Placements, p.cellZooms(), PracticalCells, "cells of placements"); err != nil {
		return nil, err
	}
	return p, nil
}

func depthOf(source any, zoom int) int {
	if pyramid, ok := source.(Pyramid); ok {
		return pyramid.Depth(zoom)
	}
	return zoom
}

// cellZooms returns the levels at which to look for placements. A cell's zoom follows the size of
// what it holds and not the detail of the ground, so levels past MaxZoom are kept where that is practical.
func (p *plan) cellZooms() packwrite.Zooms {
	all := packwrite.Zooms(p.info.CellZooms)
	if _, listed := p.world.Placements.(Lister); listed || p.MaxZoom == nil {
		return all
	}
	deepest := max(*p.MaxZoom, p.deepestWithin(all, PracticalCells))
	kept := all & packwrite.DownTo(deepest)
	if kept != all {
		p.Notify(fmt.Sprintf("the smallest placements, in cells deeper than zoom %d, are left out; --max-zoom %d would keep them",
			deepest, bits.Len32(uint32(all))-1))
	}
	return kept
}

func (p *plan) keys(ctx context.Context, source any, zooms packwrite.Zooms, practical int64, what string) ([]caches.TileKey, error) {
	switch source := source.(type) {
	case nil:
		return nil, nil
	case Pyramid:
		zoom, limit := caches.MaxZoom, practical
		if p.MaxZoom != nil {
			zoom, limit = *p.MaxZoom, MaxPyramidTiles
		}
		keys, fits, err := source.KeysTo(ctx, zoom, int(limit))
		if err == nil && keys == nil {
			err = p.tooMany("more than "+humanize.Comma(limit)+" "+what, limit, fits)
		}
		return keys, err
	case Lister:
		keys, err := source.Keys(ctx)
		return slices.DeleteFunc(keys, func(key caches.TileKey) bool { return key == 0 || zooms>>key.Zoom()&1 == 0 }), err
	}
	limit := practical
	if p.MaxZoom != nil {
		limit = MaxTiles
	}
	if count := zooms.Count(&p.info); count > limit {
		return nil, p.tooMany("up to "+humanize.Comma(count)+" "+what, limit, p.deepestWithin(zooms, practical))
	}
	return zooms.Keys(&p.info), nil
}

func (p *plan) tooMany(amount string, limit int64, suggested int) error {
	if p.MaxZoom == nil {
		return fmt.Errorf("this world has %s, too many to bake whole: --max-zoom is needed; each level takes four times the space, and %d may take gigabytes",
			amount, suggested)
	}
	return fmt.Errorf("that is %s, and the limit is %s: a lower --max-zoom is needed, such as %d", amount, humanize.Comma(limit), suggested)
}

// deepestWithin returns the deepest level down to which zooms has at most limit tiles.
func (p *plan) deepestWithin(zooms packwrite.Zooms, limit int64) int {
	zoom := 0
	for zoom < caches.MaxZoom && (zooms&packwrite.DownTo(zoom+1)).Count(&p.info) <= limit {
		zoom++
	}
	return zoom
}
