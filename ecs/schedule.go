package ecs

import (
	"context"
	"fmt"
	"iter"
	"runtime/pprof"
	"slices"
	"time"

	arche "github.com/mlange-42/arche/ecs"
)

// LabelKey is the pprof label that holds the name of the running system.
const LabelKey = "system"

// System is one step of a tick or a frame. One that keeps state is a closure or a method value.
type System func(w *World)

// Timing is how long a system took the last time it ran, its deferred commands included.
type Timing struct {
	Name    string
	Phase   Phase
	Elapsed time.Duration
}

// Schedule runs systems on a world. Running them allocates nothing.
type Schedule struct {
	world        *World
	commands     Commands
	pointerGuard pointerGuard
	// A change makes a new slice, so that a system may add or remove systems.
	systems []*scheduled
	ticks   uint64
}

type scheduled struct {
	Timing
	run System
	// labels is built once because building it allocates.
	labels context.Context
}

// NewSchedule returns a schedule with an empty world.
func NewSchedule() *Schedule {
	return NewScheduleOn(new(arche.NewWorld()))
}

// NewScheduleOn returns a schedule for an existing world, and adds the schedule's [Commands] to it as
// a resource. It panics if world has had a schedule before, or if one of its registered component
// types contains a pointer.
func NewScheduleOn(world *World) *Schedule {
	if Resource[Commands](world) != nil {
		panic("ecs: the world has a schedule already")
	}
	s := &Schedule{world: world}
	s.pointerGuard.checkNewTypes(world)
	AddResource(world, &s.commands)
	return s
}

// World returns the world that the systems run on.
func (s *Schedule) World() *World { return s.world }

// Commands returns the queue that is applied after each system.
func (s *Schedule) Commands() *Commands { return &s.commands }

// Ticks returns the number of ticks that have begun.
func (s *Schedule) Ticks() uint64 { return s.ticks }

// Add appends system to phase. It panics if name is taken, phase is unknown or system is nil.
// A system that is added while the schedule is running first runs in the next Tick or Frame.
func (s *Schedule) Add(phase Phase, name string, system System) {
	index := len(s.systems)
	for index > 0 && s.systems[index-1].Phase > phase {
		index--
	}
	s.insertSystem(index, phase, name, system)
}

// AddSystemBefore inserts system immediately before the system named existingName, in the same phase.
// It panics if existingName is unknown, and is otherwise like [Schedule.Add].
func (s *Schedule) AddSystemBefore(existingName, name string, system System) {
	index := s.findAnchorIndex(existingName, name)
	s.insertSystem(index, s.systems[index].Phase, name, system)
}

// AddSystemAfter inserts system immediately after the system named existingName, in the same phase.
// It panics if existingName is unknown, and is otherwise like [Schedule.Add].
func (s *Schedule) AddSystemAfter(existingName, name string, system System) {
	index := s.findAnchorIndex(existingName, name)
	s.insertSystem(index+1, s.systems[index].Phase, name, system)
}

// findAnchorIndex returns the index of the system existingName, next to which the system name is to be
// inserted. It panics if there is none.
func (s *Schedule) findAnchorIndex(existingName, name string) int {
	index := s.index(existingName)
	if index < 0 {
		var names []string
		for _, system := range s.systems {
			names = append(names, system.Name)
		}
		panic(fmt.Sprintf("ecs: cannot order system %q relative to unknown system %q: the schedule has %q", name, existingName, names))
	}
	return index
}

// insertSystem inserts into a copy of s.systems, because a running Tick or Frame iterates over the original.
func (s *Schedule) insertSystem(index int, phase Phase, name string, system System) {
	if phase >= phaseCount || system == nil {
		panic(fmt.Sprintf("ecs: system %q needs a known phase and a function", name))
	}
	if duplicateIndex := s.index(name); duplicateIndex >= 0 {
		panic(fmt.Sprintf("ecs: the %v phase has a system %q already: choose another name, or call Replace", s.systems[duplicateIndex].Phase, name))
	}
	s.systems = slices.Insert(slices.Clone(s.systems), index, &scheduled{
		Name:   name,
		Phase:  phase,
		run:    system,
		labels: pprof.WithLabels(context.Background(), pprof.Labels(LabelKey, name)),
	})
}

// Replace runs another system in the place of the named one. It reports whether there was one.
func (s *Schedule) Replace(name string, system System) bool {
	at := s.index(name)
	if at >= 0 {
		s.systems[at].run = system
	}
	return at >= 0
}

// Remove takes out the named system. It reports whether there was one.
func (s *Schedule) Remove(name string) bool {
	at := s.index(name)
	if at >= 0 {
		s.systems[at].run = nil
		s.systems = slices.Delete(slices.Clone(s.systems), at, at+1)
	}
	return at >= 0
}

func (s *Schedule) index(name string) int {
	return slices.IndexFunc(s.systems, func(system *scheduled) bool { return system.Name == name })
}

// Tick runs the phases from [Input] to [React].
func (s *Schedule) Tick() {
	s.ticks++
	s.run(Input, React)
}

// Frame runs [Draw] and [Overlay].
func (s *Schedule) Frame() {
	s.run(Draw, Overlay)
}

func (s *Schedule) run(first, last Phase) {
	defer pprof.SetGoroutineLabels(context.Background())
	s.commands.apply(s.world)
	s.pointerGuard.checkNewTypes(s.world)
	start := time.Now()
	for _, system := range s.systems {
		if system.Phase < first || system.Phase > last || system.run == nil {
			continue
		}
		pprof.SetGoroutineLabels(system.labels)
		system.run(s.world)
		if s.world.IsLocked() {
			panic(fmt.Sprintf("ecs: system %q left a query open: iterate to the end or call Close", system.Name))
		}
		s.commands.apply(s.world)
		s.pointerGuard.checkNewTypes(s.world)
		end := time.Now()
		system.Elapsed, start = end.Sub(start), end
	}
}

// Timings yields every system's timing, in the order in which they run.
func (s *Schedule) Timings() iter.Seq[Timing] {
	return func(yield func(Timing) bool) {
		for _, system := range s.systems {
			if !yield(system.Timing) {
				return
			}
		}
	}
}
