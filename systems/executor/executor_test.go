package executor_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/systems/executor"
)

// job computes by calling work, and sends how that ended.
type job struct {
	ctx      context.Context
	priority float32
	work     func()
	ended    chan error
}

func newJob(ctx context.Context, priority float32, work func()) *job {
	return &job{ctx, priority, work, make(chan error, 1)}
}

func (j *job) Context() context.Context { return j.ctx }
func (j *job) Priority() float32        { return j.priority }
func (j *job) Fail(err error)           { j.ended <- err }

func (j *job) Run(ctx context.Context) {
	_, err := assets.Compute(ctx, func() (int, error) {
		j.work()
		return 0, nil
	})
	j.ended <- err
}

func TestAPoolComputesByPriorityAndSkipsWhatIsCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, busy := &executor.Pool{Processors: 1}, make(chan struct{})
		pool.Start(newJob(t.Context(), 0, func() { <-busy }))
		synctest.Wait()
		var order []float32
		for _, priority := range []float32{2, 5, 1, 4} {
			pool.Start(newJob(t.Context(), priority, func() { order = append(order, priority) }))
		}
		ctx, cancel := context.WithCancel(t.Context())
		unwanted := newJob(ctx, 9, func() { t.Error("a cancelled job computed") })
		pool.Start(unwanted)
		synctest.Wait()
		cancel()
		if err := <-unwanted.ended; !errors.Is(err, context.Canceled) || len(order) != 0 {
			t.Errorf("the cancelled job ended with %v, and %v ran while the processor was taken", err, order)
		}
		close(busy)
		synctest.Wait()
		if !slices.Equal(order, []float32{5, 4, 2, 1}) {
			t.Errorf("the order was %v", order)
		}
	})
}

func TestUnreliableDelaysEveryJobAndFailsItsShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		poor, began := executor.Unreliable(new(executor.Pool), time.Second, 0.2, 1), time.Now()
		jobs, failed := make([]*job, 1000), 0
		for i := range jobs {
			jobs[i] = newJob(t.Context(), 0, func() {})
			poor.Start(jobs[i])
		}
		for _, j := range jobs {
			if _, later := errors.AsType[*assets.TryAgainError](<-j.ended); later {
				failed++
			}
		}
		if waited := time.Since(began); failed < 160 || failed > 240 || waited != time.Second { // on the bubble's fake clock
			t.Errorf("%d of 1000 failed, in %v", failed, waited)
		}
	})
}

func TestAHurriedPoolTakesTheSecondOfTwoProcessorsAndGivesItBack(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	synctest.Test(t, func(t *testing.T) {
		pool, finish := new(executor.Pool), make(chan struct{})
		defer close(finish)
		var begun atomic.Int32
		expect := func(want int32) {
			t.Helper()
			if synctest.Wait(); begun.Load() != want {
				t.Errorf("%d jobs have begun, not %d", begun.Load(), want)
			}
		}
		for range 4 {
			pool.Start(newJob(t.Context(), 0, func() {
				begun.Add(1)
				<-finish
			}))
		}
		expect(1)
		pool.Hurry(true)
		expect(2)
		pool.Hurry(false)
		finish <- struct{}{}
		expect(2)
		finish <- struct{}{}
		expect(3)
	})
}
