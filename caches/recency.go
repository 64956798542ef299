package caches

import "iter"

// slot is where a cache keeps one entry, in each of its parallel arrays.
type slot uint32

// The first slots hold no entry. Each is a marker that heads a ring of a [recencyList], or keeps a
// place in one. A cache names those between noSlot and freeRing as it needs.
const (
	noSlot    slot = 0
	freeRing  slot = 3
	firstSlot slot = 4
)

// recencyList hands out slots and keeps them in rings, each of which runs from its marker through
// its oldest slot to its newest and back to the marker.
type recencyList struct {
	links []link
}

type link struct{ older, newer slot }

// newRecencyList returns empty rings, with room for capacity slots before take allocates.
func newRecencyList(capacity int) recencyList {
	links := make([]link, firstSlot, int(firstSlot)+capacity)
	for marker := range firstSlot {
		links[marker] = link{marker, marker}
	}
	return recencyList{links}
}

// taken counts the slots ever handed out.
func (l *recencyList) taken() int { return len(l.links) - int(firstSlot) }

// take makes a released slot, or else the lowest never used, the newest of the ring.
func (l *recencyList) take(ring slot) slot {
	s := l.next(freeRing)
	if s == freeRing {
		s = slot(len(l.links))
		l.links = append(l.links, link{s, s})
	}
	l.moveBefore(s, ring)
	return s
}

func (l *recencyList) release(s slot) { l.moveBefore(s, freeRing) }

// next returns what follows s. After a ring's marker that is its oldest slot, if it has any.
func (l *recencyList) next(s slot) slot { return l.links[s].newer }

// moveBefore puts s just before another slot. Before a ring's marker, it is that ring's newest.
func (l *recencyList) moveBefore(s, other slot) {
	links := l.links
	moved, after := &links[s], &links[other]
	links[moved.older].newer = moved.newer
	links[moved.newer].older = moved.older
	moved.older, moved.newer = after.older, other
	links[after.older].newer = s
	after.older = s
}

// moveAllBefore puts the slots of a ring that has some, in order, just before a slot of another.
func (l *recencyList) moveAllBefore(ring, other slot) {
	links := l.links
	newest, oldest, before := links[ring].older, links[ring].newer, links[other].older
	links[before].newer, links[oldest].older = oldest, before
	links[newest].newer, links[other].older = other, newest
	links[ring] = link{ring, ring}
}

// all yields a ring's slots, oldest first. The slot in hand may be released.
func (l *recencyList) all(ring slot) iter.Seq[slot] {
	return func(yield func(slot) bool) {
		for s := l.next(ring); s != ring; {
			following := l.next(s)
			if !yield(s) {
				return
			}
			s = following
		}
	}
}
