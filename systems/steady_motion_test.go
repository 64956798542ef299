package systems_test

import (
	"math"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/systems"
)

// The selection and the draw list of a viewer in steady motion are reused for several ticks.
func TestAReusedSelectionKeepsDetailAndDrawOrder(t *testing.T) {
	for _, viewer := range []components.Viewer{{Width: 960, Height: 540}, {Lens: components.TopDown, Width: 320, Height: 180, MetresPerPixel: 4}} {
		r := newFixture(t, village(), systems.Options{})
		*component[components.Viewer](r, r.viewer) = viewer
		const lapTickCount = 300
		for tick := range 3 * lapTickCount {
			sin, cos := math.Sincos(2 * math.Pi * float64(tick) / lapTickCount)
			r.moveTo(8192+200*cos, 8192-200*sin) // across the centre lines of every level
			r.getTransform().Yaw = 360 * float64(tick) / lapTickCount
			r.tick()
			if tick >= 2*lapTickCount { // everything is resident by now
				r.expectViewAtTargetLOD()
				r.expectFarToNearOrder()
			}
		}
	}
}

// expectViewAtTargetLOD fails if a texel of a visible patch spans 15% more pixels than is allowed.
func (r *fixture) expectViewAtTargetLOD() {
	r.t.Helper()
	view, info := r.View(r.viewer), r.Info()
	maxTexelPixels := 2.0
	if view.Camera.Lens == components.TopDown {
		maxTexelPixels = 1
	}
	for index := range 3 * 41 { // on the left edge, in the middle and on the right edge
		ray := view.Camera.Ray(float64(index%3*view.Camera.Width)/2, float64(index/3*view.Camera.Height)/40)
		hit, found := r.CastTerrain(ray, view.Camera.Far)
		if !found {
			continue
		}
		patch := r.patchAt(hit.Point[0], hit.Point[2])
		low, high, _ := patch.Chunk.Range(patch.Key)
		box := info.TileRect(patch.Key).Between(low, high)
		texelPixels := info.TileSize(patch.Key.Zoom()) / assets.TileCells * view.Camera.PixelsPerMetre(box.Distance(view.Camera.Eye))
		if patch.Key.Zoom() < info.TerrainZoom+terrain.ExactDepth && texelPixels > 1.15*maxTexelPixels {
			r.t.Fatalf("tick %d: a texel of patch %v spans %.2f pixels", r.schedule.Ticks(), patch.Key, texelPixels)
		}
	}
}

// expectFarToNearOrder fails if a patch precedes one that is in a farther quadrant of their common ancestor.
func (r *fixture) expectFarToNearOrder() {
	r.t.Helper()
	view := r.View(r.viewer)
	for index := 1; index < len(view.Patches); index++ {
		previous, current := view.Patches[index-1].Key, view.Patches[index].Key
		zoom := 1
		for previous.Ancestor(zoom) == current.Ancestor(zoom) {
			zoom++
		}
		parent := current.Ancestor(zoom - 1)
		for _, quadrant := range terrain.NearToFar(r.Info().TileRect(parent), view.Camera.Eye) {
			if child := parent.Children()[quadrant]; child == current.Ancestor(zoom) {
				break
			} else if child == previous.Ancestor(zoom) {
				r.t.Fatalf("tick %d: patch %v is drawn before %v, which is farther", r.schedule.Ticks(), previous, current)
			}
		}
	}
}
