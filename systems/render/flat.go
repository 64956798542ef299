package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/systems"
)

// flatPass holds a flat world's patches, in one batch for each page of the atlas. Each is two large
// triangles that hide no other, so they are shaded as they are drawn.
type flatPass struct {
	pages []batch
}

func (r *Renderer) projectFlat(view *systems.View) {
	f := &r.flat
	for len(f.pages) < len(r.device.pages) {
		f.pages = append(f.pages, batch{})
	}
	for i := range f.pages {
		f.pages[i].reset()
	}
	r.aimGround(&view.Camera)
	for i := range view.Patches {
		patch := &view.Patches[i]
		box := r.engine.Info().TileRect(patch.Key).Between(0, 0)
		if patch.Layer < 0 || patch.Layer >= len(r.device.layers) || view.Camera.Eye[1] <= 0 || !view.Camera.Sees(&box) {
			continue
		}
		l := r.device.layers[patch.Layer]
		out := &f.pages[l.page]
		first := len(out.indices)
		r.projector.fixed = [2]float32{float32(l.slot.Bounds().Min.X), float32(l.slot.Bounds().Min.Y)}
		r.projectFlatPatch(out, patch)
		r.stats.Patches++
		r.stats.TerrainTriangles += (len(out.indices) - first) / 3
	}
}

// projectFlatPatch cuts a patch down to what may be seen in float64, since one of the floor may be a
// billion pixels wide, and float32 would leave a gap beside it.
func (r *Renderer) projectFlatPatch(out *batch, patch *systems.Patch) {
	p, info := &r.projector, r.engine.Info()
	rect, reach := info.TileRect(patch.Key), math.Hypot(float64(p.halfWidth), float64(p.halfHeight))/p.focal
	if p.perspective {
		box := rect.Between(0, 0)
		rect, reach = rect.Padded(min(overlap*(box.Distance(p.camera.Eye)+rect.Width())/p.focal, rect.Width()/assets.TileCells/2)), 2*p.camera.Far
	} else {
		rect = rect.Padded(overlap / p.focal)
	}
	x, z := p.camera.Eye[0], p.camera.Eye[2]
	rect = rect.Intersect(info.Extent()).Intersect(assets.Rect{MinX: x, MinZ: z, MaxX: x, MaxZ: z}.Padded(reach))
	if rect.Width() <= 0 || rect.Depth() <= 0 {
		return
	}
	basis := p.basisOf(mgl64.Vec3{rect.MinX, 0, rect.MinZ}, mgl64.Diag3(mgl64.Vec3{rect.Width(), 1, rect.Depth()}))
	tile := info.TileRect(patch.Tile)
	// Pixel centres are at whole numbers, with the gutter at 0.
	pixel := func(metres float64) float32 { return float32(metres/tile.Width()*assets.TileCells + 0.5) }
	u, v := [2]float32{pixel(rect.MinX - tile.MinX), pixel(rect.MaxX - tile.MinX)}, [2]float32{pixel(rect.MinZ - tile.MinZ), pixel(rect.MaxZ - tile.MinZ)}

	corners, tint := p.begin(out, len(quadCorners)), r.tintOf(patch)
	for i, at := range quadCorners {
		corners[i] = corner{u: u[at.X], v: v[at.Y], b: tint}
		basis.place(&corners[i], float32(at.X), 0, float32(at.Y))
	}
	p.twoSided = true
	p.project()
	p.triangle(0, 1, 2)
	p.triangle(0, 2, 3)
}

func (r *Renderer) drawFlat(dst *ebiten.Image) {
	if r.projector.perspective {
		r.drawSky(dst, dst.Bounds().Max.Y)
	} else {
		dst.Fill(r.options.Backdrop)
	}
	for i, page := range r.device.pages {
		r.painter.paint(dst, &r.flat.pages[i], r.flatProgram(), [4]*ebiten.Image{page})
	}
}

// flatProgram chooses the cheapest shader that draws a flat world rightly.
func (r *Renderer) flatProgram() program {
	p, info := &r.projector, r.engine.Info()
	magnified := p.perspective || info.TileSize(r.engine.TileZoom())*p.focal >= 0.999*assets.TileCells
	return flatProgram.with(unfiltered, info.PixelArt && magnified).with(hurried, r.oneTap()).with(tinting, r.Tint != NoTint)
}
