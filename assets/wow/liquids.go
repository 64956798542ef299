package wow

import (
	"context"
	"fmt"
	"image"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/adt"
	"github.com/overland-engine/overland/caches"
)

// FirstLiquidID is the least ID of the placements that stand for liquids: one for each tile that has
// any, with 64 × row + column added. Every WMO's is lower.
const FirstLiquidID = 1 << 63

const liquidExtension = ".liquid"

// addLiquids adds the liquids of the tiles under a cell.
func (l *land) addLiquids(ctx context.Context, cell *assets.Cell, key caches.TileKey) error {
	w := windowOf(key)
	for at := range l.around(w) {
		if !w.owns(at) {
			continue
		}
		s, err := l.getSummary(ctx, at)
		if err != nil {
			return err
		}
		if len(s.Liquids) == 0 {
			continue
		}
		model := liquidModel(s.Liquids)
		cell.Placements = append(cell.Placements, assets.Placement{
			ID: FirstLiquidID + uint64(at.Y*adt.MapTiles+at.X), Model: len(cell.Models),
			Position: mgl64.Vec3{edge(at.X), 0, edge(at.Y)},
		})
		cell.Models = append(cell.Models, model.Ref(l.tileName(at, liquidExtension)))
	}
	return nil
}

// edge returns where a column or row of tiles starts. It divides last, so whole numbers stay whole.
func edge(tiles int) float64 { return float64(tiles) * (3 * adt.TileSize) / 3 }

// liquidTile returns the tile whose liquids a model's path names.
func (l *land) liquidTile(path string) (at image.Point, ok bool) {
	numbers, ok := strings.CutPrefix(assets.NormalisePath(path), assets.NormalisePath(l.stem))
	_, err := fmt.Sscanf(numbers, "_%d_%d"+liquidExtension, &at.X, &at.Y)
	return at, ok && err == nil && l.sketches[at] != nil
}

func liquidModel(patches []liquidPatch) *assets.Model {
	const cellSize = adt.TileSize / adt.TileCells
	part := assets.Part{Material: assets.Material{TwoSided: true, Role: assets.Decoration}}
	for _, p := range patches {
		first, colour := uint32(len(part.Vertices)), liquidColours[p.Kind]
		for i, corner := range [4][2]uint8{{p.West, p.North}, {p.East, p.North}, {p.West, p.South}, {p.East, p.South}} {
			part.Vertices = append(part.Vertices, assets.Vertex{
				Position: [3]float32{float32(float64(corner[0]) * cellSize), p.Corners[i], float32(float64(corner[1]) * cellSize)},
				Normal:   [3]float32{0, 1, 0}, Color: [4]uint8{colour.R, colour.G, colour.B, colour.A},
			})
		}
		part.Indices = append(part.Indices, first, first+2, first+3, first, first+3, first+1)
	}
	return &assets.Model{Levels: []assets.Level{{Parts: []assets.Part{part}}}}
}
