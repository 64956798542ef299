package loadcache

import "maps"

// EntryOverheadBytes is charged for each entry in addition to the size of its value. It approximates
// the list node and the map slot.
const EntryOverheadBytes = 128

// lru is a map in order of use whose byteCount never exceeds limit. It is not safe for concurrent use.
type lru[K comparable, V any] struct {
	entries        map[K]*entry[K, V]
	newest, oldest *entry[K, V]
	byteCount      int64
	limit          int64
}

type entry[K comparable, V any] struct {
	key          K
	value        V
	byteCount    int64
	newer, older *entry[K, V]
}

func (l *lru[K, V]) get(key K) (value V, found bool) {
	e := l.entries[key]
	if e == nil {
		return value, false
	}
	l.unlink(e)
	l.linkAsNewest(e)
	return e.value, true
}

// add replaces the entry of key. A value whose byteCount exceeds the limit evicts no other entry.
func (l *lru[K, V]) add(key K, value V, byteCount int64) {
	l.remove(key)
	if byteCount > l.limit {
		return
	}
	if l.entries == nil {
		l.entries = map[K]*entry[K, V]{}
	}
	e := &entry[K, V]{key: key, value: value, byteCount: byteCount}
	l.entries[key] = e
	l.linkAsNewest(e)
	l.byteCount += byteCount
	l.evictToLimit()
}

func (l *lru[K, V]) remove(key K) {
	if e := l.entries[key]; e != nil {
		delete(l.entries, key)
		l.unlink(e)
		l.byteCount -= e.byteCount
	}
}

func (l *lru[K, V]) setLimit(limit int64) {
	l.limit = max(limit, 0)
	if l.byteCount > l.limit {
		l.evictToLimit()
		// A map does not release its slots when keys are deleted.
		l.entries = maps.Collect(maps.All(l.entries))
	}
}

func (l *lru[K, V]) evictToLimit() {
	for l.byteCount > l.limit {
		l.remove(l.oldest.key)
	}
}

func (l *lru[K, V]) linkAsNewest(e *entry[K, V]) {
	e.newer = nil
	e.older = l.newest
	if l.newest == nil {
		l.oldest = e
	} else {
		l.newest.newer = e
	}
	l.newest = e
}

func (l *lru[K, V]) unlink(e *entry[K, V]) {
	if e.newer == nil {
		l.newest = e.older
	} else {
		e.newer.older = e.older
	}
	if e.older == nil {
		l.oldest = e.newer
	} else {
		e.older.newer = e.newer
	}
}
