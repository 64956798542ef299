package executor

import (
	"context"
	"time"
)

// Executor runs jobs. Its methods are called from the main thread only.
type Executor interface {
	// Start must not wait. It sees to it that the job's Run or Fail is called, once, and soon if the
	// job's context has ended.
	Start(job Job)
	// Now is the clock by which the engine backs off and limits its ticks.
	Now() time.Time
}

// Hurrier is an [Executor] that can load sooner at the cost of slower frames.
type Hurrier interface {
	// Hurry is called with true when most of what viewers see is late, as after a teleport, and with
	// false when little is.
	Hurry(hurried bool)
}

// Job is one load. Its methods may be called from any goroutine.
type Job interface {
	// Context ends when nobody wants the result.
	Context() context.Context
	// Priority is higher for what is needed sooner. It changes as viewers move.
	Priority() float32
	// Run does the work and delivers the result. ctx is, or derives from, the job's context.
	Run(ctx context.Context)
	// Fail delivers an error without doing the work.
	Fail(err error)
}
