package executor

import (
	"context"
	"runtime"
	"time"

	"github.com/overland-engine/overland/internal/flight"
)

// A slice is half as long as the pause before it, so that slow frames do not starve the loads.
const shortestSlice, longestSlice = 4 * time.Millisecond, 12 * time.Millisecond

// Sliced returns an executor for a thread that loads share with the frame. Jobs compute one at a
// time, by priority, in slices of 4 to 12 ms. Work is never interrupted, so a slice overruns until
// the work ends or calls [assets.Yield].
//
// pause is called before each slice, on a goroutine of its own. It must let whatever else wants the
// thread have it, and then return.
func Sliced(pause func()) Executor {
	s := &sliced{pause: pause}
	s.turns.SetLimit(1)
	return s
}

// sliced keeps its one turn to itself between slices.
type sliced struct {
	turns flight.Turns
	pause func()
	// ends belongs to whoever has the turn.
	ends time.Time
}

func (s *sliced) Start(job Job) { start(job, slicedGate{s}) }

func (s *sliced) Now() time.Time { return time.Now() }

type slicedGate struct {
	sliced *sliced
}

func (g slicedGate) Enter(ctx context.Context) error {
	// A job that finds the turn free may have been started by a frame that is not yet on screen.
	if g.sliced.turns.EnterIfEmpty() {
		g.sliced.ends = time.Time{}
		g.Leave()
	}
	return g.sliced.turns.Enter(ctx)
}

func (g slicedGate) Yield() { g.sliced.pauseIfDue() }

// Leave does not wait, so a result is delivered before the pause.
func (g slicedGate) Leave() {
	go func() {
		runtime.Gosched() // the job's next piece joins the queue before one is chosen
		g.sliced.pauseIfDue()
		g.sliced.turns.Leave()
	}()
}

func (s *sliced) pauseIfDue() {
	began := time.Now()
	if began.Before(s.ends) {
		return
	}
	s.pause()
	now := time.Now()
	s.ends = now.Add(min(max(now.Sub(began)/2, shortestSlice), longestSlice))
}
