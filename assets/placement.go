package assets

import (
	"fmt"
	"path"
	"strings"
	"unsafe"

	"github.com/overland-engine/overland/caches"
)

// CellRadii is the least ratio of a cell's side to the radius of a placement in it. A cell streams
// from a distance in proportion to its side, so big placements stream from farther away.
const CellRadii = 64

// Cell lists the placements of one quadtree node.
type Cell struct {
	Models     []ModelRef
	Placements []Placement
	Properties Properties
}

// Placement is one use of a model.
type Placement struct {
	// ID is unique in the world and stable between runs. Cells that list one ID share one entity.
	ID uint64
	// Model is an index into the cell's Models.
	Model int
	Transform
}

// ModelRef names a model, with what must be known of it before it loads. See [Model.Ref].
type ModelRef struct {
	Path string
	// Bounds is the model's own box, by which it is streamed, culled and picked. A placeholder of this
	// size is drawn if the model cannot be had.
	Bounds Box
	// Bytes is [Model.Bytes], if known. That much of the budget is set aside while it loads.
	Bytes int64
}

// CellFor returns the cell that should list a placement with this world box: the smallest one
// under its centre that is [CellRadii] times its radius.
func (i *Info) CellFor(bounds Box) caches.TileKey {
	const smallestSide = 16 // metres; tiny cells would only add requests
	side := max(CellRadii*bounds.Radius(), smallestSide)
	zoom := 0
	for zoom < caches.MaxZoom && i.TileSize(zoom+1) >= side {
		zoom++
	}
	centre := bounds.Centre()
	return i.TileAt(zoom, centre[0], centre[2])
}

// Bytes returns the memory that the cell takes.
func (c *Cell) Bytes() int64 {
	total := len(c.Placements)*int(unsafe.Sizeof(Placement{})) + c.Properties.bytes()
	for _, ref := range c.Models {
		total += int(unsafe.Sizeof(ref)) + len(ref.Path)
	}
	return int64(total)
}

// Validate reports the first model, placement or property that cannot be used.
func (c *Cell) Validate() error {
	for _, ref := range c.Models {
		if err := ref.Validate(); err != nil {
			return err
		}
	}
	for i := range c.Placements {
		p := &c.Placements[i]
		if p.Model < 0 || p.Model >= len(c.Models) {
			return fmt.Errorf("placement %d uses model %d of %d", p.ID, p.Model, len(c.Models))
		}
		if !p.Valid() {
			return fmt.Errorf("placement %d has a negative scale or a number that is not finite", p.ID)
		}
	}
	return c.Properties.validate(len(c.Placements))
}

// Validate reports why the reference cannot be used.
func (r *ModelRef) Validate() error {
	if NormalisePath(r.Path) == "" || !r.Bounds.valid() || r.Bytes < 0 {
		return fmt.Errorf("model %q needs a path, finite bounds and a size that is not negative", r.Path)
	}
	return nil
}

// NormalisePath returns the one name that all spellings of a model's path share: lower case, with
// forward slashes and nothing redundant. Files are still opened by their original spelling.
func NormalisePath(modelPath string) string {
	modelPath = strings.TrimSpace(modelPath)
	if modelPath == "" {
		return ""
	}
	return path.Clean(strings.ToLower(strings.ReplaceAll(modelPath, `\`, "/")))
}
