package flight

import (
	"context"
	"math"
)

// Priority says how soon work is needed now: higher is sooner. It is called from any goroutine, and
// must not wait.
type Priority func() float32

type priorityKey struct{}

// WithPriority returns a context whose work takes [Turns] with a priority.
func WithPriority(ctx context.Context, priority Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, priority)
}

// GetPriority returns the priority of ctx. A context without one has the maximum: it does not belong
// to a background load, so a caller is blocked on it.
func GetPriority(ctx context.Context) Priority {
	if priority, ok := ctx.Value(priorityKey{}).(Priority); ok {
		return priority
	}
	return func() float32 { return math.MaxFloat32 }
}

// IsBackground reports whether only background loads wait for the work of ctx.
func IsBackground(ctx context.Context) bool { return GetPriority(ctx)() < math.MaxFloat32 }
