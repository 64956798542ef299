package systems

import (
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/systems/internal/budget"
)

// Stats counts what an engine has done and what it holds.
type Stats struct {
	Loads LoadStats
	// These are the caches. Tiles.Bytes is whole atlas pages, Cells includes
	// custom kinds, and Models.Bytes includes Textures.Bytes.
	Tiles, Terrain, Cells, Models, Textures CacheStats
	// Bytes is all that counts against Budget, and PeakBytes the most that it has been. A lowered
	// budget is reached as soon as the loads in flight have stopped.
	Budget, Bytes, PeakBytes int64
	// Loading counts the loads in flight.
	Loading int
	// Layers and PinnedLayers describe the atlas. Every tile down to FloorZoom is pinned.
	Layers, PinnedLayers, FloorZoom int
}

// LoadStats counts loads by how they ended.
type LoadStats struct {
	Started   int64 `json:"started"`
	Completed int64 `json:"completed"`
	Cancelled int64 `json:"cancelled"`
	// Failed counts every failed attempt, retried or not.
	Failed int64 `json:"failed"`
	// Missing counts answers that there is no such thing.
	Missing int64 `json:"missing"`
}

// CacheStats describes one cache. A hit or a miss is counted when an asset becomes required.
type CacheStats struct {
	Hits      int64 `json:"hits"`
	Misses    int64 `json:"misses"`
	Evictions int64 `json:"evictions"`
	Bytes     int64 `json:"bytes"`
}

func (s *CacheStats) countLookup(isHit bool) {
	if isHit {
		s.Hits++
	} else {
		s.Misses++
	}
}

func (s *CacheStats) add(other CacheStats) {
	s.Hits += other.Hits
	s.Misses += other.Misses
	s.Evictions += other.Evictions
	s.Bytes += other.Bytes
}

// Stats returns the engine's counters.
func (e *Engine) Stats() Stats {
	stats := Stats{
		Loads: e.requests.loadStats, Loading: e.requests.queue.GetRunningCount(),
		Budget: e.budget.GetLimit(), Bytes: e.budget.GetUsedBytes(), PeakBytes: e.budget.GetPeakBytes(),
		FloorZoom: e.terrain.limits.floorZoom,
	}
	for _, kind := range e.requests.kinds {
		switch kind.id {
		case components.KindTile:
			stats.Tiles = kind.stats
		case components.KindChunk:
			stats.Terrain = kind.stats
		case components.KindBakedModel, components.KindLiveModel:
			stats.Models.add(kind.stats)
		case components.KindTexture:
			stats.Textures = kind.stats
			stats.Models.Bytes += kind.stats.Bytes
		default:
			stats.Cells.add(kind.stats)
		}
	}
	stats.Tiles.Bytes = e.budget.GetCharged(budget.Atlas)
	if layers := e.terrain.tiles.atlas.layers; layers != nil {
		stats.Layers = layers.Capacity()
		stats.PinnedLayers = layers.PinnedKeyCount()
	}
	return stats
}

// Layer returns the tile that a layer of the atlas holds, or the empty key, and whether it is pinned.
func (e *Engine) Layer(layer int) (key caches.TileKey, pinned bool) {
	layers := e.terrain.tiles.atlas.layers
	if layers == nil {
		return 0, false
	}
	return layers.KeyAt(layer), layers.IsPinned(layer)
}
