package ecs

import arche "github.com/mlange-42/arche/ecs"

// Commands defers structural changes, which arche forbids while a query is open. They are applied
// in order when the running system returns. One aimed at an entity that has gone does nothing.
type Commands struct {
	queue []command
}

// A command with no function despawns its entity, so that the commonest one allocates nothing.
type command struct {
	entity Entity
	change func(w *World)
}

// Defer queues any change, such as making an entity.
func (c *Commands) Defer(change func(w *World)) {
	c.queue = append(c.queue, command{change: change})
}

// Despawn queues the removal of an entity.
func (c *Commands) Despawn(entity Entity) {
	c.queue = append(c.queue, command{entity: entity})
}

// Attach queues setting a component of an entity, adding it if need be.
func Attach[T any](c *Commands, entity Entity, value T) {
	c.Defer(func(w *World) {
		if !alive(w, entity) {
			return
		}
		id := arche.ComponentID[T](w)
		if !w.Has(entity, id) {
			w.Add(entity, id)
		}
		*(*T)(w.Get(entity, id)) = value
	})
}

// Detach queues taking a component from an entity, if it has one.
func Detach[T any](c *Commands, entity Entity) {
	c.Defer(func(w *World) {
		if id := arche.ComponentID[T](w); alive(w, entity) && w.Has(entity, id) {
			w.Remove(entity, id)
		}
	})
}

func (c *Commands) apply(w *World) {
	// A command may queue more, so the length is read each time round.
	for i := 0; i < len(c.queue); i++ {
		if next := c.queue[i]; next.change != nil {
			next.change(w)
		} else if alive(w, next.entity) {
			w.RemoveEntity(next.entity)
		}
	}
	clear(c.queue)
	c.queue = c.queue[:0]
}

func alive(w *World, entity Entity) bool {
	return !entity.IsZero() && w.Alive(entity)
}
