package systems_test

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

const streetModelCount = 12

// newStreet returns 12 houses, 12 m apart, north of (500, 500). Each has its own texture of textureSize
// pixels, which spans each face once.
func newStreet(textureSize int) *testworld.Source {
	source := testworld.Level(1024)
	for index := range streetModelCount {
		path := fmt.Sprint("house", index)
		source.Baked[path] = testworld.Textured(textureSize, [4]uint8{uint8(20 * index), 0, 0, 255})
		source.Place(uint64(index), path, testworld.House, standing(source, 500, getStreetZ(index)))
	}
	return source
}

func getStreetZ(index int) float64 { return 488 - 12*float64(index) }

// getTextureWidth returns the width of the mip level that placement id is drawn with, or 0.
func (r *fixture) getTextureWidth(id uint64) int {
	entity, _ := r.Placement(id)
	_, model := r.Model(component[components.Placement](r, entity).Model)
	if model == nil {
		return 0
	}
	return r.device.textureWidths[model.Textures[0]]
}

// expectStreetCollision fails unless the south wall of every house is a complete obstacle.
func (r *fixture) expectStreetCollision() {
	r.t.Helper()
	for index := range streetModelCount {
		triangles, complete := r.AppendObstacles(nil, makeArea(500, getStreetZ(index)+4, 0.5).Between(1, 2))
		if !complete || len(triangles) != 2 || r.getForm(uint64(index)) != components.Baked {
			r.t.Errorf("house %d is %v with %d triangles, complete: %v; expected baked with 2", index, r.getForm(uint64(index)), len(triangles), complete)
		}
	}
}

func TestTexturesStreamAtTheMipLevelThatTheirScreenSizeRequires(t *testing.T) {
	r := newFixture(t, newStreet(2048), systems.Options{})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Width: 1280, Height: 720}
	for _, z := range []float64{500, 345, 493} {
		*r.getTransform() = components.Transform{Position: [3]float64{500, 2, z}}
		r.waitUntilIdle()
		r.expectStreetCollision()
		for index := range streetModelCount {
			// The texture spans 8 m. The shader samples the level with 1 to 2 texels per pixel, and the
			// measured density is rounded down by up to a quarter of an octave.
			distance := math.Abs(z-getStreetZ(index)) - 4
			pixelCount := 8 * r.View(r.viewer).Camera.PixelsPerMetre(distance)
			width := float64(r.getTextureWidth(uint64(index)))
			if width < min(pixelCount, 2048) || width > max(2.4*pixelCount, 128) {
				t.Errorf("from z = %g, house %d spans %.0f pixels and its texture %g", z, index, pixelCount, width)
			}
		}
		if !r.Progress(r.viewer).Sharp {
			t.Errorf("from z = %g the view is not sharp: %+v", z, r.Progress(r.viewer))
		}
	}
	r.expectNoLoads(func() { r.run(200) })
	r.expectReports()
}

func TestAFinerLevelReplacesACoarserOneWithNoGap(t *testing.T) {
	source := newStreet(1024)
	r := newFixture(t, source, systems.Options{})
	*r.getTransform() = components.Transform{Position: [3]float64{500, 2, 600}}
	r.waitUntilIdle()
	r.setLoadDelay(200 * time.Millisecond)
	r.getTransform().Position[2] = 493
	r.waitUntil("sharp", func() bool {
		if width := r.getTextureWidth(0); width != 128 && width != 1024 || r.getForm(0) != components.Baked {
			t.Fatalf("the nearest house is %v with a texture of width %d", r.getForm(0), width)
		}
		return r.Progress(r.viewer).Sharp
	})
	if width, readCount := r.getTextureWidth(0), source.Asked(bakedModel("house0")); width != 1024 || readCount != 2 {
		t.Errorf("texture width = %d after %d reads, expected 1024 after 2", width, readCount)
	}
}

