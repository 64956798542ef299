package systems_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

func TestGroundIsUnknownThenCoarseThenExact(t *testing.T) {
	source := testworld.Hills()
	r := newFixture(t, source, systems.Options{})
	const x, z = 9002, 8610
	r.setLoadDelay(100 * time.Millisecond)
	r.moveTo(100, 100)
	if r.tick(); r.Ground(x, z) != (systems.Ground{}) {
		t.Errorf("before any load the ground is %+v", r.Ground(x, z))
	}
	r.waitUntilIdle()
	if ground := r.Ground(x, z); ground.Certainty != systems.Coarse || !ground.Found || math.Abs(ground.Height-source.Height(x, z)) > 40 {
		t.Errorf("from afar the ground is %+v, want about %g", ground, source.Height(x, z))
	}
	r.moveTo(x, z)
	r.waitUntilIdle()
	slope := mgl64.Vec3{source.Height(x, z) - source.Height(x+1, z), 1, source.Height(x, z) - source.Height(x, z+1)}.Normalize()
	if ground := r.Ground(x, z); ground.Certainty != systems.Exact || math.Abs(ground.Height-source.Height(x, z)) > 0.001 || ground.Normal.Dot(slope) < 0.999 {
		t.Errorf("underfoot the ground is %+v, want %g with normal %v", ground, source.Height(x, z), slope)
	}
	if ground := r.Ground(-1, math.NaN()); ground.Found || ground.Certainty != systems.Exact {
		t.Errorf("outside the world the ground is %+v", ground)
	}
}

func TestNoDataIsNoGround(t *testing.T) {
	source := testworld.New(256, 0, 5, 5, func(x, z float64) float64 {
		if math.Hypot(x-128, z-100) < 10 {
			return math.NaN()
		}
		return 5
	})
	r := newFixture(t, source, systems.Options{})
	r.waitUntilIdle()
	_, hit := r.Cast(assets.Ray{Origin: mgl64.Vec3{128, 50, 100}, Direction: mgl64.Vec3{0, -1, 0}}, 1000)
	if r.Ground(128, 100).Found || hit || r.Ground(128, 112).Height != 5 {
		t.Errorf("in the gap the ground is %+v, and beside it %+v", r.Ground(128, 100), r.Ground(128, 112))
	}
}

func TestRaysMeetTheGroundWhereMarchingDoes(t *testing.T) {
	r := newFixture(t, testworld.Hills(), systems.Options{})
	r.waitUntilIdle()
	random, hits := rand.New(rand.NewPCG(3, 3)), 0
	for range 200 {
		direction := mgl64.Vec3{random.NormFloat64(), random.Float64()*0.7 - 0.5, random.NormFloat64()}.Normalize()
		ray := assets.Ray{Origin: r.getTransform().Position, Direction: direction}
		want := math.Inf(1)
		for distance := 0.0; distance < 1500 && math.IsInf(want, 1); distance += 0.25 {
			if at := ray.At(distance); at[1] < r.Ground(at[0], at[2]).Height {
				want = distance
			}
		}
		hit, found := r.Cast(assets.Ray{Origin: ray.Origin, Direction: direction.Mul(7)}, 1500)
		if found == math.IsInf(want, 1) || found && (math.Abs(hit.Distance-want) > 0.26 || hit.Normal.Dot(direction) >= 0 || !hit.Placement.IsZero()) {
			t.Errorf("along %v the cast gives %+v, and marching %g", direction, hit, want)
		}
		if found {
			hits++
		}
	}
	if hits < 50 || hits == 200 {
		t.Errorf("%d of 200 rays hit, so one case is hardly tested", hits)
	}
}

func TestRaysMeetPlacementsByTheirTriangles(t *testing.T) {
	source := testworld.Level(256)
	source.Baked["inn"] = testworld.Textured(16, red)
	at := standing(source, 128, 100)
	at.Yaw, at.Scale = 45, 2
	source.Place(1, "inn", testworld.House, at)
	source.Place(2, "gone", testworld.House, standing(source, 128, 60))
	r := newFixture(t, source, systems.Options{})
	r.waitUntilIdle()
	north := func(x, y float64) (systems.Hit, bool) {
		return r.Cast(assets.Ray{Origin: mgl64.Vec3{x, y, 128}, Direction: mgl64.Vec3{0, 0, -1}}, math.Inf(1))
	}
	inn, _ := r.Placement(1)
	// The inn's south corner is 8√2 from its middle, and its wall runs back from there at 45°.
	hit, _ := north(130, 3)
	if hit.Placement != inn || math.Abs(hit.Distance-(30-8*math.Sqrt2)) > 1e-4 || !hit.Normal.ApproxEqualThreshold(mgl64.Vec3{1, 0, 1}.Normalize(), 1e-4) || hit.Certainty != systems.Exact {
		t.Errorf("got %+v", hit)
	}
	if hit, found := north(128, 12.5); found {
		t.Errorf("a ray over the roof hit %+v", hit)
	}
	hit, _ = r.Cast(assets.Ray{Origin: mgl64.Vec3{128, 50, 60}, Direction: mgl64.Vec3{0, -1, 0}}, 100)
	if math.Abs(hit.Distance-44) > 1e-4 || hit.Certainty != systems.Coarse {
		t.Errorf("a ray onto the placeholder gives %+v", hit)
	}
}
