package loadqueue

import (
	"context"
	"fmt"
	"math"
	"runtime/pprof"
	"sync/atomic"

	"github.com/overland-engine/overland/internal/flight"
)

// Work is the part of a load that runs on the executor. It must not access the main thread's state.
type Work func(ctx context.Context) (any, error)

// Job is one attempt at a load. It implements executor.Job.
type Job[Owner any] struct {
	// Owner is nil once the job is cancelled. It and Outdated belong to the main thread.
	Owner *Owner
	// Outdated is true if the source's data changed after the job started.
	Outdated bool
	// Result and Err are valid once [Queue.Poll] has returned the job.
	Result any
	Err    error

	reservedBytes int64
	ctx           context.Context
	cancel        context.CancelFunc
	priority      atomic.Uint32
	work          Work
	queue         *Queue[Owner]
}

// Context implements executor.Job.
func (j *Job[Owner]) Context() context.Context { return j.ctx }

// Priority implements executor.Job.
func (j *Job[Owner]) Priority() float32 { return math.Float32frombits(j.priority.Load()) }

// SetPriority changes the order in which the job gets processors and connections.
func (j *Job[Owner]) SetPriority(priority float32) { j.priority.Store(math.Float32bits(priority)) }

// Run implements executor.Job. A panic or a call of runtime.Goexit in the work becomes Err.
func (j *Job[Owner]) Run(ctx context.Context) {
	pprof.SetGoroutineLabels(ctx)
	j.Err = flight.ErrExited
	defer func() {
		if cause := recover(); cause != nil {
			j.Err = fmt.Errorf("a load panicked: %v", cause)
		}
		j.queue.postResult(j)
	}()
	j.Result, j.Err = j.work(ctx)
}

// Fail implements executor.Job.
func (j *Job[Owner]) Fail(err error) {
	j.Err = err
	j.queue.postResult(j)
}
