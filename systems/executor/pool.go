package executor

import (
	"context"
	"runtime"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/internal/flight"
)

// AllProcessors is the value of a pool's Processors that leaves none for the frame.
const AllProcessors = -1

// Pool gives each job a goroutine to wait in, and lets only a few compute at once, by priority. The
// engine limits how many jobs there are. The zero value is ready to use and needs no closing.
type Pool struct {
	// Processors is how many jobs may compute at once. Zero leaves one processor for the frame,
	// except in a hurry on a machine that has only two.
	Processors int

	turns   flight.Turns
	hurried bool
}

// Start implements [Executor].
func (p *Pool) Start(job Job) {
	p.setLimit()
	start(job, gate{&p.turns})
}

// Hurry implements [Hurrier].
func (p *Pool) Hurry(hurried bool) {
	p.hurried = hurried
	p.setLimit()
}

func (p *Pool) setLimit() {
	limit, all := p.Processors, runtime.GOMAXPROCS(0)
	switch {
	case limit > 0:
	// With more than two, the frame's processor would add too little to be worth a slower frame.
	case limit < 0, p.hurried && all == 2:
		limit = all
	default:
		limit = max(1, all-1)
	}
	p.turns.SetLimit(limit)
}

// Now implements [Executor].
func (p *Pool) Now() time.Time { return time.Now() }

func start(job Job, through assets.Gate) {
	go job.Run(assets.WithGate(flight.WithPriority(job.Context(), job.Priority), through))
}

// gate is the way into a pool's processors.
type gate struct{ turns *flight.Turns }

func (g gate) Enter(ctx context.Context) error {
	err := g.turns.Enter(ctx)
	// Go runs a goroutine that has just been woken before any other, so a chain of turns would keep the
	// frame from a processor.
	runtime.Gosched()
	return err
}

func (g gate) Leave() { g.turns.Leave() }
