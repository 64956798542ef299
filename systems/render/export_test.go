package render

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/ecs"
)

// Project does all of a frame's work but the draw calls, in which Ebitengine itself allocates.
func (r *Renderer) Project(dst *ebiten.Image, viewer ecs.Entity) {
	r.project(r.engine.View(viewer), dst.Bounds())
}
