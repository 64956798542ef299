package retry

import (
	"context"
	"errors"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/internal/fileerror"
)

// How long to keep trying, while a user waits for a world to open and during a bake.
const (
	Opening = 8 * time.Second
	Baking  = 2 * time.Minute
)

// For asks again, a few times, while the answer is an [assets.TryAgainError] and the next attempt
// would start within patience of the first.
func For[T any](ctx context.Context, patience time.Duration, ask func() (T, error)) (T, error) {
	const attempts = 8
	deadline := time.Now().Add(patience)
	for attempt := 1; ; attempt++ {
		value, err := ask()
		passing, ok := errors.AsType[*assets.TryAgainError](err)
		if !ok || attempt == attempts {
			return value, err
		}
		wait := max(passing.After, 50*time.Millisecond<<attempt)
		if wait > time.Until(deadline) {
			return value, err
		}
		if err := Sleep(ctx, wait); err != nil {
			return value, err
		}
	}
}

// Sleep returns nil after delay, or the error of ctx if ctx ends first.
func Sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// IsPassing reports whether an error says nothing about the thing that was asked for.
func IsPassing(err error) bool {
	_, tryAgain := errors.AsType[*assets.TryAgainError](err)
	return tryAgain || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// MayPersist reports whether err is an [assets.TryAgainError] with MayPersist set.
func MayPersist(err error) bool {
	transient, ok := errors.AsType[*assets.TryAgainError](err)
	return ok && transient.MayPersist
}

// Name is [fileerror.Name], except that a passing failure has the name inside it: that is the part
// which the engine reports.
func Name(name string, err error) error {
	if passing, ok := errors.AsType[*assets.TryAgainError](err); ok {
		return &assets.TryAgainError{Err: fileerror.Name(name, err), After: passing.After, MayPersist: passing.MayPersist}
	}
	return fileerror.Name(name, err)
}
