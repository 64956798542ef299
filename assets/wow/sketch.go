package wow

import (
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/adt"
	"github.com/overland-engine/overland/assets/wow/internal/client"
)

// sketchCells gives a sketch three chunks along each side: the first, the middle and the last.
const sketchCells = 2

// sketch is the little that is read of every tile when a map is opened.
type sketch struct {
	heights assets.Grid
	// distant says that the heights are the WDL's.
	distant bool
	colours *image.RGBA
	// seen spans the heights that were read, which are not all.
	seen span
	// fingerprint changes with anything that the tile's summary depends on.
	fingerprint [sha256.Size]byte
}

// survey is a sketch, with what else is needed of its tile while the map is being opened.
type survey struct {
	*sketch
	placements    []adt.Placement
	textureFaults map[string]error
}

func sketched(chunk image.Point) bool {
	along := func(i int) bool { return i%(adt.TileChunks/sketchCells) == 0 || i == adt.TileChunks-1 }
	return along(chunk.X) && along(chunk.Y)
}

// survey takes the tile's heights in the WDL, or the zero grid.
func (l *land) survey(ctx context.Context, at image.Point, distant assets.Grid) (*survey, error) {
	sum := sha256.New()
	tile, err := client.Peek(l.files, l.tileName(at, ".adt"), func(file *client.File) (*adt.Tile, error) {
		fmt.Fprintln(sum, summaryRevision, strings.ToLower(l.stem), file.Stamp, l.table.BigAlpha)
		return adt.ReadTile(file.SectionReader, l.table, sketched)
	})
	if err != nil {
		return nil, err
	}
	s := &survey{sketch: new(sketch), placements: tile.Placements, textureFaults: map[string]error{}}
	for _, path := range tile.Textures {
		mean, err := l.getSwatch(ctx, swatchKey{path, 1})
		if err != nil {
			return nil, err
		}
		if fmt.Fprintln(sum, mean.pixels[0]); mean.fault != nil && path != "" {
			s.textureFaults[path] = mean.fault
		}
	}
	sum.Sum(s.fingerprint[:0])

	fine := fineGrid(tile, false)
	s.heights, s.seen = resample(fine, sketchCells), emptySpan().including(fine.Samples...).including(distant.Samples...)
	if s.distant = distant.Cells > 0; s.distant {
		s.heights = distant
	}
	s.colours, err = l.paintFromAfar(ctx, tile, sketchCells+1, func(chunk image.Point) image.Rectangle {
		return square(chunk.Add(image.Pt(1, 1)).Mul(sketchCells).Div(adt.TileChunks), 1)
	})
	return s, err
}

// paintFromAfar paints the liquids too, for the distances at which their surfaces are not drawn.
func (l *land) paintFromAfar(ctx context.Context, tile *adt.Tile, side int, rectOf func(chunk image.Point) image.Rectangle) (*image.RGBA, error) {
	canvas := image.NewRGBA(square(image.Point{}, side))
	if err := l.paint(ctx, canvas, tile, rectOf); err != nil {
		return nil, err
	}
	for at, chunk := range tile.All() {
		paintLiquids(canvas, rectOf(at), chunk)
	}
	return canvas, nil
}
