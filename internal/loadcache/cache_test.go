package loadcache_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/overland-engine/overland/internal/flight"
	"github.com/overland-engine/overland/internal/loadcache"
)

// fixture is a cache whose loads block until the test completes them. It is for a synctest bubble.
type fixture struct {
	t     *testing.T
	cache *loadcache.Cache[string, int64]
	// loads has every load that has started, in order.
	loads []blockedLoad
}

type blockedLoad struct {
	ctx    context.Context
	result chan int64
}

// call is one call of GetOrLoad.
type call struct {
	cancel      context.CancelFunc
	hasReturned bool
	value       int64
	err         error
}

func runWithFixture(t *testing.T, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		test(t, &fixture{t: t, cache: loadcache.New[string](1<<20, getSize)})
	})
}

func (f *fixture) startCall(key string) *call {
	ctx, cancel := context.WithCancel(f.t.Context())
	c := &call{cancel: cancel}
	go func() {
		c.value, c.err = f.cache.GetOrLoad(ctx, key, func(ctx context.Context, _ string) (int64, error) {
			result := make(chan int64)
			f.loads = append(f.loads, blockedLoad{ctx, result})
			return <-result, nil
		})
		c.hasReturned = true
	}()
	synctest.Wait()
	return c
}

func (f *fixture) cancelCall(c *call) {
	c.cancel()
	synctest.Wait()
}

func (f *fixture) completeLoad(index int, value int64) {
	f.loads[index].result <- value
	synctest.Wait()
}

func (f *fixture) checkResult(c *call, expected int64, expectedErr error) {
	f.t.Helper()
	if !c.hasReturned || c.value != expected || !errors.Is(c.err, expectedErr) {
		f.t.Errorf("call = %+v, expected it to return %d, %v", *c, expected, expectedErr)
	}
}

// checkCached takes an expected value of 0 to mean that key is not cached.
func (f *fixture) checkCached(key string, expected int64) {
	f.t.Helper()
	if value, _ := f.cache.Get(key); value != expected {
		f.t.Errorf("Get(%q) = %d, expected %d", key, value, expected)
	}
}

func TestALoadIsSharedAndOutlivesItsFirstCaller(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		first, second := f.startCall("a"), f.startCall("a")
		f.cancelCall(first)
		f.checkResult(first, 0, context.Canceled)
		if len(f.loads) != 1 || f.loads[0].ctx.Err() != nil {
			t.Errorf("load count = %d with context error %v, expected 1 and nil", len(f.loads), f.loads[0].ctx.Err())
		}
		f.completeLoad(0, 7)
		f.checkResult(second, 7, nil)
		f.checkResult(f.startCall("a"), 7, nil)
	})
}

func TestTheLastCallerCancelsTheLoadAndWaitsForIt(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		cancelled := f.startCall("a")
		f.cancelCall(cancelled)
		if err := f.loads[0].ctx.Err(); err == nil || cancelled.hasReturned {
			t.Errorf("load context error = %v and hasReturned = %v, expected cancellation and false", err, cancelled.hasReturned)
		}
		later := f.startCall("a")
		f.completeLoad(0, 1)
		f.checkResult(cancelled, 0, context.Canceled)
		f.checkCached("a", 0)
		f.completeLoad(1, 2)
		f.checkResult(later, 2, nil)
		f.checkCached("a", 2)
	})
}

func TestInvalidationDetachesMatchingLoads(t *testing.T) {
	for name, invalidate := range map[string]func(*loadcache.Cache[string, int64]){
		"Remove":     func(c *loadcache.Cache[string, int64]) { c.Remove("a") },
		"RemoveFunc": func(c *loadcache.Cache[string, int64]) { c.RemoveFunc(func(key string) bool { return key == "a" }) },
	} {
		for orderName, order := range map[string][]int{"stale first": {0, 2}, "stale last": {2, 0}} {
			t.Run(name+"/"+orderName, func(t *testing.T) {
				runWithFixture(t, func(_ *testing.T, f *fixture) {
					stale, unrelated := f.startCall("a"), f.startCall("b")
					invalidate(f.cache)
					fresh := f.startCall("a")
					var expected int64
					for _, index := range order {
						f.completeLoad(index, int64(10+index))
						if index == 2 {
							expected = 12
						}
						f.checkCached("a", expected)
					}
					f.completeLoad(1, 11)
					f.checkResult(stale, 10, nil)
					f.checkResult(unrelated, 11, nil)
					f.checkResult(fresh, 12, nil)
					f.checkCached("b", 11)
				})
			})
		}
	}
}

