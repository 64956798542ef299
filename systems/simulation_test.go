package systems_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"go.uber.org/goleak"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

// TestSimulation names each run by its seed: replay one with -run 'Simulation/seed=7$' -long.
func TestSimulation(t *testing.T) {
	seeds := 6
	if *long {
		seeds = 200
	} else if testing.Short() {
		seeds = 1
	}
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
			newSimulation(t, seed).play(700)
		})
	}
}

type simulation struct {
	*fixture
	random   *rand.Rand
	velocity [3]float64
	others   []ecs.Entity
	calm     bool
	// invalidatedRegion is invalidated in every tick until invalidationEndTick.
	invalidatedRegion   assets.Rect
	invalidationEndTick uint64
	// expectedEdits has the last edit of each placement: its position, or nil if it was removed.
	expectedEdits map[uint64]*mgl64.Vec3
	// pinnedResidents has the pinned entities that were resident after the last tick.
	pinnedResidents map[ecs.Entity]bool
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	s := &simulation{random: rand.New(rand.NewPCG(seed, 0)), expectedEdits: map[uint64]*mgl64.Vec3{}, pinnedResidents: map[ecs.Entity]bool{}}
	source := village()
	for i := range 6 {
		path := fmt.Sprint("house", i)
		source.Baked[path] = testworld.Textured(512, [4]uint8{uint8(i / 2), 1, 0, 255})
		source.Live[path] = testworld.Textured(256, green)
	}
	delete(source.Baked, "house3")
	source.Baked["house8"] = testworld.Model(assets.Part{Indices: []uint32{4, 5, 6}})
	source.Fault = s.fault(seed)
	s.fixture = newFixture(t, source, systems.Options{Budget: s.budget(), TickEntities: 50 + s.random.IntN(1000)})
	s.clock.Deaf = seed%2 == 1
	s.clock.Delay = func() time.Duration { return time.Duration(s.random.ExpFloat64() * float64(80*time.Millisecond)) }
	s.device.refuse = func() bool {
		// A device that refused the root would leave no picture to show, so it is let through.
		return !s.calm && s.random.IntN(40) == 0 && s.tileState(caches.RootKey) == components.Resident
	}
	return s
}

// fault decides by what is asked and when, since one load asks for two things at once.
func (s *simulation) fault(seed uint64) func(context.Context, components.Subject) error {
	return func(_ context.Context, asked components.Subject) error {
		luck := rand.New(rand.NewPCG(seed<<32+uint64(s.clock.Now().UnixMilli()), uint64(asked.Key)<<8+uint64(asked.Kind)+uint64(len(asked.Path)))).IntN(100)
		switch {
		case s.calm || luck >= 22:
			return nil
		case luck >= 6 || asked.Key == caches.RootKey: // with a broken root, ground is grey
			return &assets.TryAgainError{Err: errors.New("busy")}
		case luck >= 3:
			return assets.ErrAbsent
		case luck >= 1:
			return errors.New("corrupt")
		}
		panic("source")
	}
}

func (s *simulation) budget() int64 {
	return int64(systems.MinBudget * math.Pow(10, s.random.Float64()))
}

func (s *simulation) somewhere() assets.Transform {
	at := standing(s.source, s.random.Float64()*s.source.Size, 8000+s.random.NormFloat64()*500)
	at.Position[1] += math.Pow(1000, s.random.Float64())
	at.Yaw, at.Pitch = s.random.Float64()*360, s.random.Float64()*100-80
	return at
}

