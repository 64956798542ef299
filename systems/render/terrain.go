package render

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/systems"
)

// terrainPass holds the ground's triangles in drawing order. They write only depth and the name of
// a tile, and each pixel is then shaded once: a GPU shades whole blocks of pixels for each triangle,
// and most of these are smaller than a block.
type terrainPass struct {
	batch
	// top is the first row of the picture that may have ground, and nearTop of that which needs grain.
	top, nearTop float32
	screen       []onScreen
	mesher       terrain.Mesher
	basis        basis
	skirts       skirts
}

func (r *Renderer) projectTerrain(view *systems.View) {
	t, info, camera := &r.terrain, r.engine.Info(), &view.Camera
	r.table.reset(len(r.device.layers))
	grainReach := r.aimGround(camera)
	if r.projector.perspective {
		t.skirts.fit(view.Patches)
	}
	for i := range view.Patches {
		patch := &view.Patches[i]
		var drops [4]float32
		if r.projector.perspective { // from above, a skirt is edge on
			drops = t.skirts.drops[i]
		}
		low, high, hasGround := patch.Chunk.Range(patch.Key)
		box := info.TileRect(patch.Key).Between(low, high)
		if drop := max(drops[0], drops[1], drops[2], drops[3]); drop > 0 {
			box.Min[1] -= float64(drop) + skirtErrors*view.ErrorPixels*(box.Distance(camera.Eye)+2*box.Radius())/camera.Focal
		}
		if !hasGround || !camera.Sees(&box) {
			continue
		}
		top := r.projectPatch(view, patch, &box, drops)
		if t.top = min(t.top, top); box.Distance(camera.Eye) < grainReach {
			t.nearTop = min(t.nearTop, top)
		}
		r.stats.Patches++
	}
	if height, drawn := r.overWater(camera); drawn && height < grainReach { // ripples are grain too
		t.nearTop = min(t.nearTop, r.projector.horizonTop())
	}
	r.stats.TerrainTriangles = len(t.indices) / 3
}

func (t *terrainPass) reset() {
	t.batch.reset()
	t.top, t.nearTop = math.MaxFloat32, math.MaxFloat32
}

// overWater returns the eye's height over the water, if water is drawn.
func (r *Renderer) overWater(camera *systems.Camera) (height float64, drawn bool) {
	info := r.engine.Info()
	height = camera.Eye[1] - info.WaterLevel
	return height, info.HasWater && height > 0 && !r.options.Plain
}

// oneTap reports whether ground needs no filtering along the view. From above, none is edge on.
func (r *Renderer) oneTap() bool { return r.Hurried || !r.projector.perspective }

func (r *Renderer) skyProgram() program {
	_, overWater := r.overWater(r.projector.camera)
	return groundProgram.with(wet, overWater)
}

// drawSky draws what is beyond all ground, down to a row.
func (r *Renderer) drawSky(dst *ebiten.Image, bottom int) {
	r.painter.prepare(dst, r.skyProgram(), [4]*ebiten.Image{})
	r.drawBand(dst, dst.Bounds().Min.Y, bottom, r.skyProgram(), [4]*ebiten.Image{})
}

// drawTerrain fills the picture in three bands, so that each runs no more of the shader than it needs.
func (r *Renderer) drawTerrain(dst *ebiten.Image) {
	t, ground := &r.terrain, r.cleared(groundDepth, dst.Bounds())
	r.painter.paint(r.table.image, &r.table.batch, bytesProgram, [4]*ebiten.Image{})
	r.painter.paint(ground, &t.batch, groundDepthProgram, [4]*ebiten.Image{})

	bounds := dst.Bounds()
	row := func(y float32) int {
		return int(math.Floor(float64(max(float32(bounds.Min.Y), min(y, float32(bounds.Max.Y))))))
	}
	nearTop := row(t.nearTop)
	top := min(row(t.top), nearTop)
	r.drawSky(dst, top)

	far := r.skyProgram().with(hurried, r.oneTap()).with(tinting, r.Tint != NoTint) | textured
	for i := range max(len(r.table.pages), 1) {
		images := [4]*ebiten.Image{r.painter.grain, r.painter.grain, r.table.image, ground}
		if i < len(r.table.pages) {
			images[0], r.painter.place[3] = r.device.pages[r.table.pages[i]], float32(r.table.pages[i])
		}
		r.painter.prepare(dst, far, images)
		r.painter.prepare(dst, far.with(grainy, r.painter.land[2] > 0), images)
		r.drawBand(dst, top, nearTop, far, images)
		r.drawBand(dst, nearTop, bounds.Max.Y, far|grainy, images)
	}
}
