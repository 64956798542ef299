package main

import (
	"context"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/game/topdown"
	"github.com/overland-engine/overland/systems"
)

const cellTiles = 16

// walls says which tiles of one cell cannot be walked on.
type walls [cellTiles][cellTiles]bool

func streamWalls(engine *systems.Engine) systems.Cells[*walls] {
	info := *engine.Info()
	return systems.AddKind(engine, systems.CellKind[*walls]{
		Name: "walls", Side: cellTiles * tileSide, Reach: 1200,
		Bytes: func(*walls) int64 { return cellTiles * cellTiles },
		Load: func(ctx context.Context, key caches.TileKey) (*walls, error) {
			return assets.Compute(ctx, func() (*walls, error) {
				cell, rect := new(walls), info.TileRect(key)
				for row := range cell {
					for column := range cell[row] {
						cell[row][column] = !walkable(tileOf(rect.MinX)+column, tileOf(rect.MinZ)+row)
					}
				}
				return cell, nil
			})
		},
	})
}

func walkable(column, row int) bool {
	kind := groundAt(column, row)
	return kind == sand || kind == grass
}

// step moves along each axis in turn, to slide along walls. A cell that has not come is a wall too.
func (m *meadow) step(from, by topdown.Point) topdown.Point {
	for axis := range by {
		to := from
		to[axis] += by[axis]
		_, state, cell := m.walls.At(to[0], to[1])
		if state == components.Resident && !cell[tileOf(to[1])&(cellTiles-1)][tileOf(to[0])&(cellTiles-1)] {
			from = to
		}
	}
	return from
}
