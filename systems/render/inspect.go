package render

import (
	"image"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

// Tint colours terrain to show how it streams.
type Tint uint8

// The tints.
const (
	NoTint Tint = iota
	// TintByLevel gives each level of the quadtree a hue.
	TintByLevel
	// TintByResidency is green where ground is sharp, yellow where it waits for a tile or for deeper
	// patches, and red where it is a stand-in.
	TintByResidency
)

// tintOf returns a patch's hue, where 1 is red, 4/3 green and 5/3 blue, or 0 for none.
func (r *Renderer) tintOf(patch *systems.Patch) float32 {
	switch {
	case r.Tint == TintByLevel:
		return 1 + float32(math.Mod(0.382*float64(patch.Key.Zoom()), 1))
	case r.Tint != TintByResidency:
		return 0
	case r.engine.IsSharp(patch):
		return 1 + 1.0/3
	case patch.Chunk.Source == terrain.SourceStandIn:
		return 1
	}
	return 1 + 1.0/6
}

// DrawFrom is [Renderer.Draw] from another place: it shows what the viewer streamed, and no more.
func (r *Renderer) DrawFrom(dst *ebiten.Image, viewer ecs.Entity, eye components.Transform) {
	view := r.engine.View(viewer)
	if view == nil || !eye.Valid() {
		r.draw(dst, nil)
		return
	}
	aside, info := &r.aside, r.engine.Info()
	aside.Camera, aside.ErrorPixels, aside.Patches = view.Camera.MovedTo(eye), view.ErrorPixels, append(aside.Patches[:0], view.Patches...)
	slices.SortFunc(aside.Patches, func(a, b systems.Patch) int {
		// Two patches are ordered as the quarters of their smallest common tile that hold them.
		zoom := min(a.Key.Zoom(), b.Key.Zoom())
		for zoom > 0 && a.Key.Ancestor(zoom-1) != b.Key.Ancestor(zoom-1) {
			zoom--
		}
		parent := a.Key.Ancestor(zoom - 1)
		children, order := parent.Children(), terrain.NearToFar(info.TileRect(parent), eye.Position)
		rank := func(p systems.Patch) int {
			return slices.Index(order[:], slices.Index(children[:], p.Key.Ancestor(zoom)))
		}
		return rank(b) - rank(a)
	})
	r.draw(dst, aside)
}

// DrawLayer draws the colours of one layer of the atlas over an area of dst.
func (r *Renderer) DrawLayer(dst *ebiten.Image, layer int, area image.Rectangle) {
	if layer < 0 || layer >= len(r.device.layers) {
		return
	}
	l, quad := r.device.layers[layer], &r.quad
	quad.reset()
	from := l.slot.Bounds()
	for _, corner := range quadCorners {
		quad.vertices = append(quad.vertices, ebiten.Vertex{
			DstX: float32(area.Min.X + corner.X*area.Dx()), DstY: float32(area.Min.Y + corner.Y*area.Dy()),
			SrcX: float32(from.Min.X + corner.X*from.Dx()), SrcY: float32(from.Min.Y + corner.Y*from.Dy()),
		})
	}
	quad.indices = append(quad.indices, quadIndices[:]...)
	r.painter.paint(dst, quad, layerProgram, [4]*ebiten.Image{r.device.pages[l.page]})
}
