package systems_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

// residentSet is the resident entities, and the size of the atlas.
type residentSet struct {
	subjects   map[components.Subject]bool
	atlasBytes int64
}

func (r *fixture) getResidentSet() residentSet {
	set := residentSet{map[components.Subject]bool{}, r.Stats().Tiles.Bytes}
	for _, entity := range listEntities[components.Residency](r) {
		subject, isAsset := r.GetSubject(entity)
		if !isAsset {
			subject = components.Subject{Kind: components.KindPlacement, ID: component[components.Placement](r, entity).ID}
		}
		if *component[components.Residency](r, entity) == components.Resident {
			set.subjects[subject] = true
		}
	}
	return set
}

func (r *fixture) expectResidentSet(expected residentSet) {
	r.t.Helper()
	actual := r.getResidentSet()
	if actual.atlasBytes == expected.atlasBytes && maps.Equal(actual.subjects, expected.subjects) {
		return
	}
	var differences []string
	for sign, sets := range map[string][2]residentSet{"+": {actual, expected}, "-": {expected, actual}} {
		for subject := range sets[0].subjects {
			if !sets[1].subjects[subject] && subject.Kind != components.KindPlacement {
				differences = append(differences, fmt.Sprint(sign, subject))
			}
		}
	}
	r.t.Errorf("%d entities are resident with %d atlas bytes, expected %d with %d; differences: %v",
		len(actual.subjects), actual.atlasBytes, len(expected.subjects), expected.atlasBytes, differences)
}

// idleAt moves the viewer to a pose, and ticks until every eviction delay has passed.
func (r *fixture) idleAt(pose components.Transform) {
	*r.getTransform() = pose
	r.waitUntilIdle()
	r.run(160)
	r.waitUntilIdle()
}

func TestAColdStartAndADescentOverTheSampleEndWithTheSameResidentSet(t *testing.T) {
	if testing.Short() {
		t.Skip("it generates several hundred tiles")
	}
	pose := components.Transform{Position: [3]float64{25130, 75, 21800}, Yaw: -130, Pitch: -10}
	start := func() *fixture {
		r := newFixture(t, testworld.Level(256), systems.Options{Budget: 64 << 20})
		r.check(r.SetWorld(sample.World()))
		*component[components.Viewer](r, r.viewer) = components.Viewer{Width: 1280, Height: 720}
		r.skipsAudit = true // it visits each of 20,000 placements
		return r
	}
	cold, descending := start(), start()
	cold.idleAt(pose)
	high := pose
	high.Position[1] += 5000
	descending.idleAt(high)
	descending.idleAt(pose)
	descending.expectResidentSet(cold.getResidentSet())
	if cold.countPlacements() < 10_000 || cold.Progress(cold.viewer).Sharp {
		t.Errorf("placement count = %d, progress = %+v; expected a dense view that exceeds the budget", cold.countPlacements(), cold.Progress(cold.viewer))
	}
}

// newOverfullTown returns a world in which cells, geometry and textures each exceed a small budget.
func newOverfullTown(random *rand.Rand) *testworld.Source {
	source := testworld.Hills()
	for index := range 40 {
		path := fmt.Sprint("house", index)
		source.Baked[path] = newHeavyModel(random.IntN(1 << 20))
		if index%2 == 0 {
			source.Baked[path] = testworld.Textured(512, [4]uint8{uint8(index), 0, 0, 255})
		}
	}
	for id := range uint64(6000) {
		x, z := 7000+2000*random.Float64(), 7000+2000*random.Float64()
		source.Place(id, fmt.Sprint("house", int(x/250)%8*5+int(z/400)%5), testworld.House, standing(source, x, z))
	}
	return source
}

func TestRandomRoutesToOnePoseEndWithTheSameResidentSet(t *testing.T) {
	seedCount := uint64(3)
	if *long {
		seedCount = 60
	} else if testing.Short() {
		seedCount = 1
	}
	overBudgetCount := uint64(0)
	for seed := range seedCount {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			source, budget := newOverfullTown(random), int64(18+random.IntN(14))<<20
			makePose := func() components.Transform {
				pose := standing(source, 7500+1000*random.Float64(), 7500+1000*random.Float64())
				pose.Position[1] += 2 + 60*random.Float64()*random.Float64()
				pose.Yaw, pose.Pitch = 360*random.Float64(), -30*random.Float64()
				return pose
			}
			start := func() *fixture {
				r := newFixture(t, source, systems.Options{Budget: budget})
				*component[components.Viewer](r, r.viewer) = components.Viewer{Width: 640, Height: 360}
				r.clock.Delay = func() time.Duration { return time.Duration(random.IntN(80)) * time.Millisecond }
				r.skipsAudit = true
				return r
			}
			direct, indirect, destination := start(), start(), makePose()
			direct.idleAt(destination)

			origin := makePose()
			indirect.idleAt(origin)
			for step := range 100 {
				indirect.getTransform().Position = origin.Position.Add(destination.Position.Sub(origin.Position).Mul(float64(step) / 100))
				indirect.tick()
			}
			indirect.idleAt(destination)
			indirect.expectResidentSet(direct.getResidentSet())
			indirect.expectNoLoads(func() { indirect.run(100) })
			if !direct.Progress(direct.viewer).Sharp {
				overBudgetCount++
			}
		})
	}
	if overBudgetCount == 0 {
		t.Error("every view fits the budget, so nothing was preempted")
	}
}
