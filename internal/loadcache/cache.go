package loadcache

import (
	"context"
	"maps"
	"sync"
)

// Cache is an LRU cache with a byte limit and duplicate suppression. It is safe for concurrent use.
// Its values are shared between callers, which must not modify them.
//
// The limit is strict: a value larger than the limit is returned to its callers and is not cached.
// The zero Cache has a limit of 0, so it only suppresses duplicate loads.
type Cache[K comparable, V any] struct {
	sizeOf func(V) int64

	mutex sync.Mutex
	lru   lru[K, V]
	// loads has the loads in flight that a caller may join. A load that is deleted from it is detached:
	// its callers get its result, which is not cached.
	loads map[K]*sharedLoad[V]
}

// New returns an empty cache of up to limit bytes. sizeOf returns the bytes that a value refers to,
// without [EntryOverheadBytes]; nil means 0. It must not call the cache.
func New[K comparable, V any](limit int64, sizeOf func(V) int64) *Cache[K, V] {
	c := &Cache[K, V]{sizeOf: sizeOf}
	c.lru.setLimit(limit)
	return c
}

// GetOrLoad returns the cached value of key, or the result of the load in flight for key, or else the
// result of calling load. Errors are not cached. A cache hit does not check ctx and does not allocate.
//
// load runs on its own goroutine, with the values of the first caller's context and the highest
// flight.Priority of all its callers. A panic in it is returned as an error. Its context is cancelled
// when the last caller's is. That caller returns only after load has, so a load never outlives the
// requests that reserved its memory, and the result is discarded.
func (c *Cache[K, V]) GetOrLoad(ctx context.Context, key K, load func(context.Context, K) (V, error)) (V, error) {
	c.mutex.Lock()
	value, found := c.lru.get(key)
	if found {
		c.mutex.Unlock()
		return value, nil
	}
	if err := ctx.Err(); err != nil {
		c.mutex.Unlock()
		return value, err
	}
	shared := c.joinLoad(ctx, key, load)
	c.mutex.Unlock()
	defer c.leaveLoad(key, shared)
	return shared.waitForResult(ctx)
}

// joinLoad adds a caller to the load of key, and starts one if none is in flight. The mutex is held.
func (c *Cache[K, V]) joinLoad(ctx context.Context, key K, load func(context.Context, K) (V, error)) *sharedLoad[V] {
	if shared := c.loads[key]; shared != nil {
		shared.addCaller(ctx)
		return shared
	}
	shared, loadContext := newSharedLoad[V](ctx)
	if c.loads == nil {
		c.loads = map[K]*sharedLoad[V]{}
	}
	c.loads[key] = shared
	go shared.run(func() (V, error) { return load(loadContext, key) }, func() { c.storeResult(key, shared) })
	return shared
}

// leaveLoad removes a caller from shared. The last caller cancels it and waits until it has returned.
func (c *Cache[K, V]) leaveLoad(key K, shared *sharedLoad[V]) {
	c.mutex.Lock()
	shared.callerCount--
	isLastCaller := shared.callerCount == 0
	if isLastCaller {
		c.detachLoad(key, shared)
	}
	c.mutex.Unlock()
	if isLastCaller {
		shared.cancel()
		<-shared.done
	}
}

func (c *Cache[K, V]) storeResult(key K, shared *sharedLoad[V]) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.detachLoad(key, shared) && shared.err == nil {
		c.addEntry(key, shared.value)
	}
}

// detachLoad deletes shared from loads, and reports whether it was there. The mutex is held.
func (c *Cache[K, V]) detachLoad(key K, shared *sharedLoad[V]) bool {
	isAttached := c.loads[key] == shared
	if isAttached {
		delete(c.loads, key)
	}
	return isAttached
}

func (c *Cache[K, V]) addEntry(key K, value V) {
	byteCount := int64(EntryOverheadBytes)
	if c.sizeOf != nil {
		byteCount += c.sizeOf(value)
	}
	c.lru.add(key, value, byteCount)
}

// Get returns the cached value of key and marks it most recently used. It does not wait for a load.
func (c *Cache[K, V]) Get(key K) (value V, found bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.lru.get(key)
}

// Add replaces the value of key. It detaches a load in flight for key, as [Cache.RemoveFunc] does.
func (c *Cache[K, V]) Add(key K, value V) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	delete(c.loads, key)
	c.addEntry(key, value)
}

// Remove is [Cache.RemoveFunc] for one key.
func (c *Cache[K, V]) Remove(key K) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	delete(c.loads, key)
	c.lru.remove(key)
}

// RemoveFunc removes the entries whose keys match, and detaches the loads in flight whose keys match:
// their callers still get the result, but it is not cached and a later caller starts a new load.
// matches is called with the cache locked, so it must not call the cache.
func (c *Cache[K, V]) RemoveFunc(matches func(K) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	maps.DeleteFunc(c.loads, func(key K, _ *sharedLoad[V]) bool { return matches(key) })
	for key := range c.lru.entries {
		if matches(key) {
			c.lru.remove(key)
		}
	}
}

// SetLimit sets the byte limit, and evicts in LRU order until the entries fit. A negative limit is 0.
func (c *Cache[K, V]) SetLimit(limit int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.lru.setLimit(limit)
}

// Bytes returns the size of all entries, including [EntryOverheadBytes] for each.
func (c *Cache[K, V]) Bytes() int64 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.lru.byteCount
}
