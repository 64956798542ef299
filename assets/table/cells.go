package table

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/sorted"
	"github.com/overland-engine/overland/caches"
)

// MaxCellPlacements is the most placements in a cell, which bounds the work of adopting one.
const MaxCellPlacements = 4096

// Cells is a table as a placement source. Nothing about it depends on the order of the rows.
type Cells struct {
	// Groundless has the lines of the rows that are left out: they have no y, and no ground under them.
	Groundless []int

	models []assets.ModelRef
	extra  assets.Properties
	cells  map[caches.TileKey][]filed
}

// Arrange stands the rows on the world's ground and sorts them into its cells. Models has a reference
// for each of the table's. The result takes over the rows, and changes them.
func (t *Table) Arrange(ctx context.Context, world *assets.World, models []assets.ModelRef) (*Cells, error) {
	if err := t.project(&world.Geo); err != nil {
		return nil, err
	}
	if err := ground(ctx, world, t.Rows); err != nil {
		return nil, err
	}
	c := &Cells{models: models, extra: t.Extra, cells: map[caches.TileKey][]filed{}}
	var byZoom [caches.MaxZoom + 1][]filed
	for i := range t.Rows {
		row := &t.Rows[i]
		if math.IsNaN(row.Position[1]) {
			c.Groundless = append(c.Groundless, int(row.Line))
			continue
		}
		key := world.CellFor(c.bounds(row))
		byZoom[key.Zoom()] = append(byZoom[key.Zoom()], filed{key, row})
	}
	for zoom := range byZoom {
		slices.SortFunc(byZoom[zoom], byKey)
		for cell := range sorted.Runs(byZoom[zoom], sameKey) {
			kept, overflow := c.divide(cell)
			if len(overflow) > 0 && zoom == caches.MaxZoom {
				return nil, fmt.Errorf("row %d: too many placements stand at the same point", overflow[0].row.Line)
			}
			for _, each := range overflow {
				centre := c.bounds(each.row).Centre()
				byZoom[zoom+1] = append(byZoom[zoom+1], filed{world.TileAt(zoom+1, centre[0], centre[2]), each.row})
			}
			kept = slices.Clone(kept)
			slices.SortFunc(kept, func(a, b filed) int { return cmp.Compare(a.row.ID, b.row.ID) })
			c.cells[kept[0].key] = kept
		}
		byZoom[zoom] = nil
	}
	return c, nil
}

// divide keeps the largest placements of a cell. The rest go deeper, and so stream from less far.
func (c *Cells) divide(cell []filed) (kept, overflow []filed) {
	if len(cell) <= MaxCellPlacements {
		return cell, nil
	}
	type sized struct {
		radius float64
		id     uint64
		row    *Row
	}
	sizes := make([]sized, len(cell))
	for i, each := range cell {
		sizes[i] = sized{each.row.Scale * c.models[each.row.Model].Bounds.Radius(), each.row.ID, each.row}
	}
	slices.SortFunc(sizes, func(a, b sized) int { return cmp.Or(cmp.Compare(b.radius, a.radius), cmp.Compare(a.id, b.id)) })
	for i := range cell {
		cell[i].row = sizes[i].row
	}
	return cell[:MaxCellPlacements], cell[MaxCellPlacements:]
}

func (c *Cells) bounds(row *Row) assets.Box {
	return row.Bound(c.models[row.Model].Bounds)
}

// Cell returns the placements of one cell, in order of id.
func (c *Cells) Cell(_ context.Context, key caches.TileKey) (*assets.Cell, error) {
	rows, ok := c.cells[key]
	if !ok {
		return nil, assets.ErrAbsent
	}
	cell := &assets.Cell{Placements: make([]assets.Placement, len(rows)), Properties: c.properties(rows)}
	local := map[int]int{}
	for i, each := range rows {
		index, listed := local[each.row.Model]
		if !listed {
			index = len(cell.Models)
			local[each.row.Model] = index
			cell.Models = append(cell.Models, c.models[each.row.Model])
		}
		cell.Placements[i] = each.row.Placement
		cell.Placements[i].Model = index
	}
	return cell, nil
}

// Keys lists the cells that have placements, in order.
func (c *Cells) Keys(context.Context) ([]caches.TileKey, error) {
	return c.keys(), nil
}

func (c *Cells) keys() []caches.TileKey {
	return slices.Sorted(maps.Keys(c.cells))
}

// Boxes yields the world box of every placement, cell by cell.
func (c *Cells) Boxes() iter.Seq[assets.Box] {
	return func(yield func(assets.Box) bool) {
		for _, key := range c.keys() {
			for _, each := range c.cells[key] {
				if !yield(c.bounds(each.row)) {
					return
				}
			}
		}
	}
}

// Describe fills in what a world's description says of its placements.
func (c *Cells) Describe(info *assets.Info) {
	info.CellZooms, info.PlacementCount, info.PlacementTop = 0, 0, 0
	used := map[int]bool{}
	for key, rows := range c.cells {
		info.CellZooms |= 1 << key.Zoom()
		for _, each := range rows {
			if top := c.bounds(each.row).Max[1]; top > info.PlacementTop || info.PlacementCount == 0 {
				info.PlacementTop = top
			}
			info.PlacementCount++
			used[each.row.Model] = true
		}
	}
	info.ModelCount = len(used)
}
