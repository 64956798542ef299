package filelock

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/overland-engine/overland/internal/fileerror"
)

const retryDelay = 10 * time.Millisecond

// Shared waits until nobody holds the lock alone, and shares it. The file stays after release.
func Shared(ctx context.Context, path string) (release func() error, err error) {
	lock := newLock(path)
	if _, err := lock.TryRLockContext(ctx, retryDelay); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return nil, fileerror.Name(path, err)
	}
	return lock.Close, nil
}

// TryAlone takes a lock that others may hold [Shared], if none of them does.
func TryAlone(path string) (release func() error, ok bool) {
	lock := newLock(path)
	ok, err := lock.TryLock()
	return lock.Close, ok || errors.Is(err, errors.ErrUnsupported)
}

// Exclusive waits for a lock that is never shared. Releasing it removes its file.
func Exclusive(ctx context.Context, path string) (release func(), err error) {
	for {
		lock := newLock(path)
		_, err := lock.TryLockContext(ctx, retryDelay)
		if errors.Is(err, errors.ErrUnsupported) {
			return func() {}, nil
		}
		if err != nil {
			return nil, fileerror.Name(path, err)
		}
		if !wasRemoved(lock) {
			return func() { removeAndClose(lock) }, nil
		}
		_ = lock.Close()
	}
}

func newLock(path string) *flock.Flock {
	return flock.New(path, flock.SetPermissions(0o666))
}

// wasRemoved reports whether the last holder removed the file between its being opened and locked.
func wasRemoved(lock *flock.Flock) bool {
	held, err := lock.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(lock.Path())
	return err != nil || !os.SameFile(held, named)
}

func removeAndClose(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Close()
	if err != nil {
		// Windows removes only a file that nobody has open, which is just as safe.
		_ = os.Remove(lock.Path())
	}
}
