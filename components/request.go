package components

import "time"

// Request is the load state of a streamed entity: a tile, chunk, cell, model, texture or an asset of a
// custom kind. The engine's systems read and write it together with [Residency].
type Request struct {
	Kind Kind
	// Loading is true while a load is in flight.
	Loading bool
	// NotFound is true if the source's last response was that the asset does not exist.
	NotFound bool
	// Failed is true if the last load ended in a permanent error. Data that was resident before is kept.
	Failed bool

	// Priority orders loads and preemption; higher goes first. Visible terrain has 10 to 30, cells and
	// models up to 16, and prefetched terrain less than 8.
	Priority float32
	// LastRequiredTick is the schedule's tick count when a viewer or a [Pinned] tag last required the asset.
	LastRequiredTick uint64

	// AttemptCount is the number of consecutive loads that failed and are to be retried.
	AttemptCount int
	// RetryTime is the earliest start of the next load, on the executor's clock, measured from the engine's
	// installation. It is a time and not a tick because Retry-After holds at any tick rate.
	RetryTime time.Duration
	// StaleTick is 0 unless the asset was invalidated. It is then the tick since which a reload is due,
	// and the previous result stays in use until the reload ends.
	StaleTick uint64

	// ByteCount is the memory that the resident data takes.
	ByteCount int64
	// RefusedByteCount is 0 unless the asset did not fit in the memory budget. It is then the number of
	// bytes that must be available before the asset is loaded again.
	RefusedByteCount int64
}

// Pinned is a tag for a streamed entity or a placement. The entity stays resident when no viewer requires
// it, is never preempted, and still counts against the memory budget. A tile is loaded again if a lower
// budget rebuilds the atlas.
type Pinned struct{}
