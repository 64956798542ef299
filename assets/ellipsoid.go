package assets

import "math"

type ellipsoid struct{ radius, flattening float64 }

var (
	wgs84  = ellipsoid{EarthRadius, 1 / 298.257223563}
	bessel = ellipsoid{6377397.155, 1 / 299.1528128}
)

func (e ellipsoid) eccentricitySquared() float64 { return e.flattening * (2 - e.flattening) }

// primeVertical returns the radius of curvature from west to east, given the latitude's sine.
func (e ellipsoid) primeVertical(sin float64) float64 {
	return e.radius / math.Sqrt(1-e.eccentricitySquared()*sin*sin)
}

// isometric returns the northing of a latitude on a Mercator map of unit radius.
func (e ellipsoid) isometric(lat float64) float64 {
	eccentricity := math.Sqrt(e.eccentricitySquared())
	return math.Asinh(math.Tan(lat)) - eccentricity*math.Atanh(eccentricity*math.Sin(lat))
}

// shifted moves a point to another ellipsoid, whose centre is at an offset from this one's.
func (e ellipsoid) shifted(to ellipsoid, offset [3]float64, lon, lat float64) (float64, float64) {
	across := e.primeVertical(math.Sin(lat))
	x := across*math.Cos(lat)*math.Cos(lon) - offset[0]
	y := across*math.Cos(lat)*math.Sin(lon) - offset[1]
	z := across*(1-e.eccentricitySquared())*math.Sin(lat) - offset[2]
	for range 4 {
		sin := math.Sin(lat)
		lat = math.Atan2(z+to.eccentricitySquared()*to.primeVertical(sin)*sin, math.Hypot(x, y))
	}
	return math.Atan2(y, x), lat
}
