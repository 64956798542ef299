package wow

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// rightOfWay lets near ground go before summaries. The engine ranks loads as if all cost the same,
// but a coarse node may have hundreds of tiles to summarise, and would hold up the ground underfoot
// for as long. The zero value is ready to use.
type rightOfWay struct {
	mutex sync.Mutex
	// holders has a channel for each load, which is closed when it ends.
	holders map[chan struct{}]bool
}

// take is for a load that never yields.
func (r *rightOfWay) take() (release func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.holders == nil {
		r.holders = map[chan struct{}]bool{}
	}
	ended := make(chan struct{})
	r.holders[ended] = true
	return func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		delete(r.holders, ended)
		close(ended)
	}
}

// yield waits only for the loads that have already begun, so a viewer who never stops starves nothing.
func (r *rightOfWay) yield(ctx context.Context) error {
	r.mutex.Lock()
	ahead := slices.Collect(maps.Keys(r.holders))
	r.mutex.Unlock()
	for _, ended := range ahead {
		select {
		case <-ended:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
