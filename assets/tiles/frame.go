package tiles

import (
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// frame places a world's quadtree on the planet. The world is in Web Mercator or in degrees, so
// that its columns are meridians and its rows parallels.
type frame struct {
	info assets.Info
	// rootLevel is the level whose pixels best match the root's.
	rootLevel int
}

func newFrame(info *assets.Info) *frame {
	f := &frame{info: *info}
	const coarser = 0.25 // of a level, that is accepted in place of four times the tiles
	share := info.Size / info.Geo.ScaleX / 360
	if info.Geo.EPSG == assets.EPSGWebMercator {
		share = info.Size / info.Geo.ScaleX / equator
	}
	f.rootLevel = clamp(int(math.Ceil(-math.Log2(share)-coarser)), 0, caches.MaxZoom)
	return f
}

// crossesAntimeridian reports whether the world's data continues east of 180° E by more than a rounding error.
func (f *frame) crossesAntimeridian() bool {
	return f.rectToPlanet(f.info.Extent()).MaxX > 1+1e-12
}

// shiftWest returns f moved west by the planet's circumference.
func (f *frame) shiftWest() *frame {
	shifted := *f
	if f.info.Geo.EPSG == assets.EPSGWebMercator {
		shifted.info.Geo.Easting -= equator
	} else {
		shifted.info.Geo.Easting -= 360
	}
	return &shifted
}

func (f *frame) toPlanet(x, z float64) point {
	geo := &f.info.Geo
	east, north := geo.Easting+x/geo.ScaleX, geo.Northing-z/geo.ScaleZ
	if geo.EPSG == assets.EPSGWebMercator {
		return point{0.5 + east/equator, 0.5 - north/equator}
	}
	// LonLat.point would clamp a longitude east of the antimeridian.
	return point{0.5 + east/360, LonLat{0, clamp(north, -90, 90)}.point().y}
}

func (f *frame) fromPlanet(p point) (x, z float64) {
	if f.info.Geo.EPSG == assets.EPSGWebMercator {
		return f.info.Geo.FromCoordinates((p.x-0.5)*equator, (0.5-p.y)*equator)
	}
	place := p.lonLat()
	return f.info.Geo.FromCoordinates(place.Lon, place.Lat)
}

func (f *frame) rectToPlanet(r assets.Rect) assets.Rect {
	northWest, southEast := f.toPlanet(r.MinX, r.MinZ), f.toPlanet(r.MaxX, r.MaxZ)
	return assets.Rect{MinX: northWest.x, MinZ: northWest.y, MaxX: southEast.x, MaxZ: southEast.y}
}

func (f *frame) rectFromPlanet(r assets.Rect) (world assets.Rect) {
	world.MinX, world.MinZ = f.fromPlanet(point{r.MinX, r.MinZ})
	world.MaxX, world.MaxZ = f.fromPlanet(point{r.MaxX, r.MaxZ})
	return world
}

// node lays count samples along each side of a tile, the first so many cells from its corner. Those
// beyond the data are moved onto its edge. It may take its own ground from so many levels up.
func (f *frame) node(key caches.TileKey, first float64, count, levelsUp int) (n *node, inside bool) {
	rect, data := f.info.TileRect(key), f.info.Extent()
	level := f.rootLevel + key.Zoom()
	if key == 0 || !rect.Padded(-1e-6*rect.Width()).Overlaps(data) {
		return nil, false
	}
	n = &node{
		columns: make([]float64, count), rows: make([]float64, count),
		area: f.rectToPlanet(rect.Intersect(data)), level: level, shallowest: max(level-levelsUp, 0),
	}
	if key == caches.RootKey {
		n.shallowest = 0
	}
	cell := rect.Width() / assets.TileCells
	for i := range count {
		along := (first + float64(i)) * cell
		p := f.toPlanet(clamp(rect.MinX+along, data.MinX, data.MaxX), clamp(rect.MinZ+along, data.MinZ, data.MaxZ))
		n.columns[i], n.rows[i] = p.x, p.y
	}
	return n, true
}
