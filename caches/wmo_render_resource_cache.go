package caches

import "slices"

// Resource is what a [WMORenderResourceCache] keeps. Its zero value means no resource.
type Resource interface {
	comparable
	// Bytes is read once, when the resource is stored.
	Bytes() int64
}

// A path's state is the ring that it is in, so listing or clearing one state never visits the rest.
const (
	cachedRing slot = iota
	pendingRing
	missingRing
)

// WMORenderResourceCache remembers which state each model's path is in: absent, pending, cached or
// missing. The loader normalises paths, reads and validates. A call that returns false changes
// nothing, and the empty path is never in any state.
//
// Only RememberRequest and the snapshots allocate.
type WMORenderResourceCache[R Resource] struct {
	slots   map[string]slot
	order   recencyList
	entries []wmoEntry[R]
	counts  [freeRing]int
	bytes   int64
}

type wmoEntry[R Resource] struct {
	path, cachePath string
	resource        R
	bytes           int64
	state           slot
}

// WMOSnapshot is a detached description of a [WMORenderResourceCache]: its paths, sorted.
type WMOSnapshot struct {
	Cached, Missing, Pending []string
}

// NewWMORenderResourceCache returns a cache in which every path is absent.
func NewWMORenderResourceCache[R Resource]() *WMORenderResourceCache[R] {
	return &WMORenderResourceCache[R]{
		slots:   map[string]slot{},
		order:   newRecencyList(0),
		entries: make([]wmoEntry[R], firstSlot),
	}
}

// ResourceFor lends the cached resource, until the path is evicted, replaced or cleared.
func (c *WMORenderResourceCache[R]) ResourceFor(path string) (R, bool) {
	s := c.find(path, cachedRing)
	return c.entries[s].resource, s != noSlot
}

// ContainsResource reports whether the path is cached.
func (c *WMORenderResourceCache[R]) ContainsResource(path string) bool {
	return c.find(path, cachedRing) != noSlot
}

// IsMissing reports whether the path is missing.
func (c *WMORenderResourceCache[R]) IsMissing(path string) bool {
	return c.find(path, missingRing) != noSlot
}

// HasRequest reports whether the path is pending.
func (c *WMORenderResourceCache[R]) HasRequest(path string) bool {
	return c.find(path, pendingRing) != noSlot
}

// RememberRequest makes an absent path pending. It returns false if either string is empty.
func (c *WMORenderResourceCache[R]) RememberRequest(path, cachePath string) bool {
	if path == "" || cachePath == "" || c.slots[path] != noSlot {
		return false
	}
	s := c.order.take(pendingRing)
	if int(s) == len(c.entries) {
		c.entries = append(c.entries, wmoEntry[R]{})
	}
	c.entries[s] = wmoEntry[R]{path: path, cachePath: cachePath, state: pendingRing}
	c.slots[path] = s
	c.counts[pendingRing]++
	return true
}

// RequestPathsSnapshot returns the cache path of each pending path. The map is a copy, safe to
// range over while completing requests.
func (c *WMORenderResourceCache[R]) RequestPathsSnapshot() map[string]string {
	requests := make(map[string]string, c.counts[pendingRing])
	for s := range c.order.all(pendingRing) {
		requests[c.entries[s].path] = c.entries[s].cachePath
	}
	return requests
}

// CompleteRequestWithResource makes a pending path cached. It returns false for no resource.
func (c *WMORenderResourceCache[R]) CompleteRequestWithResource(path string, resource R) bool {
	return c.store(c.find(path, pendingRing), resource)
}

// CompleteRequestAsMissing makes a pending path missing.
func (c *WMORenderResourceCache[R]) CompleteRequestAsMissing(path string) bool {
	s := c.find(path, pendingRing)
	if s == noSlot {
		return false
	}
	c.move(s, missingRing)
	return true
}

// CancelRequest makes a pending path absent.
func (c *WMORenderResourceCache[R]) CancelRequest(path string) bool {
	return c.forget(c.find(path, pendingRing))
}

// Evict makes a cached path absent. Call it only for a model that no live placement uses.
func (c *WMORenderResourceCache[R]) Evict(path string) bool {
	return c.forget(c.find(path, cachedRing))
}

// Replace gives a cached path a reloaded resource. It returns false for no resource.
func (c *WMORenderResourceCache[R]) Replace(path string, resource R) bool {
	return c.store(c.find(path, cachedRing), resource)
}

// ForgetMissing makes a missing path absent, for when its file has changed.
func (c *WMORenderResourceCache[R]) ForgetMissing(path string) bool {
	return c.forget(c.find(path, missingRing))
}

// ClearTransientState makes pending and missing paths absent, for a reset of the map.
func (c *WMORenderResourceCache[R]) ClearTransientState() {
	c.forgetAll(pendingRing)
	c.forgetAll(missingRing)
}

// ClearAll makes every path absent and drops every reference, for shutdown or a change of world.
func (c *WMORenderResourceCache[R]) ClearAll() {
	c.ClearTransientState()
	c.forgetAll(cachedRing)
}

// Len returns the number of cached paths.
func (c *WMORenderResourceCache[R]) Len() int { return c.counts[cachedRing] }

// PendingRequestCount returns the number of pending paths.
func (c *WMORenderResourceCache[R]) PendingRequestCount() int { return c.counts[pendingRing] }

// Bytes returns the sum of the cached resources' sizes, as they were when stored.
func (c *WMORenderResourceCache[R]) Bytes() int64 { return c.bytes }

// DiagnosticSnapshot describes the cache without any resource or cache path.
func (c *WMORenderResourceCache[R]) DiagnosticSnapshot() WMOSnapshot {
	return WMOSnapshot{Cached: c.paths(cachedRing), Missing: c.paths(missingRing), Pending: c.paths(pendingRing)}
}

func (c *WMORenderResourceCache[R]) paths(state slot) []string {
	paths := make([]string, 0, c.counts[state])
	for s := range c.order.all(state) {
		paths = append(paths, c.entries[s].path)
	}
	slices.Sort(paths)
	return paths
}

// find returns the path's slot if it is in that state, and otherwise noSlot.
func (c *WMORenderResourceCache[R]) find(path string, state slot) slot {
	if s := c.slots[path]; c.entries[s].state == state {
		return s
	}
	return noSlot
}

func (c *WMORenderResourceCache[R]) move(s, state slot) {
	entry := &c.entries[s]
	c.counts[entry.state]--
	c.counts[state]++
	entry.state, entry.cachePath = state, ""
	c.order.moveBefore(s, state)
}

func (c *WMORenderResourceCache[R]) store(s slot, resource R) bool {
	var none R
	if s == noSlot || resource == none {
		return false
	}
	entry, bytes := &c.entries[s], max(resource.Bytes(), 0)
	c.bytes += bytes - entry.bytes
	entry.resource, entry.bytes = resource, bytes
	c.move(s, cachedRing)
	return true
}

func (c *WMORenderResourceCache[R]) forget(s slot) bool {
	if s == noSlot {
		return false
	}
	entry := &c.entries[s]
	c.counts[entry.state]--
	c.bytes -= entry.bytes
	delete(c.slots, entry.path)
	*entry = wmoEntry[R]{}
	c.order.release(s)
	return true
}

func (c *WMORenderResourceCache[R]) forgetAll(state slot) {
	for s := range c.order.all(state) {
		c.forget(s)
	}
}
