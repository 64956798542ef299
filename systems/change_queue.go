package systems

// changeQueue is the resource that defers the game's changes to the next Poll phase, so that they are
// safe inside a query and what a tick selected stays valid until it is drawn.
type changeQueue struct {
	pending []func()
	// closed is true after Engine.Close. The engine's systems then do nothing.
	closed bool
	// isUpdating is true while the engine is changing assets, and so may be calling the game's code.
	isUpdating bool
}

// beginUpdate reports whether the engine is open. If so, endUpdate must follow.
func (q *changeQueue) beginUpdate() bool {
	q.isUpdating = !q.closed
	return q.isUpdating
}

func (q *changeQueue) endUpdate() { q.isUpdating = false }

func (q *changeQueue) enqueue(change func()) {
	if !q.closed {
		q.pending = append(q.pending, change)
	}
}

func (q *changeQueue) apply() {
	// A change can run the game's code, which may enqueue more.
	for index := 0; index < len(q.pending); index++ {
		q.pending[index]()
	}
	const maxRetainedCount = 4096
	if len(q.pending) > maxRetainedCount {
		q.pending = nil
	}
	clear(q.pending)
	q.pending = q.pending[:0]
}
