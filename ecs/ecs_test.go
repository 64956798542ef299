package ecs_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/ecs"
)

type health struct{ Points int }

type burning struct{ Ticks int }

func panicOf(action func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	action()
	return ""
}

func TestSystemsRunByPhaseAndThenInTheOrderAdded(t *testing.T) {
	s := ecs.NewSchedule()
	var ran []string
	log := func(name string) ecs.System { return func(*ecs.World) { ran = append(ran, name) } }
	for _, added := range []struct {
		phase ecs.Phase
		name  string
	}{{ecs.Overlay, "hud"}, {ecs.React, "score"}, {ecs.Simulate, "move"}, {ecs.Draw, "paint"}, {ecs.Simulate, "collide"}, {ecs.Input, "keys"}} {
		s.Add(added.phase, added.name, log(added.name))
	}
	s.Tick()
	s.Frame()
	if !s.Replace("move", log("glide")) || !s.Remove("keys") || s.Remove("keys") || s.Replace("keys", log("")) {
		t.Error("Replace and Remove do not report whether there was such a system")
	}
	s.Tick()
	if got, want := strings.Join(ran, " "), "keys move collide score paint hud glide collide score"; got != want {
		t.Errorf("ran %q, want %q", got, want)
	}
	var timed []string
	for timing := range s.Timings() {
		timed = append(timed, timing.Phase.String()+":"+timing.Name)
	}
	if want := []string{"simulate:move", "simulate:collide", "react:score", "draw:paint", "overlay:hud"}; !slices.Equal(timed, want) {
		t.Errorf("timed %v, want %v", timed, want)
	}
	if message := panicOf(func() { s.Add(ecs.React, "hud", log("")) }); !strings.Contains(message, `"hud"`) {
		t.Errorf("a name was taken twice: %s", message)
	}
}

func TestASystemMayAddAndRemoveSystems(t *testing.T) {
	s, runs := ecs.NewSchedule(), map[string]int{}
	s.Add(ecs.Input, "once", func(*ecs.World) {
		runs["once"]++
		s.Remove("once")
		s.Remove("doomed")
		s.Add(ecs.Input, "heir", func(*ecs.World) { runs["heir"]++ })
	})
	s.Add(ecs.React, "doomed", func(*ecs.World) { runs["doomed"]++ })
	s.Tick()
	s.Tick()
	if got := fmt.Sprint(runs); got != "map[heir:1 once:1]" {
		t.Error(got)
	}
}

func TestARunningSystemIsLabelledForPprof(t *testing.T) {
	s := ecs.NewSchedule()
	labelled := func() bool {
		var profile bytes.Buffer
		if err := pprof.Lookup("goroutine").WriteTo(&profile, 1); err != nil {
			t.Fatal(err)
		}
		return strings.Contains(profile.String(), `"system":"weather"`)
	}
	during := false
	s.Add(ecs.Simulate, "weather", func(*ecs.World) { during = labelled() })
	if s.Tick(); !during || labelled() {
		t.Errorf("labelled during the system: %v; after it: %v", during, labelled())
	}
}

func TestCommandsApplyInOrderOnceTheSystemReturns(t *testing.T) {
	s := ecs.NewSchedule()
	healths, fires := generic.NewMap1[health](s.World()), generic.NewMap[burning](s.World())
	weak, strong := healths.NewWith(&health{1}), healths.NewWith(&health{9})
	var born ecs.Entity
	s.Add(ecs.Simulate, "burn", func(w *ecs.World) {
		commands := ecs.Resource[ecs.Commands](w)
		for query := generic.NewFilter1[health]().Query(w); query.Next(); {
			if query.Get().Points < 5 {
				commands.Despawn(query.Entity())
				commands.Despawn(query.Entity())
			}
			ecs.Attach(commands, query.Entity(), burning{1})
			ecs.Attach(commands, query.Entity(), burning{3})
			ecs.Detach[health](commands, query.Entity())
			ecs.Detach[health](commands, query.Entity())
		}
		commands.Despawn(ecs.Entity{})
		commands.Defer(func(*ecs.World) { commands.Defer(func(*ecs.World) { born = healths.New() }) })
	})
	checked := false
	s.Add(ecs.Simulate, "check", func(w *ecs.World) {
		checked = !w.Alive(weak) && fires.Get(strong).Ticks == 3 && healths.Get(strong) == nil && !born.IsZero()
	})
	if s.Tick(); !checked {
		t.Error("the next system did not see the commands applied")
	}
}

