package flight

import (
	"context"
	"slices"
	"sync"
)

// Turns lets a limited number of callers in at once, the highest [Priority] first, and in their order
// of arrival among equals. The zero value lets none in.
type Turns struct {
	mutex         sync.Mutex
	inside, limit int
	waiting       []*waiter
}

type waiter struct {
	priority Priority
	turn     chan struct{}
}

// SetLimit lets more in at once, or fewer as they leave.
func (t *Turns) SetLimit(limit int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.limit = limit
	t.admit()
}

// Enter waits for a turn. Unless it fails, Leave must follow.
func (t *Turns) Enter(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	t.mutex.Lock()
	if t.inside < t.limit {
		t.inside++
		t.mutex.Unlock()
		return nil
	}
	w := &waiter{GetPriority(ctx), make(chan struct{})}
	t.waiting = append(t.waiting, w)
	t.mutex.Unlock()

	select {
	case <-w.turn:
		return nil
	case <-ctx.Done():
		if !t.withdraw(w) { // its turn came at the same moment
			t.Leave()
		}
		return ctx.Err()
	}
}

// EnterIfEmpty takes a turn only if nobody has one.
func (t *Turns) EnterIfEmpty() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	empty := t.inside == 0
	if empty {
		t.inside++
	}
	return empty
}

func (t *Turns) withdraw(w *waiter) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	at := slices.Index(t.waiting, w)
	if at >= 0 {
		t.waiting = slices.Delete(t.waiting, at, at+1)
	}
	return at >= 0
}

// Leave hands a turn on.
func (t *Turns) Leave() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.inside--
	t.admit()
}

func (t *Turns) admit() {
	for ; t.inside < t.limit && len(t.waiting) > 0; t.inside++ {
		var best int
		var highest float32
		for i, w := range t.waiting {
			if priority := w.priority(); i == 0 || priority > highest {
				best, highest = i, priority
			}
		}
		close(t.waiting[best].turn)
		t.waiting = slices.Delete(t.waiting, best, best+1)
	}
}
