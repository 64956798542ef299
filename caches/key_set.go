package caches

import "slices"

// keySet is a set of tile keys that is only ever replaced whole.
type keySet struct {
	index keyIndex
	// given is the last list, duplicates and all. A still camera repeats it every tick.
	given []TileKey
	count int
}

// reserve lets the set be replaced by up to capacity keys without allocating.
func (k *keySet) reserve(capacity int) {
	if capacity <= cap(k.given) {
		return
	}
	k.given = append(make([]TileKey, 0, capacity), k.given...)
	k.index.reset(capacity)
	k.rebuild()
}

// replace copies the keys, and reports whether they differ from the last.
func (k *keySet) replace(keys []TileKey) bool {
	if slices.Equal(keys, k.given) {
		return false
	}
	k.reserve(len(keys))
	k.given = append(k.given[:0], keys...)
	k.rebuild()
	return true
}

func (k *keySet) rebuild() {
	k.index.reset(len(k.given))
	next := firstSlot
	for _, key := range k.given {
		if key != 0 && !k.contains(key) {
			k.index.add(key, next)
			next++
		}
	}
	k.count = int(next - firstSlot)
}

func (k *keySet) contains(key TileKey) bool { return k.index.find(key) != noSlot }
