package reduce_test

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/gltf"
	"github.com/overland-engine/overland/assets/reduce"
	"github.com/overland-engine/overland/internal/testing/tooltest"
)

// checkLevels reduces a model and holds every level to what AddLevels promises.
func checkLevels(t *testing.T, m *assets.Model) {
	t.Helper()
	reduce.AddLevels(m)
	if err := m.Validate(); err != nil {
		t.Fatal(err)
	}
	if last := m.Levels[len(m.Levels)-1].Triangles(); last > 32 || last < 8 {
		t.Errorf("the last level has %d triangles", last)
	}
	full, bounds := facets(m.Levels[0]), m.Bounds()
	for l, level := range m.Levels[1:] {
		before, reduced := m.Levels[l], facets(level)
		if share := float64(level.Triangles()) / float64(before.Triangles()); share < 0.28 || share > 0.5 {
			t.Errorf("level %d has %d triangles after %d", l+1, level.Triangles(), before.Triangles())
		}
		if level.Error <= before.Error {
			t.Errorf("level %d has error %g after %g", l+1, level.Error, before.Error)
		}
		for _, surfaces := range [2][2][]facet{{full, reduced}, {reduced, full}} {
			if spot, strays := strayingSpot(surfaces[0], surfaces[1], float64(level.Error)); strays {
				t.Errorf("level %d strays by more than its error, %g, at %v", l+1, level.Error, spot)
			}
		}
		for _, part := range level.Parts {
			seen := map[assets.Vertex]bool{}
			for _, v := range part.Vertices {
				if seen[v] || math.Abs(widen(v.Normal).Len()-1) > 1e-3 || bounds.Distance(widen(v.Position)) > 1e-5 {
					t.Fatalf("level %d: %v is repeated, out of bounds or has a bad normal", l+1, v)
				}
				seen[v] = true
			}
		}
	}
}

func TestLevelsHalveWithHonestErrors(t *testing.T) {
	for name, m := range map[string]*assets.Model{
		"sphere": sphere(20), "cottage": cottage(), "cone": cone(300), "street": street(cottage(), 3),
	} {
		t.Run(name, func(t *testing.T) { checkLevels(t, m) })
	}
}

func TestRealBuildings(t *testing.T) {
	for _, name := range []string{"home_A", "church", "tower_A"} {
		t.Run(name, func(t *testing.T) {
			m, _, err := gltf.ReadFile(tooltest.RealData(t, "models/kaykit-medieval/buildings/building_"+name+"_red.gltf"))
			if err != nil {
				t.Fatal(err)
			}
			checkLevels(t, m)
			checkSolid(t, m, mgl64.Vec3{0, 0.4, 0}, 0.1)
		})
	}
}

// checkSolid looks from all around at a ball that lies inside the model.
func checkSolid(t *testing.T, m *assets.Model, centre mgl64.Vec3, radius float64) {
	t.Helper()
	for l, level := range m.Levels {
		all := facets(level)
		for n := range 200 {
			sin, cos := math.Sincos(float64(n))
			away := mgl64.Vec3{sin, float64(n%4) / 3, cos}.Normalize()
			target := centre.Add(mgl64.SphericalToCartesian(radius, 0.7*float64(n), 1.9*float64(n)))
			if firstSeen(all, target.Add(away.Mul(50)), away.Mul(-1)) == nil {
				t.Fatalf("level %d can be seen through at %v from %v", l, target, away)
			}
		}
	}
}

func TestShellsStaySolid(t *testing.T) {
	m := cottage()
	reduce.AddLevels(m)
	checkSolid(t, m, mgl64.Vec3{3, 1.5, 2}, 1)
}

func TestRoofOfPlanksKeepsItsColourAndMaterial(t *testing.T) {
	m := cottage()
	reduce.AddLevels(m)
	for l, level := range m.Levels {
		all, roofed := facets(level), 0
		for n := range 100 {
			above := mgl64.Vec3{1 + 0.0401*float64(n), 9, 1.2 + 0.2*float64(n%9)}
			if seen := firstSeen(all, above, mgl64.Vec3{0, -1, 0}); seen != nil && seen.colour == red && seen.twoSided {
				roofed++
			}
		}
		if roofed < 80 {
			t.Errorf("level %d shows its roof at %d of 100 spots", l, roofed)
		}
	}
}

