package loader

import (
	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// DependsOn reports whether the data of node key is read from region. A node reads up to two samples
// beyond its edges, at the level of the source tile that it uses.
func (l *Loader) DependsOn(key caches.TileKey, region assets.Rect) bool {
	margin := 2 * l.world.TileSize(min(key.Zoom(), l.world.TerrainZoom, l.TileZoom())) / assets.TileCells
	return l.world.TileRect(key).Padded(margin).Overlaps(region)
}

// Invalidate discards the cached source tiles that depend on region. Loads that start afterwards read
// them again, and loads in flight continue.
func (l *Loader) Invalidate(region assets.Rect) {
	dependsOnRegion := func(key caches.TileKey) bool { return l.DependsOn(key, region) }
	l.heights.invalidate(dependsOnRegion)
	if l.images != nil {
		l.images.invalidate(dependsOnRegion)
	}
	// A shadow tile is computed from the heights of adjacent tiles too.
	l.shadows.invalidate(func(key caches.TileKey) bool {
		return l.DependsOn(key, region.Padded(l.world.TileSize(key.Zoom())))
	})
}
