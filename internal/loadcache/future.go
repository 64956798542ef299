package loadcache

import (
	"context"
	"fmt"

	"github.com/overland-engine/overland/internal/flight"
)

// future is the result of a function that runs on another goroutine. It is valid once done is closed.
type future[V any] struct {
	done  chan struct{}
	value V
	err   error
}

func newFuture[V any]() *future[V] {
	return &future[V]{done: make(chan struct{}), err: flight.ErrExited}
}

// run stores the result of operation. If operation panics or calls runtime.Goexit, the result is an
// error. onResult, unless nil, is called before done is closed.
func (f *future[V]) run(operation func() (V, error), onResult func()) {
	defer close(f.done)
	defer func() {
		if cause := recover(); cause != nil {
			f.err = fmt.Errorf("the load panicked: %v", cause)
		}
		if onResult != nil {
			onResult()
		}
	}()
	f.value, f.err = operation()
}

// waitForResult returns the result, or the error of ctx if ctx is cancelled first.
func (f *future[V]) waitForResult(ctx context.Context) (zero V, err error) {
	select {
	case <-f.done:
		return f.value, f.err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}

// RunAbandonable runs an operation that takes no context, such as a read of an fs.FS, on a new
// goroutine. It returns when operation does or when ctx is cancelled. A panic is returned as an error.
func RunAbandonable[V any](ctx context.Context, operation func() (V, error)) (V, error) {
	result := newFuture[V]()
	go result.run(operation, nil)
	return result.waitForResult(ctx)
}