func TestATightBudgetReducesTexturesAndKeepsGeometry(t *testing.T) {
	r := newFixture(t, newStreet(2048), systems.Options{Budget: 32 << 20})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Width: 1280, Height: 720}
	*r.getTransform() = components.Transform{Position: [3]float64{500, 2, 493}}
	r.waitUntilIdle()
	r.expectStreetCollision()
	r.expectNoLoads(func() { r.run(200) })
	if nearest, farthest := r.getTextureWidth(0), r.getTextureWidth(11); nearest != 1024 || farthest != 128 || r.Progress(r.viewer).Sharp {
		t.Errorf("texture widths = %d and %d, expected 1024 and 128; progress = %+v", nearest, farthest, r.Progress(r.viewer))
	}
	r.expectReports("drawn blurred")
}

func TestAViewerWithNoCameraHasFullCollisionAndNoTexture(t *testing.T) {
	r := newFixture(t, newStreet(2048), systems.Options{})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Lens: components.NoCamera}
	r.moveTo(500, 500)
	r.waitUntilSharp()
	r.expectStreetCollision()
	if stats := r.Stats(); len(r.device.textures) != 0 || stats.Textures != (systems.CacheStats{}) || stats.Models.Bytes > 100<<10 {
		t.Errorf("%d textures are on the device; models = %+v, textures = %+v", len(r.device.textures), stats.Models, stats.Textures)
	}

	// A camera that arrives later gets the textures, and collision has no gap.
	r.setLoadDelay(100 * time.Millisecond)
	*component[components.Viewer](r, r.viewer) = smallCamera
	r.waitUntil("sharp", func() bool {
		if _, complete := r.AppendObstacles(nil, makeArea(500, 492, 1).Between(1, 2)); !complete {
			t.Fatal("collision is incomplete while the textures load")
		}
		return r.Progress(r.viewer).Sharp
	})
	if r.getTextureWidth(11) != 128 {
		t.Errorf("texture width = %d, expected 128", r.getTextureWidth(11))
	}
}

func TestOneReadSuppliesAllTexturesOfAModel(t *testing.T) {
	const textureCount = 6
	source := testworld.Level(1024)
	source.Baked["hall"] = func() *assets.Model {
		model := &assets.Model{Levels: make([]assets.Level, 1)}
		for index := range textureCount {
			house := testworld.Textured(512, [4]uint8{uint8(index), 0, 0, 255})()
			house.Levels[0].Parts[0].Material.Texture = index + 1
			model.Levels[0].Parts = append(model.Levels[0].Parts, house.Levels[0].Parts...)
			model.Textures = append(model.Textures, house.Textures...)
		}
		return model
	}
	source.Place(0, "hall", testworld.House, standing(source, 500, 488))
	r := newFixture(t, source, systems.Options{})
	r.setLoadDelay(50 * time.Millisecond)
	for visit, z := range []float64{600, 493} {
		*r.getTransform() = components.Transform{Position: [3]float64{500, 2, z}}
		r.waitUntilIdle()
		if readCount := source.Asked(bakedModel("hall")); readCount != visit+1 || len(r.device.textures) != textureCount*(visit+1) {
			t.Errorf("from z = %g, read count = %d and %d levels are resident", z, readCount, len(r.device.textures))
		}
	}
}

func newSharedTextureWorld() *testworld.Source {
	source := testworld.Level(1024)
	source.Baked["a"], source.Baked["b"] = testworld.Textured(1024, red), testworld.Textured(1024, red)
	source.Place(0, "a", testworld.House, standing(source, 500, 488))
	source.Place(1, "b", testworld.House, standing(source, 509, 487))
	return source
}

