package render

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

// depthImages stand in for a depth buffer; shaders/depth.kage says how.
type depthImages [3]*ebiten.Image

// The depth of the nearest model is in two images, and that of the ground in one.
const coarseDepth, fineDepth, groundDepth = 0, 1, 2

// cleared returns one of the images, with the same bounds as the picture and nothing in it.
func (r *Renderer) cleared(which int, bounds image.Rectangle) *ebiten.Image {
	d := &r.depth
	for _, old := range d {
		if old != nil && old.Bounds() != bounds {
			d.free()
			break
		}
	}
	if d[which] == nil {
		d[which] = ebiten.NewImageWithOptions(bounds, &ebiten.NewImageOptions{Unmanaged: true})
	}
	// With software GL, this takes a third of the time that Fill does.
	r.quad.reset()
	for _, corner := range quadCorners {
		x, y := float32(bounds.Min.X+corner.X*bounds.Dx()), float32(bounds.Min.Y+corner.Y*bounds.Dy())
		r.quad.vertices = append(r.quad.vertices, ebiten.Vertex{DstX: x, DstY: y, ColorR: 255, ColorG: 255, ColorB: 255, ColorA: 255})
	}
	r.quad.indices = append(r.quad.indices, quadIndices[:]...)
	r.painter.paint(d[which], &r.quad, bytesProgram, [4]*ebiten.Image{})
	return d[which]
}

func (d *depthImages) bytes() (total int64) {
	for _, image := range d {
		if image != nil {
			total += 4 * int64(image.Bounds().Dx()) * int64(image.Bounds().Dy())
		}
	}
	return total
}

func (d *depthImages) free() {
	for i, image := range d {
		if image != nil {
			image.Deallocate()
			d[i] = nil
		}
	}
}

// drawModels finds the nearest model at each pixel, coarsely and then finely, and shades it if the
// ground is no nearer.
func (r *Renderer) drawModels(dst *ebiten.Image) {
	if r.engine.Info().CellZooms != 0 {
		r.prepareModels(dst)
	}
	if r.stats.ModelTriangles == 0 {
		return
	}
	d := &r.depth
	height, above := r.overWater(r.projector.camera)
	if r.engine.Flat() {
		r.cleared(groundDepth, dst.Bounds())
		height = r.projector.camera.Eye[1]
		above = height > 0
	}
	if !above {
		height = math.MaxFloat32
	}
	r.painter.sinkBelow(&r.projector, height)
	r.drawDepth(r.cleared(coarseDepth, dst.Bounds()), nil, coarseProgram)
	r.drawDepth(r.cleared(fineDepth, dst.Bounds()), d[coarseDepth], fineProgram)
	for _, b := range r.models.batches {
		r.painter.paint(dst, &b.batch, modelProgram.with(textured, b.texture != nil), [4]*ebiten.Image{r.painter.use(&b.look), d[coarseDepth], d[fineDepth], d[groundDepth]})
	}
}

func (r *Renderer) prepareModels(dst *ebiten.Image) {
	some := r.painter.grain
	for _, kind := range [...]program{coarseProgram, fineProgram, modelProgram} {
		r.painter.prepare(dst, kind, [4]*ebiten.Image{some, some, some, some})
		r.painter.prepare(dst, kind|textured, [4]*ebiten.Image{some, some, some, some})
	}
}

// drawDepth draws what is opaque first and with no uniform of its own, so that Ebitengine merges
// it into one call.
func (r *Renderer) drawDepth(dst, coarse *ebiten.Image, opaque program) {
	for _, b := range r.models.batches {
		if b.alphaCutoff == 0 {
			r.painter.paint(dst, &b.batch, opaque, [4]*ebiten.Image{1: coarse})
		}
	}
	for _, b := range r.models.batches {
		if b.alphaCutoff > 0 {
			r.painter.paint(dst, &b.batch, opaque|textured, [4]*ebiten.Image{r.painter.use(&b.look), coarse})
		}
	}
}
