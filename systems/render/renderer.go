package render

import (
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

// Options change how a renderer draws. The zero value has the right defaults.
type Options struct {
	// Plain draws pure magenta for sky and empty space, with no haze, light or water, so that a
	// program can find a hole or a wrong colour.
	Plain bool
	// Backdrop shows around a top-down view's ground, and through a flat world's transparent pixels.
	// It may be transparent itself. Nil means a dark grey.
	Backdrop color.Color
}

// Stats describes the last picture that was drawn.
type Stats struct {
	DrawCalls                        int
	TerrainTriangles, ModelTriangles int
	Patches, Placements              int
	// TargetBytes is the memory of the depth images, which follows the picture's size and is not
	// part of the engine's budget.
	TargetBytes int64
}

// Renderer draws what an engine has streamed. Once its buffers have grown, it allocates nothing.
type Renderer struct {
	// Tint and Hurried may be changed between frames. Hurried filters distant ground less, which
	// is quicker with software GL and lets it shimmer.
	Tint    Tint
	Hurried bool

	engine  *systems.Engine
	device  *Device
	options Options
	painter painter

	projector projector
	quad      batch
	aside     systems.View
	meshes    ecs.Table[*Mesh]
	sprites   spritePass
	terrain   terrainPass
	table     tileTable
	flat      flatPass
	models    modelPass
	depth     depthImages
	stats     Stats
}

// New returns a renderer for an engine whose options have this device.
func New(world *ecs.World, engine *systems.Engine, device *Device, options Options) *Renderer {
	if options.Plain {
		options.Backdrop = color.RGBA{255, 0, 255, 255}
	} else if options.Backdrop == nil {
		options.Backdrop = color.RGBA{24, 28, 36, 255}
	}
	r := &Renderer{engine: engine, device: device, options: options, models: newModelPass(world)}
	r.painter.init(options)
	r.table = newTileTable()
	return r
}

// Draw fills dst with what a viewer saw in the last tick, scaled to dst's height.
func (r *Renderer) Draw(dst *ebiten.Image, viewer ecs.Entity) { r.draw(dst, r.engine.View(viewer)) }

func (r *Renderer) draw(dst *ebiten.Image, view *systems.View) {
	r.stats, r.painter.calls = Stats{}, 0
	if view != nil && view.Camera.Lens == components.NoCamera || dst.Bounds().Empty() {
		return
	}
	if view == nil {
		dst.Fill(r.options.Backdrop)
		return
	}
	if r.project(view, dst.Bounds()); r.engine.Flat() {
		r.drawFlat(dst)
	} else {
		r.drawTerrain(dst)
	}
	r.drawModels(dst)
	r.stats.DrawCalls, r.stats.TargetBytes = r.painter.calls, r.depth.bytes()
}

// project fills the batches.
func (r *Renderer) project(view *systems.View, bounds image.Rectangle) {
	r.projector.aim(&view.Camera, bounds)
	r.painter.aim(&r.projector)
	r.projectPlacements(&view.Camera)
	r.projectFigures(&view.Camera)
	r.projectSprites(&view.Camera)
	if r.terrain.reset(); r.engine.Flat() {
		r.projectFlat(view)
	} else {
		r.projectTerrain(view)
	}
}

// Stats describes the last picture.
func (r *Renderer) Stats() Stats { return r.stats }

// Close frees the renderer's shaders and images. The device is emptied by closing the engine.
func (r *Renderer) Close() {
	r.painter.free()
	r.depth.free()
	r.table.image.Deallocate()
}