func TestASharedTextureIsReadFromAnotherModelWhenOneChanges(t *testing.T) {
	for _, name := range []string{"invalidated", "corrupt"} {
		t.Run(name, func(t *testing.T) {
			source := newSharedTextureWorld()
			r := newFixture(t, source, systems.Options{})
			r.setLoadDelay(50 * time.Millisecond)
			*r.getTransform() = components.Transform{Position: [3]float64{500, 2, 600}}
			r.waitUntilIdle()
			if name == "corrupt" {
				source.Fault = failing(bakedModel("a"), errors.New("corrupt"))
			} else {
				source.Baked["a"] = testworld.Textured(1024, green)
				r.InvalidateModel("a")
			}
			r.getTransform().Position[2] = 493
			r.waitUntilIdle()
			r.run(600)
			if width := r.getTextureWidth(1); width < 256 {
				t.Errorf("texture width of b = %d, expected at least 256; progress = %+v, reports = %q", width, r.Progress(r.viewer), r.reports)
			}
		})
	}
}

func TestATextureThatOnlyAReducedLevelUsesStreams(t *testing.T) {
	source := testworld.Level(1024)
	source.Baked["a"] = func() *assets.Model {
		model, coarse := testworld.Textured(1024, red)(), testworld.Textured(1024, green)()
		coarse.Levels[0].Parts[0].Material.Texture = 2
		coarse.Levels[0].Error = 0.01
		model.Levels = append(model.Levels, coarse.Levels[0])
		model.Textures = append(model.Textures, coarse.Textures...)
		return model
	}
	source.Place(0, "a", testworld.House, standing(source, 500, 488))
	r := newFixture(t, source, systems.Options{})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Width: 1280, Height: 720}
	*r.getTransform() = components.Transform{Position: [3]float64{500, 2, 502}}
	r.waitUntilIdle()
	entity, _ := r.Placement(0)
	_, model := r.Model(component[components.Placement](r, entity).Model)
	if a, b := r.device.textureWidths[model.Textures[0]], r.device.textureWidths[model.Textures[1]]; a != b {
		t.Errorf("widths = %d (level 0) and %d (level 1, which is drawn); progress = %+v", a, b, r.Progress(r.viewer))
	}
}

func TestASettledTickWithReducedTexturesAllocatesNothing(t *testing.T) {
	r := newFixture(t, newStreet(2048), systems.Options{Budget: 32 << 20})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Width: 1280, Height: 720}
	*r.getTransform() = components.Transform{Position: [3]float64{500, 2, 493}}
	r.waitUntilIdle()
	r.run(200)
	if allocationCount := testing.AllocsPerRun(20, r.schedule.Tick); allocationCount != 0 {
		t.Errorf("allocation count = %v, expected 0", allocationCount)
	}
}

func TestAContinuouslyInvalidatedModelGetsItsTextures(t *testing.T) {
	source := newStreet(512)
	r := newFixture(t, source, systems.Options{})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Lens: components.NoCamera}
	r.moveTo(500, 500)
	r.waitUntilSharp()
	r.setLoadDelay(45 * time.Millisecond)
	*component[components.Viewer](r, r.viewer) = smallCamera
	for range 300 {
		r.InvalidateModel("house0")
		r.tick()
	}
	if r.getForm(0) != components.Baked || r.getTextureWidth(0) == 0 {
		t.Errorf("form = %v, width = %d", r.getForm(0), r.getTextureWidth(0))
	}
}

func TestFineTextureLevelsNeverPreemptGeometry(t *testing.T) {
	source := newStreet(2048)
	source.Baked["keep"] = newHeavyModel(13 << 20)
	source.Place(100, "keep", testworld.House, standing(source, 900, 100))
	r := newFixture(t, source, systems.Options{Budget: 32 << 20})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Width: 1280, Height: 720}
	*r.getTransform() = components.Transform{Position: [3]float64{500, 2, 493}}
	r.waitUntilIdle()
	r.expectStreetCollision()
	r.expectNoLoads(func() { r.run(200) })
	if form, width := r.getForm(100), r.getTextureWidth(0); form != components.Baked || width > 256 {
		t.Errorf("the distant model is %v and the nearest texture has width %d, expected baked and at most 256", form, width)
	}
}
