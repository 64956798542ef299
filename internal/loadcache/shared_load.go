package loadcache

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/overland-engine/overland/internal/flight"
)

// sharedLoad is one call of a load function, shared by the concurrent callers of [Cache.GetOrLoad].
type sharedLoad[V any] struct {
	*future[V]
	cancel context.CancelFunc
	// callerCount is guarded by the cache's mutex.
	callerCount int
	// priorities has the priority of every caller that has joined. The slice is copied on write, so that
	// a semaphore reads it without a lock.
	priorities atomic.Pointer[[]flight.Priority]
}

// newSharedLoad returns a load with one caller, and the context to run it in. That context has the
// values of ctx but not its cancellation.
func newSharedLoad[V any](ctx context.Context) (*sharedLoad[V], context.Context) {
	s := &sharedLoad[V]{future: newFuture[V](), callerCount: 1}
	s.priorities.Store(&[]flight.Priority{flight.GetPriority(ctx)})
	ctx, s.cancel = context.WithCancel(flight.WithPriority(context.WithoutCancel(ctx), s.getHighestPriority))
	return s, ctx
}

func (s *sharedLoad[V]) addCaller(ctx context.Context) {
	s.callerCount++
	s.priorities.Store(new(append(slices.Clip(*s.priorities.Load()), flight.GetPriority(ctx))))
}

func (s *sharedLoad[V]) getHighestPriority() float32 {
	priorities := *s.priorities.Load()
	highest := priorities[0]()
	for _, priority := range priorities[1:] {
		highest = max(highest, priority())
	}
	return highest
}