func TestALoadInFlightDoesNotOverwriteAnAddedValue(t *testing.T) {
	runWithFixture(t, func(_ *testing.T, f *fixture) {
		stale := f.startCall("a")
		f.cache.Add("a", 2)
		f.completeLoad(0, 1)
		f.checkResult(stale, 1, nil)
		f.checkCached("a", 2)
	})
}

func TestTheZeroCacheSharesLoadsAndCachesNothing(t *testing.T) {
	runWithFixture(t, func(_ *testing.T, f *fixture) {
		f.cache = new(loadcache.Cache[string, int64])
		first, second := f.startCall("a"), f.startCall("a")
		f.completeLoad(0, 7)
		f.checkResult(first, 7, nil)
		f.checkResult(second, 7, nil)
		f.checkCached("a", 0)
	})
}

func TestACancelledCallerStartsNoLoad(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := loadcache.New[int](1000, getSize).GetOrLoad(ctx, 0, func(context.Context, int) (int64, error) {
		t.Error("load was called")
		return 0, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v, expected cancellation", err)
	}
}

func TestALoadHasTheHighestPriorityOfItsCallers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var semaphore flight.Turns
		var cache loadcache.Cache[string, int]
		order := ""
		startCall := func(key string, priority float32) {
			ctx := flight.WithPriority(t.Context(), func() float32 { return priority })
			go func() {
				_, _ = cache.GetOrLoad(ctx, key, func(ctx context.Context, key string) (int, error) {
					err := semaphore.Enter(ctx)
					order += key
					semaphore.Leave()
					return 0, err
				})
			}()
			synctest.Wait()
		}
		semaphore.SetLimit(1)
		if !semaphore.EnterIfEmpty() || semaphore.EnterIfEmpty() {
			t.Fatal("EnterIfEmpty did not succeed exactly once")
		}
		startCall("a", 2)
		startCall("b", 1)
		startCall("c", 2)
		startCall("b", 3)
		semaphore.Leave()
		synctest.Wait()
		if order != "bac" {
			t.Errorf(`load order = %q, expected "bac"`, order)
		}
	})
}

func TestAPanicOrGoexitIsAnErrorAndIsNotCached(t *testing.T) {
	for expected, abort := range map[string]func(){
		"panicked: bad index":    func() { panic("bad index") },
		flight.ErrExited.Error(): runtime.Goexit,
	} {
		operation := func() (int64, error) {
			abort()
			return 1, nil
		}
		cache := loadcache.New[int](1000, getSize)
		_, loadErr := cache.GetOrLoad(t.Context(), 0, func(context.Context, int) (int64, error) { return operation() })
		_, runErr := loadcache.RunAbandonable(t.Context(), operation)
		for _, err := range []error{loadErr, runErr} {
			if err == nil || !strings.Contains(err.Error(), expected) {
				t.Errorf("error = %v, expected %q", err, expected)
			}
		}
		if byteCount := cache.Bytes(); byteCount != 0 {
			t.Errorf("Bytes = %d, expected 0", byteCount)
		}
	}
}

func TestRunAbandonableReturnsWhileTheOperationIsBlocked(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	unblock := make(chan int)
	defer close(unblock)
	_, err := loadcache.RunAbandonable(ctx, func() (int, error) {
		cancel()
		return <-unblock, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v, expected cancellation", err)
	}
}

func TestACacheHitDoesNotAllocate(t *testing.T) {
	cache := loadcache.New[int](1000, getSize)
	cache.Add(1, 1)
	load := func(context.Context, int) (int64, error) { return 0, errLoadFailed }
	if count := testing.AllocsPerRun(100, func() { _, _ = cache.GetOrLoad(t.Context(), 1, load) }); count != 0 {
		t.Errorf("allocation count = %v, expected 0", count)
	}
}
