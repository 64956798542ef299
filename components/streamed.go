package components

import (
	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/ecs"
)

// NoLayer is the layer of a tile that is not resident.
const NoLayer = -1

// Tile is the picture of the ground over one quadtree node.
type Tile struct {
	Key caches.TileKey
	// Layer is the tile's place in the atlas, or [NoLayer].
	Layer int
}

// Chunk is the shape of the ground over one quadtree node.
type Chunk struct {
	Key caches.TileKey
	// Mesh is the chunk's own mesh if it is resident, and otherwise a fallback mesh or zero.
	Mesh ecs.Handle[*terrain.Chunk]
}

// Cell is one quadtree node's placements, which it spawns and removes, or its data of a game's own kind.
type Cell struct {
	Key  caches.TileKey
	Kind Kind
}

// ModelHandle stands for a model's path.
type ModelHandle = ecs.Handle[assets.ModelRef]

// Model is the geometry of one form of a model that placements share.
type Model struct {
	Path ModelHandle
	// Form is [Baked] or [Live].
	Form Form
}

// Texture is one mip level of a texture that models share, together with all coarser levels.
type Texture struct {
	// ID identifies the pixels and the level. The device stores the texture under it.
	ID uint64
	// Level is 0 for the full size. Each further level halves Width and Height.
	Level, Width, Height int
}

// Placement is one use of a model: a WMO in the world.
type Placement struct {
	// ID is the same each time the placement streams in, so a game keeps its own state by it.
	ID    uint64
	Model ModelHandle
	Form  Form
	// Appeared is the tick in which it began to fade in, or 0 if it was there at once.
	Appeared uint64
}

// Form says what is drawn for a placement.
type Form uint8

// The forms of a placement, from the best.
const (
	// Unseen draws nothing: the model or its textures are pending.
	Unseen Form = iota
	// Baked draws the baked resource.
	Baked
	// Live draws the source model, because the baked resource is absent or broken.
	Live
	// Placeholder draws a box of the model's bounds, because the model cannot be had or held.
	Placeholder
)

func (f Form) String() string { return name(f, "unseen", "baked", "live", "placeholder") }

// Transform is the position and attitude of a placement or a viewer.
type Transform = assets.Transform

// Bounds is a placement's box in the world.
type Bounds struct {
	assets.Box
}
