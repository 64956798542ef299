package assets

// Keeper is a source that caches data between loads. The engine calls KeepAtMost once for each field of a
// [World] that is a Keeper, with that field's part of the memory budget. Sources that share a cache limit
// it to the sum of their parts. A wrapper around a Keeper must forward KeepAtMost.
type Keeper interface {
	// KeepAtMost drops at once what no longer fits. It may be called while loads are under way.
	KeepAtMost(bytes int64)
}
