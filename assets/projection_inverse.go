package assets

import "math"

// unproject is the inverse of [project]. It reports false for an unknown system, and for a point that
// is outside the projection's domain.
func unproject(epsg int, easting, northing float64) (lon, lat float64, ok bool) {
	switch zone, isSouth := FindUTMZone(epsg); {
	case epsg == EPSGWebMercator:
		return easting / wgs84.radius / radians, math.Atan(math.Sinh(northing/wgs84.radius)) / radians, true
	case zone != 0 && isSouth:
		lon, lat = float64(6*zone-183), (northing-10e6)/wgs84.radius/radians
	case zone != 0:
		lon, lat = float64(6*zone-183), northing/wgs84.radius/radians
	default: // The other systems are European.
		lon, lat = 10, 50
	}
	// Newton's method, with the Jacobian by finite differences, so each projection is written only once.
	const maxIterations, toleranceMetres, stepDegrees, maxStepDegrees = 50, 1e-6, 1e-6, 10
	for range maxIterations {
		x, y, isKnown := project(epsg, lon, lat)
		errorX, errorY := easting-x, northing-y
		if !isKnown || math.Hypot(errorX, errorY) < toleranceMetres {
			return lon, lat, isKnown
		}
		xEast, yEast, _ := project(epsg, lon+stepDegrees, lat)
		xNorth, yNorth, _ := project(epsg, lon, lat+stepDegrees)
		scale := stepDegrees / ((xEast-x)*(yNorth-y) - (xNorth-x)*(yEast-y))
		lonStep := scale * (errorX*(yNorth-y) - errorY*(xNorth-x))
		latStep := scale * (errorY*(xEast-x) - errorX*(yEast-y))
		damping := min(1, maxStepDegrees/math.Hypot(lonStep, latStep))
		lon += damping * lonStep
		lat = max(-89.999, min(lat+damping*latStep, 89.999))
	}
	return 0, 0, false
}
