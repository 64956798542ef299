package assets

import "math"

// equalAreaEurope is Lambert's azimuthal equal-area projection about 10° E, 52° N.
func equalAreaEurope(lon, lat float64) (easting, northing float64) {
	const centreLon, centreLat = 10 * radians, 52 * radians
	squared := wgs84.eccentricitySquared()
	area := func(lat float64) float64 {
		sin, eccentricity := math.Sin(lat), math.Sqrt(squared)
		return (1 - squared) * (sin/(1-squared*sin*sin) + math.Atanh(eccentricity*sin)/eccentricity)
	}
	pole := area(math.Pi / 2)
	sin0, cos0 := math.Sincos(math.Asin(area(centreLat) / pole))
	sin, cos := math.Sincos(math.Asin(area(lat) / pole))
	radius := wgs84.radius * math.Sqrt(pole/2)
	stretch := wgs84.primeVertical(math.Sin(centreLat)) * math.Cos(centreLat) / (radius * cos0)
	sinLon, cosLon := math.Sincos(lon - centreLon)
	reach := radius * math.Sqrt(2/(1+sin0*sin+cos0*cos*cosLon))
	return 4321e3 + reach*stretch*cos*sinLon, 3210e3 + reach/stretch*(cos0*sin-sin0*cos*cosLon)
}

// swiss is the oblique Mercator about Bern, by way of a conformal sphere, with LV03's false origin.
func swiss(lon, lat float64) (easting, northing float64) {
	const bernLon, bernLat = (7 + 26.0/60 + 22.5/3600) * radians, (46 + 57.0/60 + 8.66/3600) * radians
	lon, lat = wgs84.shifted(bessel, [3]float64{674.374, 15.056, 405.346}, lon, lat)
	squared := bessel.eccentricitySquared()
	sinBern, cosBern := math.Sincos(bernLat)
	radius := bessel.radius * math.Sqrt(1-squared) / (1 - squared*sinBern*sinBern)
	alpha := math.Sqrt(1 + squared/(1-squared)*math.Pow(cosBern, 4))
	sin0, cos0 := math.Sincos(math.Asin(sinBern / alpha))
	sin, cos := math.Sincos(math.Atan(math.Sinh(alpha*(bessel.isometric(lat)-bessel.isometric(bernLat)) + math.Atanh(sin0))))
	sinLon, cosLon := math.Sincos(alpha * (lon - bernLon))
	return 600e3 + radius*math.Atan2(cos*sinLon, sin0*sin+cos0*cos*cosLon), 200e3 + radius*math.Atanh(cos0*sin-sin0*cos*cosLon)
}
