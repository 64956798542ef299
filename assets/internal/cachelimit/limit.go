package cachelimit

import (
	"sync"

	"github.com/overland-engine/overland/assets"
)

// Field identifies a source field of [assets.World].
type Field int

// The fields that may share a [Limit].
const (
	Terrain Field = iota
	Imagery
	Placements
	LiveModels
	fieldCount
)

// Limit is the byte limit of caches that several sources share. It is safe for concurrent use.
type Limit struct {
	apply func(bytes int64)

	mutex sync.Mutex
	parts [fieldCount]int64
}

// New calls apply with defaultBytes. After that, each KeepAtMost on one of the limit's keepers calls apply
// with the sum of every field's latest part. A field that has received no part counts as 0.
func New(defaultBytes int64, apply func(bytes int64)) *Limit {
	apply(defaultBytes)
	return &Limit{apply: apply}
}

// NewKeeper returns a keeper that sets the part of field, for the source in that field to embed.
func (l *Limit) NewKeeper(field Field) assets.Keeper { return keeper{l, field} }

type keeper struct {
	limit *Limit
	field Field
}

// maxPartBytes prevents overflow in the sum, and in the fractions that apply takes of it.
const maxPartBytes = 1 << 50

func (k keeper) KeepAtMost(bytes int64) {
	l := k.limit
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.parts[k.field] = min(max(bytes, 0), maxPartBytes)
	var sum int64
	for _, part := range l.parts {
		sum += part
	}
	l.apply(sum)
}
