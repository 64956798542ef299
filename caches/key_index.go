package caches

import "math/bits"

// keyIndex finds the slot of a tile key. It is a chained hash table in flat arrays.
type keyIndex struct {
	buckets []slot
	shift   uint8
	entries []keyEntry
	// bucketsPerKey keeps chains so short that the branches of a look-up are nearly always predicted.
	// More take longer to reset.
	bucketsPerKey int
}

// keyEntry holds the empty key where a slot is unused.
type keyEntry struct {
	key   TileKey
	chain slot
}

// reset empties the index and sizes it for capacity slots. It allocates only for a size greater
// than any before.
func (x *keyIndex) reset(capacity int) {
	width := bits.Len(uint(max(capacity, 1)*x.bucketsPerKey - 1))
	x.shift = uint8(64 - width)
	x.buckets = zeroed(x.buckets, 1<<width)
	x.entries = zeroed(x.entries, int(firstSlot)+capacity)
}

func zeroed[T any](buffer []T, length int) []T {
	if length > cap(buffer) {
		return make([]T, length)
	}
	clear(buffer[:length])
	return buffer[:length]
}

func (x *keyIndex) capacity() int { return len(x.entries) - int(firstSlot) }

// grow makes room for capacity slots. Every key keeps its slot.
func (x *keyIndex) grow(capacity int) {
	old := x.entries
	x.entries = nil
	x.reset(capacity)
	for s, entry := range old {
		if entry.key != 0 {
			x.add(entry.key, slot(s))
		}
	}
}

// spread was chosen by search so that, at every zoom, tiles near each other get hashes far apart.
// The usual golden ratio does that for a row, but piles up a square of tiles at some zooms.
const spread = 0xa9b24498500281d1

func (x *keyIndex) bucket(key TileKey) *slot {
	return &x.buckets[uint64(key)*spread>>(x.shift&63)]
}

// find returns the key's slot, or noSlot.
func (x *keyIndex) find(key TileKey) slot {
	s := *x.bucket(key)
	for s != noSlot && x.entries[s].key != key {
		s = x.entries[s].chain
	}
	return s
}

func (x *keyIndex) keyAt(s slot) TileKey { return x.entries[s].key }

// add puts a key that is not in the index into an unused slot.
func (x *keyIndex) add(key TileKey, s slot) { x.entries[s].link(key, s, x.bucket(key)) }

func (e *keyEntry) link(key TileKey, s slot, bucket *slot) {
	e.key, e.chain = key, *bucket
	*bucket = s
}

// remove takes the key out of a slot that holds one.
func (x *keyIndex) remove(s slot) {
	entry := &x.entries[s]
	x.unlink(entry, s)
	entry.key = 0
}

func (x *keyIndex) unlink(entry *keyEntry, s slot) {
	at := x.bucket(entry.key)
	for *at != s {
		at = &x.entries[*at].chain
	}
	*at = entry.chain
}
