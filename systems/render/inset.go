package render

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/ecs"
)

// Inset holds the depth images of a second picture, such as a map, so that drawing pictures of two
// sizes in turn does not make new ones each time. The zero value is ready to use.
type Inset struct {
	depth depthImages
}

// DrawInset is [Renderer.Draw] for a second picture. It leaves [Renderer.Stats] as they were.
func (r *Renderer) DrawInset(dst *ebiten.Image, viewer ecs.Entity, inset *Inset) {
	stats, depth := r.stats, r.depth
	r.depth = inset.depth
	r.Draw(dst, viewer)
	inset.depth, r.depth, r.stats = r.depth, depth, stats
}

// Free releases the inset's images. It may be used again.
func (i *Inset) Free() { i.depth.free() }
