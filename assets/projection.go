package assets

import "math"

const radians = math.Pi / 180

// project returns the easting and northing, in metres, of a longitude and latitude in degrees. It
// reports false for a system that it does not know. Datums within 2 m of WGS 84 are taken for it.
func project(epsg int, lon, lat float64) (easting, northing float64, ok bool) {
	lon, lat = lon*radians, lat*radians
	switch zone, south := FindUTMZone(epsg); {
	case zone != 0:
		easting, northing = utm(zone, south, lon, lat)
	case epsg == EPSGWebMercator:
		easting, northing = wgs84.radius*lon, wgs84.radius*math.Asinh(math.Tan(lat))
	case epsg == 3035:
		easting, northing = equalAreaEurope(lon, lat)
	case epsg == 21781:
		easting, northing = swiss(lon, lat)
	case epsg == 2056:
		easting, northing = swiss(lon, lat)
		easting, northing = easting+2e6, northing+1e6
	default:
		return 0, 0, false
	}
	return easting, northing, true
}

// DegreeLengths returns the metres in a degree of longitude and in one of latitude, at a latitude.
func DegreeLengths(lat float64) (east, north float64) {
	sin, cos := math.Sincos(lat * radians)
	across, squared := wgs84.primeVertical(sin), wgs84.eccentricitySquared()
	return across * cos * radians, across * (1 - squared) / (1 - squared*sin*sin) * radians
}
