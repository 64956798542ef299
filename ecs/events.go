package ecs

import "slices"

// Events carries values from one system to others. An event is kept until the end of the tick after
// the one in which it was sent, so a reader that reads once a tick sees each exactly once, whatever
// its phase.
type Events[T any] struct {
	schedule *Schedule
	kept     []T
	// dropped counts the events before kept[0].
	dropped uint64
	// kept[recent:] were sent in this tick, and the rest in the one before.
	recent int
	tick   uint64
}

// EventsOf returns the schedule's events of type T, which are a resource of its world.
func EventsOf[T any](s *Schedule) *Events[T] {
	events := Resource[Events[T]](s.world)
	if events == nil {
		events = &Events[T]{schedule: s, tick: s.ticks}
		AddResource(s.world, events)
	}
	return events
}

// Send adds an event.
func (e *Events[T]) Send(event T) {
	e.expire()
	e.kept = append(e.kept, event)
}

// Reader returns a reader of the events that are sent from now on.
func (e *Events[T]) Reader() *Reader[T] {
	return &Reader[T]{events: e, next: e.dropped + uint64(len(e.kept))}
}

func (e *Events[T]) expire() {
	if e.tick == e.schedule.ticks {
		return
	}
	old := len(e.kept)
	if e.tick+1 == e.schedule.ticks {
		old = e.recent
	}
	e.kept = slices.Delete(e.kept, 0, old)
	e.dropped += uint64(old)
	e.recent, e.tick = len(e.kept), e.schedule.ticks
}

// Reader is one system's place in a stream of events.
type Reader[T any] struct {
	events *Events[T]
	next   uint64
}

// Read returns the events sent since the last call, oldest first. The slice is lent until the tick ends.
func (r *Reader[T]) Read() []T {
	e := r.events
	e.expire()
	unread := e.kept[max(r.next, e.dropped)-e.dropped:]
	r.next = e.dropped + uint64(len(e.kept))
	return slices.Clip(unread)
}
