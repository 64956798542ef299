package packformat

import (
	"slices"
	"sync"
)

// maxScratchBytes keeps the buffer of one big model from being held for tiles.
const maxScratchBytes = 1 << 20

// scratch lends buffers, whose contents are whatever was last in them.
type scratch struct{ pool sync.Pool }

func (s *scratch) take(length int) *[]byte {
	buffer, ok := s.pool.Get().(*[]byte)
	if !ok {
		buffer = new([]byte)
	}
	*buffer = slices.Grow((*buffer)[:0], length)[:length]
	return buffer
}

func (s *scratch) giveBack(buffer *[]byte) {
	if cap(*buffer) <= maxScratchBytes {
		s.pool.Put(buffer)
	}
}
