// Package loadqueue runs loads on an executor within the budget's load allowance, and returns their
// results to the main thread.
package loadqueue

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/overland-engine/overland/systems/executor"
	"github.com/overland-engine/overland/systems/internal/budget"
)

// maxRunningCount bounds the goroutines, files and connections that loads hold at once.
const maxRunningCount = 128

// Queue tracks the jobs in flight. Each belongs to an Owner. Its methods are for the main thread.
type Queue[Owner any] struct {
	executor     executor.Executor
	budget       *budget.Budget
	startTime    time.Time
	jitter       *rand.Rand
	runningCount int
	hurried      bool
	// finished has the jobs that the main thread has received and not yet consumed.
	finished []*Job[Owner]

	// mutex guards posted and closed, which the jobs' goroutines access.
	mutex  sync.Mutex
	posted []*Job[Owner]
	closed bool
}

// New returns an empty queue that charges reservations to the Loads account of memory.
func New[Owner any](jobExecutor executor.Executor, memory *budget.Budget) *Queue[Owner] {
	return &Queue[Owner]{executor: jobExecutor, budget: memory, startTime: jobExecutor.Now(), jitter: rand.New(rand.NewPCG(1, 2))}
}

// GetTime returns the time since New on the executor's clock.
func (q *Queue[Owner]) GetTime() time.Duration { return q.executor.Now().Sub(q.startTime) }

// GetRunningCount returns the number of jobs that have started and have not been consumed.
func (q *Queue[Owner]) GetRunningCount() int { return q.runningCount }

// Start runs work on the executor, with the pprof labels of labels, and reserves byteCount bytes until the
// job is consumed. It returns nil if the load allowance or the job limit does not permit that now.
//
// A reservation is capped at three quarters of the allowance, so a load of any size can run, one at a
// time, while small loads continue.
func (q *Queue[Owner]) Start(labels context.Context, owner *Owner, work Work, byteCount int64, priority float32) *Job[Owner] {
	allowance := q.budget.GetLoadAllowance()
	byteCount = min(max(byteCount, 0), allowance/4*3)
	if q.runningCount == maxRunningCount || q.budget.GetCharged(budget.Loads)+byteCount > allowance || q.budget.GetFreeBytes() < 0 {
		return nil
	}
	q.budget.Charge(budget.Loads, byteCount)
	q.runningCount++
	job := &Job[Owner]{Owner: owner, reservedBytes: byteCount, work: work, queue: q}
	job.ctx, job.cancel = context.WithCancel(labels)
	job.SetPriority(priority)
	q.executor.Start(job)
	return job
}

// Cancel cancels job's context and clears its Owner. Its memory stays reserved until it is consumed.
func (q *Queue[Owner]) Cancel(job *Job[Owner]) {
	job.cancel()
	job.Owner = nil
}

func (q *Queue[Owner]) postResult(job *Job[Owner]) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if !q.closed {
		q.posted = append(q.posted, job)
	}
}

// Poll calls consume for each finished job that has not been cancelled, highest priority first. A job
// for which consume returns false stays in the queue until the next call.
func (q *Queue[Owner]) Poll(consume func(job *Job[Owner]) bool) {
	q.mutex.Lock()
	q.finished = append(q.finished, q.posted...)
	clear(q.posted)
	q.posted = q.posted[:0]
	q.mutex.Unlock()

	slices.SortStableFunc(q.finished, func(a, b *Job[Owner]) int { return cmp.Compare(b.Priority(), a.Priority()) })
	q.finished = slices.DeleteFunc(q.finished, func(job *Job[Owner]) bool {
		if job.Owner != nil && !consume(job) {
			return false
		}
		q.budget.Charge(budget.Loads, -job.reservedBytes)
		q.runningCount--
		job.cancel()
		return true
	})
}

// GetRetryTime returns when a load that has failed attemptCount times before may start again. The delay
// doubles from firstDelay to maxDelay, is at least minDelay, and has jitter so that loads which failed
// together do not retry together.
func (q *Queue[Owner]) GetRetryTime(attemptCount int, firstDelay, maxDelay, minDelay time.Duration) time.Duration {
	delay := min(firstDelay<<min(max(attemptCount, 0), 20), maxDelay)
	delay = delay/2 + time.Duration(q.jitter.Int64N(int64(delay)))
	const maxRetryAfter = 100 * 365 * 24 * time.Hour // prevents overflow
	return q.GetTime() + max(delay, min(minDelay, maxRetryAfter))
}

// UpdateHurry hurries the executor from when a third of the visible assets are pending until a twentieth
// are. That happens at a start or after a teleport, and not in steady travel.
func (q *Queue[Owner]) UpdateHurry(pendingCount, visibleCount int) {
	hurried := 3*pendingCount > visibleCount || q.hurried && 20*pendingCount > visibleCount
	if hurried == q.hurried {
		return
	}
	q.hurried = hurried
	if hurrier, ok := q.executor.(executor.Hurrier); ok {
		hurrier.Hurry(hurried)
	}
}

// Close discards finished jobs and all later results, and releases every reservation.
func (q *Queue[Owner]) Close() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.posted = nil
	q.finished = nil
	q.closed = true
	q.runningCount = 0
	q.budget.Charge(budget.Loads, -q.budget.GetCharged(budget.Loads))
}
