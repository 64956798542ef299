package components

import (
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/ecs"
)

// Residency says whether an entity's data is in memory. The engine's systems read it to decide what to
// load. If a game overwrites it on an entity with a [Request], the next Poll phase releases the data:
// the asset is then loaded again if required, unless the new value is Missing.
type Residency uint8

// The states of residency.
const (
	// Absent is not loaded and not requested: it is not required, or does not fit the budget.
	Absent Residency = iota
	// Pending is queued, loading, or waiting to be tried again.
	Pending
	// Resident is loaded.
	Resident
	// Missing does not exist or is broken. Something else is drawn in its place.
	Missing
)

func (r Residency) String() string {
	return name(r, "absent", "pending", "resident", "missing")
}

// Kind identifies a type of streamed asset.
type Kind uint8

// The engine's kinds. Custom kinds are numbered after them.
const (
	KindTile Kind = iota
	KindChunk
	KindCell
	KindBakedModel
	KindLiveModel
	KindTexture
	KindPlacement
)

func (k Kind) String() string {
	if k > KindPlacement {
		return "custom"
	}
	return name(k, "tile", "chunk", "cell", "baked-model", "live-model", "texture", "placement")
}

// Subject names a thing that streams. Unlike its entity, the name outlasts eviction.
type Subject struct {
	Kind Kind
	// Key is set for a tile, chunk or cell, and for a custom kind that is keyed by tile.
	Key caches.TileKey
	// Path is set for a model, where it is normalised, and for a custom kind that is keyed by path.
	Path string
	// ID is set for a placement or a texture, and for a custom kind that is keyed by ID.
	ID uint64
}

// ResidencyChanged is the event that is sent whenever a [Residency] changes. An entity is made
// Absent before it is removed, so the entity of such an event may be gone when it is read.
type ResidencyChanged struct {
	Subject
	Entity   ecs.Entity
	From, To Residency
}

func name[T ~uint8](value T, names ...string) string {
	if int(value) >= len(names) {
		return "unknown"
	}
	return names[value]
}
