package systems_test

import (
	"testing"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

func TestAViewerWithNoCameraKeepsGroundAndPlacementsAndNoTiles(t *testing.T) {
	source := village()
	r := newFixture(t, source, systems.Options{})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Lens: components.NoCamera, Distance: 150}
	r.moveTo(8000, 8030)
	r.waitUntilSharp()
	if r.Ground(8140, 8030).Certainty != systems.Exact || r.Ground(2000, 2000).Certainty != systems.Coarse || r.getForm(198) != components.Baked {
		t.Errorf("near ground is %v, far ground %v, and a house %v", r.Ground(8140, 8030).Certainty, r.Ground(2000, 2000).Certainty, r.getForm(198))
	}
	if len(r.device.pages) != 0 {
		t.Error("an atlas was made for nobody")
	}
}

func TestViewersComeAndGoWhileRunning(t *testing.T) {
	source := village()
	r := newFixture(t, source, systems.Options{})
	r.waitUntilIdle()
	there := standing(source, 2000, 8030)
	there.Position[1], there.Pitch = there.Position[1]+20, -10
	scout := r.AddViewer(smallCamera, there)
	overhead := r.AddViewer(components.Viewer{Lens: components.TopDown, Width: 256, Height: 256, MetresPerPixel: 2}, there)
	r.waitUntil("all sharp", func() bool { return r.Progress(scout).Sharp && r.Progress(overhead).Sharp })
	r.waitUntilIdle()
	if err := r.checkDrawList(overhead); err != nil {
		t.Error(err)
	}

	// The scout has made the far end of the teleport ready.
	r.expectNoLoads(func() {
		*r.getTransform() = there
		r.schedule.World().RemoveEntity(scout)
		r.tick()
	})
	if !r.Progress(r.viewer).Sharp || r.View(scout) != nil || r.Progress(scout) != (systems.Progress{}) {
		t.Errorf("after the teleport: %+v", r.Progress(r.viewer))
	}
}

func TestViewersShareATightBudgetByPriority(t *testing.T) {
	source := village()
	detail := func(priorities [2]float32) (patches [2]int) {
		r := newFixture(t, source, systems.Options{Budget: 32 << 20})
		r.schedule.World().RemoveEntity(r.viewer)
		var viewers [2]ecs.Entity
		for i := range viewers {
			// The hills repeat, and the two places mirror each other in the quadtree.
			at := standing(source, 2500+8192*float64(i), 3000)
			at.Position[1] += 20
			viewers[i] = r.AddViewer(components.Viewer{Distance: 5000, Priority: priorities[i]}, at)
		}
		r.viewer = viewers[0]
		r.waitUntilIdle()
		for i, viewer := range viewers {
			if r.Progress(viewer).Sharp {
				t.Fatal("the budget is not tight")
			}
			for _, patch := range r.View(viewer).Patches {
				if patch.Tile == patch.Key && patch.Key.Zoom() > 3 {
					patches[i]++
				}
			}
		}
		return patches
	}
	equal, unequal := detail([2]float32{}), detail([2]float32{1, 4})
	if min(equal[0], equal[1]) < max(equal[0], equal[1])*2/3 || unequal[0] >= equal[0] || unequal[1] <= equal[1] {
		t.Errorf("equal viewers have %v detailed patches, and those of priority 1 and 4 have %v", equal, unequal)
	}
}