func TestAQueryLeftOpenIsNamed(t *testing.T) {
	s := ecs.NewSchedule()
	s.Add(ecs.Simulate, "hasty", func(w *ecs.World) { generic.NewFilter0().Query(w) })
	if message := panicOf(s.Tick); !strings.Contains(message, `"hasty" left a query open`) {
		t.Error(message)
	}
}

func TestEveryReaderSeesEveryEventOnceWhateverItsPhase(t *testing.T) {
	s, random := ecs.NewSchedule(), rand.New(rand.NewPCG(1, 1))
	events, sent := ecs.EventsOf[int](s), 0
	send := func(*ecs.World) {
		for range random.IntN(4) {
			events.Send(sent)
			sent++
		}
	}
	var seen [3]int
	for i, phase := range []ecs.Phase{ecs.Input, ecs.Stream, ecs.React} {
		reader := ecs.EventsOf[int](s).Reader()
		s.Add(phase, fmt.Sprint("read", i), func(*ecs.World) {
			for _, event := range reader.Read() {
				if event != seen[i] {
					t.Fatalf("reader %d got %d, want %d", i, event, seen[i])
				}
				seen[i]++
			}
		})
		s.Add(phase, fmt.Sprint("send", i), send)
	}
	idle := events.Reader()
	for range 200 {
		s.Tick()
		send(nil)
	}
	before := sent
	if s.Tick(); slices.Min(seen[:]) < before {
		t.Errorf("the readers saw %v of %d", seen, before)
	}
	if kept := len(idle.Read()); kept > 24 {
		t.Errorf("%d events were kept for a reader that never read", kept)
	}
}

func TestATableBehavesLikeAMapAndNeverReusesAHandle(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var table ecs.Table[int]
	model, handles := map[ecs.Handle[int]]int{}, []ecs.Handle[int]{{}}
	for step := range 5000 {
		handle := handles[max(0, len(handles)-1-random.IntN(20))]
		want, held := model[handle]
		got, ok := table.Get(handle)
		switch random.IntN(3) {
		case 0:
			added := table.Add(step)
			if slices.Contains(handles, added) {
				t.Fatalf("handle %v was given out twice", added)
			}
			model[added], handles = step, append(handles, added)
		case 1:
			if ok = ok && table.Set(handle, -step); held {
				model[handle] = -step
			}
		default:
			ok = table.Remove(handle)
			delete(model, handle)
		}
		if got != want || ok != held || table.Len() != len(model) {
			t.Fatalf("step %d: got %d, %v with %d rows; want %d, %v with %d", step, got, ok, table.Len(), want, held, len(model))
		}
	}
	if values, expected := slices.Sorted(table.Values()), slices.Sorted(maps.Values(model)); !slices.Equal(values, expected) {
		t.Errorf("Values yields %v, expected %v", values, expected)
	}
}

func TestATickAllocatesNothing(t *testing.T) {
	s := ecs.NewSchedule()
	events, healths, total := ecs.EventsOf[int](s), generic.NewMap1[health](s.World()), 0
	reader := events.Reader()
	s.Add(ecs.Simulate, "churn", func(*ecs.World) {
		events.Send(1)
		s.Commands().Despawn(healths.New())
	})
	s.Add(ecs.React, "count", func(*ecs.World) { total += len(reader.Read()) })
	s.Tick()
	s.Tick()
	if allocations := testing.AllocsPerRun(100, s.Tick); allocations != 0 || total != 103 {
		t.Errorf("%v allocations, and %d events", allocations, total)
	}
}
