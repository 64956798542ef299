package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for each number below count, starting them in order, and stops at the first error.
func Each(parent context.Context, count int, work func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(parent)
	var next atomic.Int64
	// The two spare workers keep the cores busy while others wait for the disk.
	for range min(count, runtime.GOMAXPROCS(0)+2) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := work(ctx, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return parent.Err()
}