func (s *simulation) act() {
	switch s.random.IntN(300) {
	case 0, 1, 2, 3, 4:
		*s.getTransform() = s.somewhere()
	case 5, 6, 7:
		s.velocity = [3]float64{s.random.NormFloat64() * 10, s.random.NormFloat64(), s.random.NormFloat64()}
	case 8, 9:
		s.getTransform().Yaw += 180
	case 10, 11:
		s.Reset()
	case 12, 13:
		s.check(s.SetBudget(s.budget()))
	case 14:
		s.check(s.SetWorld(s.source.World()))
		clear(s.expectedEdits)
		clear(s.pinnedResidents)
	case 15, 16:
		at := s.getTransform().Position
		s.Invalidate(assets.Rect{MinX: at[0], MinZ: at[2], MaxX: at[0], MaxZ: at[2]}.Padded(500))
	case 17:
		s.InvalidateModel(fmt.Sprint("house", s.random.IntN(10)))
	case 18, 19:
		viewer := components.Viewer{Lens: components.Lens(s.random.IntN(3)), Width: 200, Height: 150, MetresPerPixel: 3}
		s.others = append(s.others, s.AddViewer(viewer, s.somewhere()))
	case 20, 21:
		if len(s.others) > 0 {
			s.schedule.World().RemoveEntity(s.others[0])
			s.others = s.others[1:]
		}
	case 22, 23, 24, 26, 27, 28, 29, 30, 31, 32, 33, 34:
		s.editPlacement()
	case 35, 36, 37, 38, 39, 40:
		for _, entity := range s.pickStreamedEntities(8) {
			ecs.Attach(s.schedule.Commands(), entity, components.Pinned{})
		}
	case 41, 42:
		for _, entity := range s.pickStreamedEntities(200) {
			ecs.Detach[components.Pinned](s.schedule.Commands(), entity)
			delete(s.pinnedResidents, entity)
		}
	case 43, 44, 45, 46, 47, 48:
		for _, entity := range s.pickStreamedEntities(1 + s.random.IntN(60)) {
			s.schedule.World().RemoveEntity(entity)
			delete(s.pinnedResidents, entity)
		}
	case 49, 50:
		position := s.getTransform().Position
		s.invalidatedRegion = makeArea(position[0], position[2], 100)
		s.invalidationEndTick = s.schedule.Ticks() + s.random.Uint64N(80)
	case 51:
		s.source.ImageryZoom = s.source.TerrainZoom - s.random.IntN(2) // which changes the layout
		s.check(s.ReloadWorld(s.source.World()))
		clear(s.pinnedResidents)
	case 25:
		viewer := component[components.Viewer](s.fixture, s.viewer)
		viewer.Height = 100 + s.random.IntN(600)
		viewer.Width = viewer.Height * 16 / 9
	}
	if s.schedule.Ticks() < s.invalidationEndTick {
		s.Invalidate(s.invalidatedRegion)
	}
	s.getTransform().Position = s.getTransform().Position.Add(s.velocity)
}

// editPlacement places, moves or removes an ID. The world lists those below 400.
func (s *simulation) editPlacement() {
	id, transform := 370+s.random.Uint64N(60), *s.getTransform()
	transform.Position = transform.Position.Add(mgl64.Vec3{s.random.NormFloat64() * 300, 0, s.random.NormFloat64() * 300})
	position, isEdited := s.expectedEdits[id]
	switch s.random.IntN(3) {
	case 0:
		s.check(s.Place(id, assets.ModelRef{Path: "house1", Bounds: testworld.House}, transform))
		s.expectedEdits[id] = &transform.Position
	case 1:
		s.check(s.MovePlacement(id, transform))
		if !isEdited || position != nil {
			s.expectedEdits[id] = &transform.Position
		}
	case 2:
		s.RemovePlacement(id)
		s.expectedEdits[id] = nil
	}
}

// pickStreamedEntities returns up to maxCount random entities that have a Residency.
func (s *simulation) pickStreamedEntities(maxCount int) []ecs.Entity {
	entities := listEntities[components.Residency](s.fixture)
	s.random.Shuffle(len(entities), func(i, j int) { entities[i], entities[j] = entities[j], entities[i] })
	return entities[:min(maxCount, len(entities))]
}

func (s *simulation) checkEdits() {
	for id, position := range s.expectedEdits {
		if entity, found := s.Placement(id); found && (position == nil || component[components.Transform](s.fixture, entity).Position != *position) {
			s.t.Fatalf("tick %d: placement %d is at %v, expected %v", s.schedule.Ticks(), id, component[components.Transform](s.fixture, entity).Position, position)
		}
	}
}

// checkPins fails if a pinned chunk or cell has lost its entity, or its data for any reason but a reload that
// found it absent.
func (s *simulation) checkPins() {
	for entity := range s.pinnedResidents {
		if !s.schedule.World().Alive(entity) {
			s.t.Fatalf("tick %d: a pinned entity was despawned", s.schedule.Ticks())
		}
		if request := component[components.Request](s.fixture, entity); request.ByteCount == 0 && !request.NotFound {
			s.t.Fatalf("tick %d: a pinned entity was unloaded: %+v", s.schedule.Ticks(), *request)
		}
	}
	clear(s.pinnedResidents)
	for _, entity := range listEntities[components.Pinned](s.fixture) {
		request := component[components.Request](s.fixture, entity)
		if request != nil && request.ByteCount > 0 && (request.Kind == components.KindChunk || request.Kind == components.KindCell) {
			s.pinnedResidents[entity] = true
		}
	}
}

func (s *simulation) play(ticks int) {
	for range ticks {
		s.act()
		s.tick()
		s.checkEdits()
		s.checkPins()
		for _, viewer := range s.others {
			s.check(s.checkDrawList(viewer))
		}
	}
	// However it went, once all is well the engine recovers and then stops loading.
	s.calm = true
	s.source.Baked["house3"] = testworld.Textured(16, red)
	s.Reset()
	s.waitUntilIdle()
	s.run(150)
	s.waitUntilIdle()
	s.expectNoLoads(func() { s.run(60) })

	s.Close()
	s.clock.Advance(time.Hour)
	s.expectNothingLeft(1 + len(s.others))
}
