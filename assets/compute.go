package assets

import "context"

// Gate limits how many loads use the processor at once. An executor puts one in each load's context.
type Gate interface {
	// Enter waits for a turn. Unless it fails, Leave must follow.
	Enter(ctx context.Context) error
	Leave()
}

type gateKey struct{}

// WithGate returns a context in which [Compute] passes through gate.
func WithGate(ctx context.Context, gate Gate) context.Context {
	return context.WithValue(ctx, gateKey{}, gate)
}

// Compute runs work once a processor is free for it, so that many loads may wait on a disk or a
// network while only a few compete with the frame. The work must not wait, nor call Compute again.
func Compute[T any](ctx context.Context, work func() (T, error)) (T, error) {
	if gate, ok := ctx.Value(gateKey{}).(Gate); ok {
		if err := gate.Enter(ctx); err != nil {
			var none T
			return none, err
		}
		defer gate.Leave()
	}
	return work()
}

// Yield lets a frame that shares the thread, as in a browser, come between two parts of the work of
// one [Compute]. The work keeps its turn, and must hold no lock. Elsewhere it does nothing.
func Yield(ctx context.Context) {
	if gate, ok := ctx.Value(gateKey{}).(interface{ Yield() }); ok {
		gate.Yield()
	}
}
