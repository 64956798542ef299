package systems

import (
	"context"
	"fmt"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// CellKind describes custom data that streams by cell around every viewer, such as spawn tables or
// collision maps. It is a shorthand for an [AssetKind] that is keyed by tile.
type CellKind[T any] struct {
	// Name labels the kind's loads in a profile.
	Name string
	// Side is the maximum edge length of a cell, in metres. Cells are the largest quadtree nodes within it.
	Side float64
	// Reach is the radius around each viewer in which cells are required, in metres. It is limited to 32 cells.
	Reach float64
	// Load runs off the main thread. Its errors have the meanings that package assets defines for sources.
	Load func(ctx context.Context, key caches.TileKey) (T, error)
	// Bytes returns the memory that a cell's data takes.
	Bytes func(data T) int64
	// Open and Close, if set, run on the main thread when a cell's data gains and loses its entity, with no
	// query open, so they may spawn and despawn the game's entities. The data stays cached while the budget
	// allows, so a revisit opens the same value again.
	Open, Close func(key caches.TileKey, data T)
}

// Cells is a [CellKind] that is streaming.
type Cells[T any] struct {
	kind *customCellKind[T]
}

// AddKind starts streaming a cell kind. Each cell is an entity with a [components.Cell], a
// [components.Request] and a [components.Residency]. It panics if the kind has no Load, Bytes or Side.
func AddKind[T any](engine *Engine, description CellKind[T]) Cells[T] {
	switch {
	case description.Load == nil:
		panic(fmt.Sprintf("systems: kind %q has no Load", description.Name))
	case description.Bytes == nil:
		panic(fmt.Sprintf("systems: kind %q has no Bytes, which says what a cell costs the budget", description.Name))
	case !(description.Side > 0):
		panic(fmt.Sprintf("systems: kind %q has no positive Side", description.Name))
	}
	kind := &customCellKind[T]{description: description, source: engine.source}
	kind.set = engine.AddAssetKind(kind, AssetKindOptions{Name: description.Name, DependsOnViewers: true})
	kind.cellSpawner = cellSpawner{generic.NewMap1[components.Cell](engine.world), kind.set.Kind()}
	return Cells[T]{kind}
}

// Kind returns the value that marks the kind's cells and events.
func (c Cells[T]) Kind() components.Kind { return c.kind.set.Kind() }

// At returns the cell at a point, its residency, and its data if it is resident.
func (c Cells[T]) At(x, z float64) (key caches.TileKey, residency components.Residency, data T) {
	info := c.kind.source.getInfo()
	key = info.TileAt(c.kind.getZoom(), x, z)
	if info.TileRect(key).Contains(x, z) {
		data, residency = c.kind.set.Get(key)
	}
	return key, residency, data
}

// customCellKind adapts a CellKind to [AssetKind].
type customCellKind[T any] struct {
	cellSpawner
	description CellKind[T]
	set         *AssetSet[caches.TileKey, T]
	source      *worldSource
}

// getZoom returns the first level whose nodes are no larger than the description's Side.
func (k *customCellKind[T]) getZoom() (zoom int) {
	for zoom < caches.MaxZoom && k.source.getInfo().TileSize(zoom) > k.description.Side {
		zoom++
	}
	return zoom
}

// RequireAssets implements [AssetKind].
func (k *customCellKind[T]) RequireAssets(set *AssetSet[caches.TileKey, T], viewers []*ViewerState) {
	zoom := k.getZoom()
	for _, viewer := range viewers {
		for cell := range viewer.GetNearbyCells(zoom, max(k.description.Reach, 0)) {
			if cell.Prefetch {
				set.Require(cell.Key, cell.Priority)
			} else {
				set.RequireFor(viewer, cell.Key, cell.Priority)
			}
		}
	}
}

// PrepareLoad implements [AssetKind].
func (k *customCellKind[T]) PrepareLoad(key caches.TileKey) AssetLoad[T] {
	return AssetLoad[T]{Read: func(ctx context.Context) (T, error) { return k.description.Load(ctx, key) }}
}

// MeasureBytes implements [AssetKind].
func (k *customCellKind[T]) MeasureBytes(data T) int64 { return k.description.Bytes(data) }

// Activate implements [AssetActivator].
func (k *customCellKind[T]) Activate(_ ecs.Entity, key caches.TileKey, data T) {
	if k.description.Open != nil {
		k.description.Open(key, data)
	}
}

// Deactivate implements [AssetActivator].
func (k *customCellKind[T]) Deactivate(_ ecs.Entity, key caches.TileKey, data T) {
	if k.description.Close != nil {
		k.description.Close(key, data)
	}
}
