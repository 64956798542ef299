package assets

import (
	"math"
	"strconv"
)

// The codes of WGS 84 longitudes and latitudes, and of the projection of tile pyramids.
const (
	EPSGDegrees     = 4326
	EPSGWebMercator = 3857
)

// EarthRadius is that of Web Mercator's sphere, in metres.
const EarthRadius = 6378137

// Georeference ties a world to a coordinate system. The zero value ties it to none.
type Georeference struct {
	// EPSG is the system's code, or 0 if it has none.
	EPSG int
	// Degrees says that the coordinates are longitudes and latitudes, whatever the code.
	Degrees bool
	// Easting and Northing are the coordinates of the world's x = 0, z = 0.
	Easting, Northing float64
	// ScaleX and ScaleZ are the world's metres for each unit of easting and of northing.
	ScaleX, ScaleZ float64
	// Name is the name of a system that has no EPSG code. It may be empty.
	Name string `json:",omitzero"`
	// CrossesAntimeridian says that the world's data continues east of 180° E.
	CrossesAntimeridian bool `json:",omitzero"`
}

// FromCoordinates returns where a point of the coordinate system is in the world.
func (g *Georeference) FromCoordinates(easting, northing float64) (x, z float64) {
	return (easting - g.Easting) * g.ScaleX, (g.Northing - northing) * g.ScaleZ
}

// FromLonLat returns where a longitude and latitude, in degrees, are in the world. lon may be from -180
// to 180 or from 0 to 360, whichever the world uses. It reports false unless the world is in degrees,
// Web Mercator, UTM, the Swiss grids or Europe's equal-area grid.
func (g *Georeference) FromLonLat(lon, lat float64) (x, z float64, ok bool) {
	if g.isGeographic() {
		// Rounding puts a sample's own coordinates exactly on it, and so within the ground.
		const stepsPerMetre = 1e6
		x, z = g.FromCoordinates(g.wrapLongitude(lon, g.Easting), lat)
		return math.Round(x*stepsPerMetre) / stepsPerMetre, math.Round(z*stepsPerMetre) / stepsPerMetre, true
	}
	if g.EPSG == EPSGWebMercator {
		lon = g.wrapLongitude(lon, g.Easting/wgs84.radius/radians)
	}
	easting, northing, ok := project(g.EPSG, lon, lat)
	if !ok {
		return 0, 0, false
	}
	x, z = g.FromCoordinates(easting, northing)
	return x, z, true
}

// ToLonLat is the inverse of [Georeference.FromLonLat]. lon is from -180 to 180. It reports false for
// the same systems, and for a point that is not on the globe.
func (g *Georeference) ToLonLat(x, z float64) (lon, lat float64, ok bool) {
	lon, lat, ok = g.Easting+x/g.ScaleX, g.Northing-z/g.ScaleZ, true
	if !g.isGeographic() {
		lon, lat, ok = unproject(g.EPSG, lon, lat)
	}
	const maxLatitude = 90 + 1e-9
	if lon = math.Remainder(lon, 360); !ok || math.IsNaN(lon) || !(math.Abs(lat) <= maxLatitude) {
		return 0, 0, false
	}
	return lon, lat, true
}

// DescribeCRS returns the coordinate system as text: "EPSG:32632", or its name if it has no code. It
// returns "" for a world that has no coordinates.
func (g *Georeference) DescribeCRS() string {
	switch {
	case g.EPSG != 0:
		return "EPSG:" + strconv.Itoa(g.EPSG)
	case g.Name != "":
		return g.Name
	case g.Degrees:
		return "unnamed geographic system"
	case g.ScaleX != 0:
		return "unnamed projected system"
	}
	return ""
}

func (g *Georeference) isGeographic() bool { return g.Degrees || g.EPSG == EPSGDegrees }

// wrapLongitude adds a multiple of 360 to lon so that it follows the convention of the world, whose
// x = 0 is at originLon.
func (g *Georeference) wrapLongitude(lon, originLon float64) float64 {
	const tolerance = 1e-9
	lon = math.Remainder(lon, 360)
	offset := lon - originLon
	mayPass180 := g.CrossesAntimeridian || g.isGeographic() && originLon >= 0
	switch {
	case offset < -180-tolerance && originLon > 0, offset < -tolerance && lon < 0 && mayPass180:
		return lon + 360
	case offset > 360-tolerance && originLon < -180:
		return lon - 360
	}
	return lon
}
