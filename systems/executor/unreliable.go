package executor

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/overland-engine/overland/assets"
)

// Unreliable returns an executor that stands for a poor network: each job waits for latency in real
// time, and then failRate of them fail for the moment.
func Unreliable(inner Executor, latency time.Duration, failRate float64, seed uint64) Executor {
	return &unreliable{inner, latency, failRate, rand.New(rand.NewPCG(seed, 0))}
}

type unreliable struct {
	Executor
	latency  time.Duration
	failRate float64
	random   *rand.Rand
}

func (u *unreliable) Start(job Job) {
	u.Executor.Start(lateJob{job, u.latency, u.random.Float64() < u.failRate})
}

func (u *unreliable) Hurry(hurried bool) {
	if inner, ok := u.Executor.(Hurrier); ok {
		inner.Hurry(hurried)
	}
}

type lateJob struct {
	Job
	latency time.Duration
	fails   bool
}

func (j lateJob) Run(ctx context.Context) {
	select {
	case <-ctx.Done():
		j.Fail(ctx.Err())
	case <-time.After(j.latency):
		if j.fails {
			j.Fail(&assets.TryAgainError{Err: errors.New("a load failed on purpose")})
		} else {
			j.Job.Run(ctx)
		}
	}
}
