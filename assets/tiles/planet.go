package tiles

import (
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// Places are kept as shares of the planet: Web Mercator's square, from 0,0 in the north-west to 1,1.

const (
	// MaxLatitude is where Web Mercator ends, in degrees north and south.
	MaxLatitude = 85.0511287798066

	equator = 2 * math.Pi * assets.EarthRadius
	radians = math.Pi / 180
)

// LonLat is a place in degrees east and north.
type LonLat struct{ Lon, Lat float64 }

// Bounds is a rectangle in degrees. The zero value is not stated.
type Bounds struct{ West, South, East, North float64 }

// Valid reports whether the bounds are on the globe and hold some of it.
func (b Bounds) Valid() bool {
	const rounding = 0.01
	return -180-rounding <= b.West && b.West < b.East && b.East <= 180+rounding &&
		-90 <= b.South && b.South < min(b.North, MaxLatitude) && -MaxLatitude < b.North && b.North <= 90
}

func (b Bounds) rect() assets.Rect {
	northWest, southEast := LonLat{b.West, b.North}.point(), LonLat{b.East, b.South}.point()
	return assets.Rect{MinX: northWest.x, MinZ: northWest.y, MaxX: southEast.x, MaxZ: southEast.y}
}

type point struct{ x, y float64 }

func (p LonLat) point() point {
	y := 0.5 - math.Asinh(math.Tan(p.Lat*radians))/(2*math.Pi)
	return point{clamp(p.Lon/360+0.5, 0, 1), clamp(y, 0, 1)}
}

func (p point) lonLat() LonLat {
	return LonLat{(p.x - 0.5) * 360, math.Atan(math.Sinh((0.5-p.y)*2*math.Pi)) / radians}
}

func (p point) tile(zoom int) caches.TileKey { return planet().TileAt(zoom, p.x, p.y) }

func (p point) within(r assets.Rect) point {
	return point{clamp(p.x, r.MinX, r.MaxX), clamp(p.y, r.MinZ, r.MaxZ)}
}

func planet() *assets.Info { return &assets.Info{Size: 1} }

func rectOf(key caches.TileKey) assets.Rect { return planet().TileRect(key) }

func middle(r assets.Rect) point { return point{(r.MinX + r.MaxX) / 2, (r.MinZ + r.MaxZ) / 2} }

// union takes the zero rectangle for an empty one.
func union(a, b assets.Rect) assets.Rect {
	if a == (assets.Rect{}) {
		return b
	}
	if b == (assets.Rect{}) {
		return a
	}
	return assets.Rect{MinX: min(a.MinX, b.MinX), MinZ: min(a.MinZ, b.MinZ), MaxX: max(a.MaxX, b.MaxX), MaxZ: max(a.MaxZ, b.MaxZ)}
}

func rectAround(keys []caches.TileKey) (around assets.Rect) {
	for _, key := range keys {
		around = union(around, rectOf(key))
	}
	return around
}

// tileRange is a rectangle of tiles, with its east column and its south row.
type tileRange struct{ zoom, west, north, east, south int }

// tilesOver returns the tiles of a world that share more than a border with r.
func tilesOver(world *assets.Info, zoom int, r assets.Rect) tileRange {
	r = r.Padded(-1e-6 * min(world.TileSize(zoom), r.Width(), r.Depth()))
	_, west, north := world.TileAt(zoom, r.MinX, r.MinZ).Unpack()
	_, east, south := world.TileAt(zoom, r.MaxX, r.MaxZ).Unpack()
	return tileRange{zoom, west, north, east, south}
}

func (r tileRange) count() int { return (r.east - r.west + 1) * (r.south - r.north + 1) }

// keys returns the first limit of the tiles.
func (r tileRange) keys(limit int) (keys []caches.TileKey) {
	for y := r.north; y <= r.south && len(keys) < limit; y++ {
		for x := r.west; x <= r.east && len(keys) < limit; x++ {
			keys = append(keys, caches.PackTileKey(r.zoom, x, y))
		}
	}
	return keys
}

func clamp[T int | float64](value, low, high T) T { return max(low, min(value, high)) }
