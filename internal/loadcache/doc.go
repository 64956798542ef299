// Package loadcache has the loading cache that sources and loaders share: an LRU cache with a byte
// limit, which runs one load per key for all concurrent callers.
//
//   - Read through the cache: [Cache.GetOrLoad].
//   - Use it without loading: [Cache.Get], [Cache.Add].
//   - Invalidate entries and loads in flight: [Cache.Remove], [Cache.RemoveFunc].
//   - Control its memory: [Cache.SetLimit], [Cache.Bytes].
//   - Suppress duplicate loads and cache nothing: the zero [Cache].
//   - Make a blocking call cancellable: [RunAbandonable].
package loadcache
