package systems

import (
	"cmp"
	"log"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/systems/executor"
)

// DefaultBudget is the memory budget when none is given.
const DefaultBudget = 256 << 20

// Options tune an engine. The zero value has the right defaults.
type Options struct {
	// Budget is the most bytes that the atlas, meshes, models, cells and loads in flight may take
	// together. Less coarsens the view; more makes revisits instant. Zero means [DefaultBudget].
	Budget int64
	// TilePixels is the most screen pixels that a tile's pixel may span before a deeper tile is
	// required. Halving it takes about three times the tiles and triangles. Zero means 2. A top-down
	// viewer gets half of it, and the ground's shape may be out by half of it.
	TilePixels float64
	// TickTime and TickBytes limit how much of finished loads one tick adopts. More sharpens the view
	// sooner and lengthens the worst tick. Zero means 2 ms and 2 MiB.
	TickTime  time.Duration
	TickBytes int64
	// TickEntities limits how many entities one tick spawns for placements, and how many it evicts.
	// A cell is evicted whole, so it may overrun. Zero means 1,024.
	TickEntities int
	// Executor runs the loads. Nil means [executor.Default].
	Executor executor.Executor
	// Device receives pixels. Nil discards them, as a server or a test would.
	Device Device
	// Report is told of each distinct problem once. Nil means the standard logger.
	Report func(problem error)
}

func (o Options) withDefaults() Options {
	o.Budget = cmp.Or(o.Budget, DefaultBudget)
	o.TilePixels = cmp.Or(max(o.TilePixels, 0), 2)
	o.TickTime = cmp.Or(o.TickTime, 2*time.Millisecond)
	o.TickBytes = cmp.Or(o.TickBytes, 2<<20)
	o.TickEntities = cmp.Or(max(o.TickEntities, 0), 1024)
	if o.Executor == nil {
		o.Executor = executor.Default()
	}
	if o.Device == nil {
		o.Device = noDevice{}
	}
	if o.Report == nil {
		o.Report = func(problem error) { log.Print("overland: ", problem) }
	}
	return o
}

// Device is where pixels go to be drawn: the renderer's atlas and textures.
type Device interface {
	// AddPage adds the page's layers to the atlas, numbered after those that it has.
	AddPage(page Page) error
	// RemovePages frees the whole atlas.
	RemovePages()
	// WriteTile fills a layer. The tile is lent for the call.
	WriteTile(layer int, tile *assets.ImageTile) error
	// AddTexture stores one mip level of a model's texture, with all coarser ones as its mipmaps, under id.
	AddTexture(id uint64, texture *assets.Texture) error
	RemoveTexture(id uint64)
}

// Page is the size in pixels of one image of the atlas. Its layers lie in rows from the top left.
type Page struct {
	Width, Height int
}

// Layers returns how many tiles the page holds.
func (p Page) Layers() int { return (p.Width / assets.ImageSide) * (p.Height / assets.ImageSide) }

// Bytes returns the memory that the page takes.
func (p Page) Bytes() int64 { return 4 * int64(p.Width) * int64(p.Height) }

type noDevice struct{}

func (noDevice) AddPage(Page) error                       { return nil }
func (noDevice) RemovePages()                             {}
func (noDevice) WriteTile(int, *assets.ImageTile) error   { return nil }
func (noDevice) AddTexture(uint64, *assets.Texture) error { return nil }
func (noDevice) RemoveTexture(uint64)                     {}
