package overlay

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/systems"
)

// atlas keeps a small copy of every layer, and draws again only those that change.
type atlas struct {
	thumbnails *ebiten.Image
	keys       []caches.TileKey
	// stale is a layer to draw again anyway, since a reload leaves its key as it was.
	stale int
}

// drawAtlas frames the layers that are pinned, and dims those that may be evicted.
func (o *Overlay) drawAtlas(p *page, stats *systems.Stats) {
	across := max(int(math.Ceil(math.Sqrt(float64(stats.Layers)))), 8)
	side := max(math.Floor(innerWidth/float64(across)), 1)
	across = int(innerWidth / side)
	size := hud.Point{float64(across), float64((stats.Layers + across - 1) / across)}.Mul(side)
	title := p.panel("Atlas", size[1]+2+rowHeight)
	p.Write("").Int(stats.PinnedLayers).Add(" of ").Int(stats.Layers).Add(" pinned").Draw(title, value())
	if stats.Layers == 0 {
		return
	}
	corner := p.take(size[1] + 2)
	o.refreshThumbnails(stats.Layers, across, int(side*p.Unit))
	p.Picture(o.atlas.thumbnails, []hud.Point{corner, corner.Add(hud.Point{size[0], 0}), corner.Add(size), corner.Add(hud.Point{0, size[1]})},
		func(at hud.Point) hud.Point { return at.Sub(corner).Mul(p.Unit) })
	for layer := range stats.Layers {
		at, cell := corner.Add(hud.Point{float64(layer % across), float64(layer / across)}.Mul(side)), hud.Point{side - 1, side - 1}
		switch key, pinned := o.game.Engine.Layer(layer); {
		case key == 0:
			p.Rect(at, cell, 0x283040ff)
		case !pinned:
			p.Rect(at, cell, hud.Ink.Faded(0.5))
		case key.Zoom() <= stats.FloorZoom:
			p.Frame(at, cell, hud.Blue)
		default:
			p.Frame(at, cell, hud.Amber)
		}
	}
	at := p.take(rowHeight)
	at[0] += p.Write("floor  ").Draw(at, hud.Style{Colour: hud.Blue})
	at[0] += p.Write("in use  ").Draw(at, hud.Style{Colour: hud.Amber})
	p.Write("dim: evictable").Draw(at, hud.Style{Colour: hud.Muted})
}

// refreshThumbnails lays the layers out in rows of squares, whose side is in pixels.
func (o *Overlay) refreshThumbnails(layers, across, side int) {
	a := &o.atlas
	if size := image.Rect(0, 0, across*side, (layers+across-1)/across*side); len(a.keys) != layers || a.thumbnails.Bounds() != size {
		a.free()
		a.thumbnails, a.keys = ebiten.NewImageWithOptions(size, &ebiten.NewImageOptions{Unmanaged: true}), make([]caches.TileKey, layers)
	}
	a.stale = (a.stale + 1) % layers
	for layer, drawn := range a.keys {
		if key, _ := o.game.Engine.Layer(layer); key != 0 && (key != drawn || layer == a.stale) {
			at := image.Pt(layer%across, layer/across).Mul(side)
			o.game.Renderer.DrawLayer(a.thumbnails, layer, image.Rect(0, 0, side-1, side-1).Add(at))
			a.keys[layer] = key
		}
	}
}

func (a *atlas) free() {
	if a.thumbnails != nil {
		a.thumbnails.Deallocate()
	}
	*a = atlas{}
}
