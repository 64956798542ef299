package render_test

import (
	"testing"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
)

func TestProjectingAFlatWorldAllocatesNothing(t *testing.T) {
	source := painted(testworld.Level(8192), grass)
	s := newStage(t, source, plain, roomy)
	world := source.World()
	world.Terrain = nil
	if err := s.engine.SetWorld(world); err != nil {
		t.Fatal(err)
	}
	viewer, _ := s.camera()
	viewer.Lens, viewer.MetresPerPixel = components.TopDown, 4
	if picture := s.shoot(vec{4096, 0, 4096}, vec{4000, 0, 4000}); !s.engine.Flat() || count(picture, grass) != width*height {
		s.fail(picture, "it is not all grass")
	}
	if allocations := testing.AllocsPerRun(1000, func() { s.renderer.Project(s.target, s.viewer) }); allocations != 0 {
		t.Errorf("it allocates %v times", allocations)
	}
}