func TestTiledWallIsNotStretchedForFree(t *testing.T) {
	wall := assets.Part{Material: assets.Material{Texture: 1}}
	for n := range 64 {
		addGrid(&wall, 1, 1, func(u, v float64) assets.Vertex {
			at := mgl64.Vec3{float64(n%8) + u, float64(n/8) + v, 0}
			return assets.Vertex{Position: narrow(at), Normal: [3]float32{0, 0, 1}, UV: [2]float32{float32(u), float32(v)}, Color: white}
		})
	}
	m := modelOf(wall)
	m.Textures = []assets.Texture{{Width: 2, Height: 2, Mips: [][]uint8{{0, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0, 0, 0, 255}}}}
	reduce.AddLevels(m)
	if len(m.Levels) < 2 || m.Levels[1].Error < 0.4 {
		t.Fatalf("a wall of unit tiles has %d levels, or one that hides their sliding", len(m.Levels))
	}
}

func TestLevelsKeepRolesAndLeaveCollidersOut(t *testing.T) {
	m := sphere(12)
	m.Levels[0].Parts[0].Material.Role = assets.Decoration
	cage := assets.BoxPart(m.Bounds())
	cage.Material.Role = assets.Collider
	m.Levels[0].Parts = append(m.Levels[0].Parts, cage)
	reduce.AddLevels(m)
	if len(m.Levels) < 3 || len(m.Levels[0].Parts) != 2 {
		t.Fatalf("%d levels, and %d parts in the first", len(m.Levels), len(m.Levels[0].Parts))
	}
	for l, level := range m.Levels[1:] {
		if len(level.Parts) != 1 || level.Parts[0].Material.Role != assets.Decoration {
			t.Errorf("level %d has %d parts, the first with %+v", l+1, len(level.Parts), level.Parts[0].Material)
		}
	}
}

func TestSameModelGivesSameLevels(t *testing.T) {
	a, b := cottage(), cottage()
	reduce.AddLevels(a)
	reduce.AddLevels(b)
	reduce.AddLevels(b)
	if !reflect.DeepEqual(a, b) || !reflect.DeepEqual(a.Levels[0], cottage().Levels[0]) {
		t.Fatal("the levels differ between runs, or the full one changed")
	}
}

func TestModelsWithNothingToReduceAreLeftAlone(t *testing.T) {
	var box assets.Part
	addBox(&box, mgl64.Vec3{}, mgl64.Vec3{1, 1, 1}, white)
	line := []assets.Vertex{{}, {Position: [3]float32{1, 0, 0}}}
	for name, m := range map[string]*assets.Model{
		"no levels": {},
		"a box":     modelOf(box),
		"a point":   modelOf(assets.Part{Vertices: line, Indices: make([]uint32, 300)}),
		"a line":    modelOf(assets.Part{Vertices: line, Indices: append(make([]uint32, 299), 1)}),
		"invalid":   modelOf(assets.Part{Indices: make([]uint32, 300)}),
	} {
		before := len(m.Levels)
		if reduce.AddLevels(m); len(m.Levels) != before {
			t.Errorf("%s got %d levels", name, len(m.Levels))
		}
	}
}

func ExampleAddLevels() {
	model := sphere(16)
	reduce.AddLevels(model)

	// Draw the coarsest level whose error is within a pixel.
	const unitsPerPixel = 0.1
	chosen := &model.Levels[0]
	for i := range model.Levels {
		if model.Levels[i].Error <= unitsPerPixel {
			chosen = &model.Levels[i]
		}
	}
	fmt.Println(chosen.Triangles() < model.Levels[0].Triangles()/2)
	// Output: true
}

func BenchmarkAddLevels(b *testing.B) {
	for _, shape := range []struct {
		name   string
		models []*assets.Model
	}{
		{"sphere", []*assets.Model{sphere(36), sphere(114)}},
		{"street", []*assets.Model{street(cottage(), 8), street(cottage(), 80)}},
		{"cone", []*assets.Model{cone(5000), cone(50000)}},
	} {
		for _, m := range shape.models {
			b.Run(fmt.Sprint(shape.name, "/", m.Levels[0].Triangles()), func(b *testing.B) {
				for b.Loop() {
					m.Levels = m.Levels[:1]
					reduce.AddLevels(m)
				}
			})
		}
	}
}
