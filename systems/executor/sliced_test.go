package executor_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/systems/executor"
)

func TestSlicedComputesNothingUntilItHasPausedAndThenGoesByPriority(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		frame := make(chan struct{})
		sliced := executor.Sliced(func() { <-frame })
		var order []float32
		for _, priority := range []float32{2, 5, 1, 4} {
			sliced.Start(newJob(t.Context(), priority, func() { order = append(order, priority) }))
		}
		ctx, cancel := context.WithCancel(t.Context())
		unwanted := newJob(ctx, 9, func() { t.Error("a cancelled job computed") })
		sliced.Start(unwanted)
		synctest.Wait()
		cancel()
		if err := <-unwanted.ended; !errors.Is(err, context.Canceled) || len(order) != 0 {
			t.Errorf("the cancelled job ended with %v, and %v ran during the pause", err, order)
		}
		frame <- struct{}{}
		synctest.Wait()
		if !slices.Equal(order, []float32{5, 4, 2, 1}) {
			t.Errorf("the order was %v", order)
		}

		late := newJob(t.Context(), 0, func() {})
		sliced.Start(late)
		synctest.Wait()
		if len(late.ended) > 0 {
			t.Error("a job that found the executor idle computed without a pause")
		}
		close(frame)
		if err := <-late.ended; err != nil {
			t.Error(err)
		}
	})
}

func TestSlicesFollowThePausesWithinBounds(t *testing.T) {
	const ms = time.Millisecond // on the bubble's fake clock
	for name, c := range map[string]struct {
		pause, piece time.Duration
		perSlice     []int
	}{
		"quick frames":    {pause: 1 * ms, piece: 1 * ms, perSlice: []int{4, 4, 4, 2}},
		"slow frames":     {pause: 16 * ms, piece: 1 * ms, perSlice: []int{8, 6}},
		"a stalled frame": {pause: time.Second, piece: 1 * ms, perSlice: []int{12, 2}},
		"long pieces":     {pause: 1 * ms, piece: 50 * ms, perSlice: []int{1, 1, 1, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var perSlice []int
				sliced := executor.Sliced(func() {
					time.Sleep(c.pause)
					perSlice = append(perSlice, 0)
				})
				for _, pieces := range c.perSlice {
					for range pieces {
						sliced.Start(newJob(t.Context(), 0, func() {
							perSlice[len(perSlice)-1]++
							time.Sleep(c.piece)
						}))
					}
				}
				time.Sleep(time.Hour)
				synctest.Wait()
				if !slices.Equal(perSlice, c.perSlice) {
					t.Errorf("the slices held %v pieces, not %v", perSlice, c.perSlice)
				}
			})
		})
	}
}

func TestSlicedDeliversAResultBeforeItPausesAndSurvivesACancelledQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		frame := make(chan struct{})
		sliced := executor.Sliced(func() { <-frame })
		ctx, cancel := context.WithCancel(t.Context())
		sliced.Start(newJob(ctx, 0, func() { t.Error("a cancelled job computed") }))
		synctest.Wait()
		cancel()
		synctest.Wait()
		frame <- struct{}{}
		synctest.Wait()

		long := newJob(t.Context(), 0, func() { time.Sleep(time.Second) })
		sliced.Start(long)
		frame <- struct{}{}
		if err := <-long.ended; err != nil {
			t.Error(err)
		}
		close(frame)
	})
}

// yielding computes in pieces of a millisecond.
type yielding struct {
	*job
	pieces int
}

func (y yielding) Run(ctx context.Context) {
	_, err := assets.Compute(ctx, func() (int, error) {
		for range y.pieces {
			y.work()
			time.Sleep(time.Millisecond)
			assets.Yield(ctx)
		}
		return 0, nil
	})
	y.ended <- err
}

func TestWorkThatYieldsSpansSlicesAndKeepsItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		order := ""
		sliced := executor.Sliced(func() {
			time.Sleep(time.Millisecond)
			order += "|"
		})
		sliced.Start(yielding{newJob(t.Context(), 0, func() { order += "a" }), 10})
		time.Sleep(2 * time.Millisecond)
		sliced.Start(newJob(t.Context(), 9, func() { order += "b" }))
		time.Sleep(time.Hour)
		synctest.Wait()
		if order != "|aaaa|aaaa|aab" {
			t.Errorf("the order was %s", order)
		}
	})
}
