package caches

import (
	"fmt"
	"slices"
)

const (
	// In a TileLayerCache this marker only keeps its ring from being empty: the ring starts at the hand.
	residentRing slot = iota
	// passedRing has the pinned keys that eviction has met, which are older than all the others. So
	// each is passed over once for each pinned set, and not once for each eviction.
	passedRing
)

// TileLayerCache maps tile keys to the layers of an atlas. The least recently used key is the first
// out, but a pinned key is never evicted.
//
// After construction only Grow allocates, and SetPinned when given more keys than both the capacity
// and any set before.
type TileLayerCache struct {
	index    keyIndex
	order    recencyList
	pinned   keySet
	resident int
	// hand is the oldest slot of the resident ring. Stepping past that makes it the newest, so the
	// usual eviction changes no link.
	hand slot
}

// Insertion says where a key went.
type Insertion struct {
	Layer int
	// Evicted says that the layer was taken from EvictedKey.
	Evicted    bool
	EvictedKey TileKey
}

// NewTileLayerCache returns a cache of capacity free layers. It panics unless capacity is positive.
func NewTileLayerCache(capacity int) *TileLayerCache {
	if capacity <= 0 {
		panic(fmt.Sprintf("caches: a tile layer cache needs a positive capacity, not %d", capacity))
	}
	c := &TileLayerCache{order: newRecencyList(capacity), hand: residentRing}
	c.index.bucketsPerKey, c.pinned.index.bucketsPerKey = 32, 16
	c.index.reset(capacity)
	c.pinned.reserve(capacity)
	return c
}

func layerOf(s slot) int { return int(s - firstSlot) }

// Capacity returns the number of layers, as built or grown.
func (c *TileLayerCache) Capacity() int { return c.index.capacity() }

// Len returns the number of resident keys.
func (c *TileLayerCache) Len() int { return c.resident }

// UsedLayers returns one more than the highest layer ever handed out. Nothing lowers it.
func (c *TileLayerCache) UsedLayers() int { return c.order.taken() }

// KeyAt returns the key that a layer holds, or the empty key if it is free or out of range.
func (c *TileLayerCache) KeyAt(layer int) TileKey {
	if layer < 0 || layer >= c.Capacity() {
		return 0
	}
	return c.index.keyAt(firstSlot + slot(layer))
}

// TryGetLayer returns a resident key's layer and makes the key the most recent.
func (c *TileLayerCache) TryGetLayer(key TileKey) (layer int, ok bool) {
	s := c.index.find(key)
	if s == noSlot {
		return 0, false
	}
	if s == c.hand {
		c.hand = c.order.next(s)
	} else {
		c.order.moveBefore(s, c.hand)
	}
	return layerOf(s), true
}

// Peek returns a resident key's layer and leaves the order alone.
func (c *TileLayerCache) Peek(key TileKey) (layer int, ok bool) {
	s := c.index.find(key)
	if s == noSlot {
		return 0, false
	}
	return layerOf(s), true
}

// TryInsert makes the key resident and the most recent. A resident key keeps its layer. Any other
// gets a freed layer, else the lowest never used, else that of the least recent unpinned key.
// It returns false, changing nothing, when every layer is pinned. It panics for the empty key.
func (c *TileLayerCache) TryInsert(key TileKey) (Insertion, bool) {
	victim := c.hand
	entry := &c.index.entries[victim]
	evicted := entry.key
	if key == 0 || c.index.find(key) != noSlot || c.resident < c.Capacity() || evicted == 0 || c.pinned.contains(evicted) {
		return c.insertOtherwise(key)
	}
	// All is looked up before anything is stored, or the compiler would look it up again.
	bucket, next := c.index.bucket(key), c.order.next(victim)
	c.index.unlink(entry, victim)
	entry.link(key, victim, bucket)
	c.hand = next
	return Insertion{Layer: layerOf(victim), Evicted: true, EvictedKey: evicted}, true
}

// insertOtherwise has every case but evicting the key under the hand, which is quicker for being alone.
func (c *TileLayerCache) insertOtherwise(key TileKey) (Insertion, bool) {
	if key == 0 {
		panic("caches: the empty key cannot be inserted")
	}
	if layer, ok := c.TryGetLayer(key); ok {
		return Insertion{Layer: layer}, true
	}
	if c.resident < c.Capacity() {
		s := c.order.take(c.hand)
		c.index.add(key, s)
		c.resident++
		return Insertion{Layer: layerOf(s)}, true
	}
	for s := c.hand; s == residentRing || c.holdsPinned(s); s = c.hand {
		if c.hand = c.order.next(s); c.hand == s {
			return Insertion{}, false
		}
		if s != residentRing {
			c.order.moveBefore(s, passedRing)
		}
	}
	return c.TryInsert(key)
}

func (c *TileLayerCache) holdsPinned(s slot) bool { return c.pinned.contains(c.index.keyAt(s)) }

// Insert is TryInsert for a caller that leaves a layer unpinned. It panics when every layer is pinned.
func (c *TileLayerCache) Insert(key TileKey) Insertion {
	insertion, ok := c.TryInsert(key)
	if !ok {
		panic(fmt.Sprintf("caches: no layer for tile %v: all %d are pinned", key, c.Capacity()))
	}
	return insertion
}

// Remove frees the key's layer, pinned or not, and reports whether it was resident. It is the
// rollback after a failed upload. The pinned set is unchanged.
func (c *TileLayerCache) Remove(key TileKey) bool {
	s := c.index.find(key)
	if s == noSlot {
		return false
	}
	if s == c.hand {
		c.hand = c.order.next(s)
	}
	c.index.remove(s)
	c.order.release(s)
	c.resident--
	return true
}

// SetPinned replaces the pinned set with a copy of keys, ignoring the empty key. It covers resident
// keys and those inserted later. Recency is unchanged: once unpinned, a key is evicted in the order
// of its last use.
func (c *TileLayerCache) SetPinned(keys []TileKey) {
	if !c.pinned.replace(keys) {
		return
	}
	if oldest := c.order.next(passedRing); oldest != passedRing {
		c.order.moveAllBefore(passedRing, c.hand)
		c.hand = oldest
	}
}

// PinnedKeyCount returns the number of distinct pinned keys, resident or not.
func (c *TileLayerCache) PinnedKeyCount() int { return c.pinned.count }

// IsPinned reports whether the layer holds a pinned key. It is false out of range.
func (c *TileLayerCache) IsPinned(layer int) bool { return c.pinned.contains(c.KeyAt(layer)) }

// Clear frees every layer, for a change of world. The pinned set is unchanged.
func (c *TileLayerCache) Clear() {
	for layer := range c.UsedLayers() {
		c.order.release(firstSlot + slot(layer))
	}
	c.index.reset(c.Capacity())
	c.resident, c.hand = 0, residentRing
}

// Grow adds layers, which are used before anything is evicted. Keys, layers, pins and order stay.
// It panics unless newCapacity is larger than the capacity.
func (c *TileLayerCache) Grow(newCapacity int) {
	if newCapacity <= c.Capacity() {
		panic(fmt.Sprintf("caches: a tile layer cache cannot grow from %d layers to %d", c.Capacity(), newCapacity))
	}
	c.index.grow(newCapacity)
	c.order.links = slices.Grow(c.order.links, newCapacity-c.UsedLayers())
	c.pinned.reserve(newCapacity)
}
