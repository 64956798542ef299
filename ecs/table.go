package ecs

import "iter"

// Handle stands in a component for a value that is kept in a [Table]. The zero handle refers to nothing.
type Handle[T any] struct {
	index, generation uint32
}

// IsZero reports whether h is the zero handle.
func (h Handle[T]) IsZero() bool { return h.generation == 0 }

// Table keeps values that components may not hold. A handle to a removed value never finds another
// one. The zero table is ready to use.
type Table[T any] struct {
	rows []tableRow[T]
	free []uint32
}

// A row's generation is odd while it holds a value.
type tableRow[T any] struct {
	value      T
	generation uint32
}

// Add keeps a value until it is removed.
func (t *Table[T]) Add(value T) Handle[T] {
	index := uint32(len(t.rows))
	if last := len(t.free) - 1; last >= 0 {
		index, t.free = t.free[last], t.free[:last]
	} else {
		t.rows = append(t.rows, tableRow[T]{})
	}
	row := &t.rows[index]
	row.value = value
	row.generation++
	return Handle[T]{index, row.generation}
}

// Get returns the handle's value, if it is still there.
func (t *Table[T]) Get(h Handle[T]) (value T, ok bool) {
	if !t.holds(h) {
		return value, false
	}
	return t.rows[h.index].value, true
}

// Set replaces the handle's value. It reports whether there was one.
func (t *Table[T]) Set(h Handle[T], value T) bool {
	if !t.holds(h) {
		return false
	}
	t.rows[h.index].value = value
	return true
}

// Remove drops the handle's value. It reports whether there was one.
func (t *Table[T]) Remove(h Handle[T]) bool {
	if !t.holds(h) {
		return false
	}
	t.rows[h.index] = tableRow[T]{generation: h.generation + 1}
	t.free = append(t.free, h.index)
	return true
}

// Values yields every value, in a deterministic order. The loop body may add and remove values.
func (t *Table[T]) Values() iter.Seq[T] {
	return func(yield func(T) bool) {
		for index := 0; index < len(t.rows); index++ {
			if row := t.rows[index]; row.generation%2 == 1 && !yield(row.value) {
				return
			}
		}
	}
}

// Len returns the number of values.
func (t *Table[T]) Len() int { return len(t.rows) - len(t.free) }

func (t *Table[T]) holds(h Handle[T]) bool {
	return !h.IsZero() && int(h.index) < len(t.rows) && t.rows[h.index].generation == h.generation
}
