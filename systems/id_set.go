package systems

import "maps"

// compactMap is a map that releases its memory after deletions, which a Go map does not. Read items
// directly. The zero value is empty.
type compactMap[K comparable, V any] struct {
	items      map[K]V
	peakLength int
}

func (m *compactMap[K, V]) set(key K, value V) {
	if m.items == nil {
		m.items = map[K]V{}
	}
	m.items[key] = value
	m.peakLength = max(m.peakLength, len(m.items))
}

func (m *compactMap[K, V]) delete(key K) {
	const minCompactedLength = 8192
	delete(m.items, key)
	if m.peakLength > minCompactedLength && len(m.items) < m.peakLength/8 {
		m.items = maps.Collect(maps.All(m.items))
		m.peakLength = len(m.items)
	}
}

// idSet is a set of IDs, stored as one bit mask for each block of 64. The zero value is empty.
type idSet struct {
	blocks compactMap[uint64, uint64]
}

func (s *idSet) contains(id uint64) bool { return s.blocks.items[id/64]>>(id%64)&1 == 1 }

func (s *idSet) add(id uint64) { s.blocks.set(id/64, s.blocks.items[id/64]|1<<(id%64)) }

// remove reports whether id was in the set.
func (s *idSet) remove(id uint64) bool {
	if !s.contains(id) {
		return false
	}
	if mask := s.blocks.items[id/64] &^ (1 << (id % 64)); mask == 0 {
		s.blocks.delete(id / 64)
	} else {
		s.blocks.set(id/64, mask)
	}
	return true
}

// recentIDSet has at least the last recentBlockCount IDs that were added, in bounded memory. It has up to
// 64 times as many if they are consecutive. The zero value is empty.
type recentIDSet struct {
	current, previous idSet
}

const recentBlockCount = 4096

func (s *recentIDSet) contains(id uint64) bool {
	return s.current.contains(id) || s.previous.contains(id)
}

func (s *recentIDSet) add(id uint64) {
	if len(s.current.blocks.items) == recentBlockCount {
		s.previous = s.current
		s.current = idSet{}
	}
	s.current.add(id)
}
