package sample

import (
	"context"
	"slices"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/settle"
	"github.com/overland-engine/overland/caches"
)

func (s *source) Cell(ctx context.Context, key caches.TileKey) (*assets.Cell, error) {
	if key == 0 || s.info.CellZooms>>key.Zoom()&1 == 0 {
		return nil, assets.ErrAbsent
	}
	return generate(ctx, s, func(scratch *land.Scratch) *assets.Cell {
		cell, rect := new(assets.Cell), s.info.TileRect(key)
		for plan := range s.country.Plans(rect) {
			scratch.Yield()
			for _, piece := range plan.Pieces {
				if s.info.CellFor(piece.Bound(piece.Model.Ref().Bounds)) == key {
					list(cell, piece)
				}
			}
		}
		if key.Zoom() == settle.GroveZoom {
			s.country.Groves(scratch, rect, func(grove settle.Piece) { list(cell, grove) })
		}
		if len(cell.Placements) == 0 {
			return nil
		}
		return cell
	})
}

func list(cell *assets.Cell, piece settle.Piece) {
	wanted := piece.Model.Ref()
	model := slices.IndexFunc(cell.Models, func(ref assets.ModelRef) bool { return ref.Path == wanted.Path })
	if model < 0 {
		model, cell.Models = len(cell.Models), append(cell.Models, wanted)
	}
	cell.Placements = append(cell.Placements, assets.Placement{ID: piece.ID, Model: model, Transform: piece.Transform})
}
