package sorted

import "iter"

// Runs yields each stretch of neighbours that are alike. The stretches share the slice's memory.
func Runs[T any](items []T, alike func(a, b T) bool) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for rest := items; len(rest) > 0; {
			length := 1
			for length < len(rest) && alike(rest[0], rest[length]) {
				length++
			}
			if !yield(rest[:length:length]) {
				return
			}
			rest = rest[length:]
		}
	}
}
