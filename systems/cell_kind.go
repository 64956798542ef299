package systems

import (
	"context"
	"math/bits"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// placementBytes covers a placement's entity, its record and its group membership.
const placementBytes = 288

// cellSpawner implements [AssetSpawner] for the kinds whose entities have a [components.Cell].
type cellSpawner struct {
	mapper generic.Map1[components.Cell]
	kind   components.Kind
}

// SpawnEntity implements [AssetSpawner].
func (s *cellSpawner) SpawnEntity(key caches.TileKey) ecs.Entity {
	entity := s.mapper.New()
	*s.mapper.Get(entity) = components.Cell{Key: key, Kind: s.kind}
	return entity
}

// ForgetEntity implements [AssetSpawner].
func (s *cellSpawner) ForgetEntity(caches.TileKey) {}

// cellKind streams the cells of the world's placement source into the placement store.
type cellKind struct {
	cellSpawner
	set        *AssetSet[caches.TileKey, *placementCell]
	source     *worldSource
	placements *placementStore
}

func newCellKind(world *ecs.World) *cellKind {
	k := &cellKind{
		cellSpawner: cellSpawner{generic.NewMap1[components.Cell](world), components.KindCell},
		source:      getResource[worldSource](world),
		placements:  getResource[placementStore](world),
	}
	k.set = newAssetSet(getResource[requestTable](world), components.KindCell, k, AssetKindOptions{
		Name: "cell", EvictionDelayTicks: cellEvictionDelayTicks, DependsOnViewers: true,
	})
	return k
}

// getCellZooms returns a bit for each level at which the world's source has cells.
func (k *cellKind) getCellZooms() uint32 {
	if k.source.world.Placements == nil {
		return 0
	}
	return k.source.world.CellZooms
}

// RequireAssets implements [AssetKind].
func (k *cellKind) RequireAssets(set *AssetSet[caches.TileKey, *placementCell], viewers []*ViewerState) {
	for _, viewer := range viewers {
		viewer.sourceCells = viewer.sourceCells[:0]
		for zooms := k.getCellZooms(); zooms != 0; zooms &= zooms - 1 {
			zoom := bits.TrailingZeros32(zooms)
			for cell := range viewer.GetNearbyCells(zoom, viewer.getPlacementRadius(zoom, k.source.world.PlacementTop)) {
				entry := set.requireEntry(cell.Key, cell.Priority)
				if !cell.Prefetch {
					viewer.addProgressEntity(components.KindCell, entry.entity)
				}
				if entry.residency != components.Missing || set.table.getRequest(&entry.asset).StaleTick != 0 {
					viewer.sourceCells = append(viewer.sourceCells, cell)
				}
			}
		}
	}
	k.placements.models.reevaluate()
}

// PrepareLoad implements [AssetKind].
func (k *cellKind) PrepareLoad(key caches.TileKey) AssetLoad[*placementCell] {
	loader, world := k.source.loader, k.source.world
	return AssetLoad[*placementCell]{Read: func(ctx context.Context) (*placementCell, error) {
		if world.Placements == nil { // a pinned cell outlasts a reload that removes the source
			return nil, assets.ErrAbsent
		}
		cell, err := loader.Cell(ctx, key)
		if err != nil {
			return nil, err
		}
		return assets.Compute(ctx, func() (*placementCell, error) { return newSourceCell(&world.Info, key, cell), nil })
	}}
}

// MeasureBytes implements [AssetKind].
func (k *cellKind) MeasureBytes(cell *placementCell) int64 {
	source := cell.source
	return source.Bytes() + cell.usage.getByteCount() + int64(len(source.Placements))*placementBytes + int64(len(source.Models))*assetOverheadBytes
}

// Store implements [AssetStore]. A reloaded cell spawns its placements before the old one is deactivated,
// so those that both list keep their entities.
func (k *cellKind) Store(key caches.TileKey, cell *placementCell) (*placementCell, error) {
	if k.placements.sourceCells[key] != nil {
		k.placements.activateSourceCell(cell)
		k.placements.spawnPlacements(cell, cell.getPlacementCount())
	}
	return cell, nil
}

// Remove implements [AssetStore].
func (k *cellKind) Remove(caches.TileKey) {}

// Activate implements [AssetActivator].
func (k *cellKind) Activate(_ ecs.Entity, _ caches.TileKey, cell *placementCell) {
	if !cell.isActive {
		k.placements.activateSourceCell(cell)
	}
}

// Deactivate implements [AssetActivator].
func (k *cellKind) Deactivate(_ ecs.Entity, _ caches.TileKey, cell *placementCell) {
	k.placements.deactivateSourceCell(cell)
}

// cellEntry is nil for a cell of which the engine has no record.
type cellEntry = assetEntry[caches.TileKey, *placementCell]

// hasCell reports whether matches is true for any cell that may have a placement in area.
func (k *cellKind) hasCell(area assets.Rect, matches func(*cellEntry) bool) bool {
	for zooms := k.getCellZooms(); zooms != 0; zooms &= zooms - 1 {
		zoom := bits.TrailingZeros32(zooms)
		cells := getPlacementCellRange(k.source.getInfo(), zoom, area)
		for row := cells.Min.Y; row < cells.Max.Y; row++ {
			for column := cells.Min.X; column < cells.Max.X; column++ {
				if matches(k.set.entries[caches.PackTileKey(zoom, column, row)]) {
					return true
				}
			}
		}
	}
	return false
}

// isCellUnlisted is false if the cell has spawned its placements or is known to be empty.
func isCellUnlisted(entry *cellEntry) bool {
	switch {
	case entry == nil:
		return true
	case entry.hasData:
		return !entry.data.isActive || !entry.data.isSpawned()
	default:
		return entry.residency != components.Missing || !entry.set.table.getRequest(&entry.asset).NotFound
	}
}

// isCellPending is true if the cell is unlisted, and neither broken nor refused by the budget.
func isCellPending(entry *cellEntry) bool {
	if entry == nil || entry.hasData {
		return isCellUnlisted(entry)
	}
	return entry.residency != components.Missing && entry.set.table.getRequest(&entry.asset).RefusedByteCount == 0
}
