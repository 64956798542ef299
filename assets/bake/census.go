package bake

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// census passes cells on and notes what they hold, which a live source can only estimate.
type census struct {
	source assets.PlacementSource

	mutex sync.Mutex
	// ids has a placement that several cells list several times.
	ids   []uint64
	zooms uint32
	// spellings has the least spelling of each normalised path, so that order makes no difference.
	spellings map[string]string
}

func newCensus(source assets.PlacementSource) *census {
	return &census{source: source, spellings: map[string]string{}}
}

func (c *census) Cell(ctx context.Context, key caches.TileKey) (*assets.Cell, error) {
	cell, err := c.source.Cell(ctx, key)
	if err != nil || cell == nil || len(cell.Placements) == 0 {
		return cell, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.zooms |= 1 << key.Zoom()
	for i := range cell.Placements {
		c.ids = append(c.ids, cell.Placements[i].ID)
	}
	for _, ref := range cell.Models {
		name := assets.NormalisePath(ref.Path)
		if known, ok := c.spellings[name]; !ok || ref.Path < known {
			c.spellings[name] = ref.Path
		}
	}
	return cell, nil
}

func (c *census) describe(info *assets.Info) {
	info.CellZooms = c.zooms
	// A source that lists its cells has counted what is in them, and knows what does not count.
	if _, listed := c.source.(Lister); !listed {
		slices.Sort(c.ids)
		info.PlacementCount, info.ModelCount = len(slices.Compact(c.ids)), len(c.spellings)
	}
}

func (c *census) paths() []string {
	return slices.Sorted(maps.Values(c.spellings))
}
