package wow

import (
	"context"
	"image"

	"golang.org/x/image/draw"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// A pack's imagery stops at the deepest level up to packZoom that keeps it within packTiles, but
// never short of a tile for each ADT.
const (
	packZoom  = 9
	packTiles = 2048
)

// imagery is the image source of a map.
type imagery struct {
	*land
	assets.Keeper
}

// Image implements [assets.ImageSource].
func (m imagery) Image(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	if key.Zoom() < 0 || key.Zoom() > imageryZoom || !m.has(key) {
		return nil, assets.ErrAbsent
	}
	w, tile := windowOf(key), new(assets.ImageTile)
	canvas := &image.RGBA{Pix: tile.Pixels[:], Stride: 4 * assets.ImageSide, Rect: w.padded()}
	if err := m.visit(ctx, w, func(at image.Point) error { return m.draw(ctx, canvas, w, at) }); err != nil {
		return nil, err
	}
	return tile, compute(ctx, func() { bleed(canvas) })
}

// Depth says, for a bake, that the source's zooms are the world's.
func (imagery) Depth(zoom int) int { return zoom }

// KeysTo lists the tiles down to a zoom, for a bake. If they are more than limit it returns none, and
// the deepest zoom to which they are not.
func (m imagery) KeysTo(_ context.Context, zoom, limit int) (keys []caches.TileKey, fits int, err error) {
	if fits = m.deepestWithin(limit); fits < min(zoom, imageryZoom) {
		return nil, fits, nil
	}
	return descend(min(zoom, imageryZoom), m.has), fits, nil
}

// UsualZoom returns the deepest level that is worth its space in a pack.
func (m imagery) UsualZoom() int { return min(m.deepestWithin(packTiles), packZoom) }

// deepestWithin returns the deepest level down to which there are at most limit tiles, or [tileZoom].
func (m imagery) deepestWithin(limit int) int {
	zoom, total := tileZoom, len(descend(tileZoom, m.has))
	for next := 4 * len(m.sketches); zoom < imageryZoom && total+next <= limit; next *= 4 {
		zoom, total = zoom+1, total+next
	}
	return zoom
}

func (m imagery) draw(ctx context.Context, canvas *image.RGBA, w window, at image.Point) error {
	if w.zoom > summaryZoom {
		tile, err := m.chunksOf(ctx, w, at)
		if err != nil {
			return err
		}
		return m.paint(ctx, canvas, tile, func(chunk image.Point) image.Rectangle { return w.chunkRect(at, chunk) })
	}
	colours := m.sketches[at].colours
	if w.zoom > sketchZoom {
		s, err := m.getSummary(ctx, at)
		if err != nil {
			return err
		}
		colours = s.Colours
	}
	draw.Draw(canvas, square(at, w.perTile), resize(colours, image.Pt(w.perTile, w.perTile)), image.Point{}, draw.Src)
	return nil
}

// bleed spreads the ground's colour one pixel over where there is none, so that filtering does not
// bring another colour in at its edge. The ground is made of whole squares, so rows and then columns do.
func bleed(canvas *image.RGBA) {
	if canvas.Opaque() {
		return
	}
	side := canvas.Rect.Dx()
	for _, step := range [2][2]int{{4, canvas.Stride}, {canvas.Stride, 4}} {
		for line := range side {
			for i := 1; i < side; i++ {
				at := line*step[1] + i*step[0]
				switch before, here := (*[4]uint8)(canvas.Pix[at-step[0]:]), (*[4]uint8)(canvas.Pix[at:]); {
				case before[3] < here[3]:
					*before = *here
				case before[3] > here[3]:
					*here = *before
					i++
				}
			}
		}
	}
}
