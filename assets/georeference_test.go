package assets_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
)

// projectionAreas has the west, south, east and north bounds in which each system is used.
var projectionAreas = map[int][4]float64{
	3857:  {-180, -85, 180, 85},
	32632: {3, 0, 15, 84},
	32660: {172, 0, 184, 84},
	32719: {-75, -80, -63, 0},
	31983: {-48, -30, -42, 0},
	3035:  {-32, 27, 45, 81},
	21781: {5.9, 45.8, 10.5, 47.8},
	2056:  {5.9, 45.8, 10.5, 47.8},
}

func TestToLonLatInvertsFromLonLat(t *testing.T) {
	for epsg, area := range projectionAreas {
		geo := assets.Georeference{EPSG: epsg, Easting: 1000, Northing: 2000, ScaleX: 0.7, ScaleZ: 0.8}
		rapid.Check(t, func(t *rapid.T) {
			lon := rapid.Float64Range(area[0], area[2]).Draw(t, "lon")
			lat := rapid.Float64Range(area[1], area[3]).Draw(t, "lat")
			x, z, _ := geo.FromLonLat(lon, lat)
			actualLon, actualLat, ok := geo.ToLonLat(x, z)
			if !ok || math.Abs(actualLon) > 180 || math.Hypot(math.Remainder(actualLon-lon, 360), actualLat-lat) > 1e-9 {
				t.Fatalf("EPSG:%d: ToLonLat = %v, %v, %v", epsg, actualLon, actualLat, ok)
			}
		})
	}
}

func TestToLonLatMatchesGDAL(t *testing.T) {
	for epsg, area := range projectionAreas {
		geo := assets.Georeference{EPSG: epsg, ScaleX: 1, ScaleZ: 1}
		x, z, _ := geo.FromLonLat(0.7*area[0]+0.3*area[2], 0.4*area[1]+0.6*area[3])
		output := gdaltest.Run(t, fmt.Sprintf("%f %f", x, -z), "gdaltransform", "-s_srs", fmt.Sprint("EPSG:", epsg), "-t_srs", "EPSG:4326", "-output_xy")
		var expectedLon, expectedLat float64
		_, err := fmt.Fscan(strings.NewReader(output), &expectedLon, &expectedLat)
		const toleranceDegrees = 1e-6 // about 10 cm
		if lon, lat, ok := geo.ToLonLat(x, z); err != nil || !ok || math.Hypot(lon-expectedLon, lat-expectedLat) > toleranceDegrees {
			t.Errorf("EPSG:%d: ToLonLat = %v, %v, %v, expected %s", epsg, lon, lat, ok, output)
		}
	}
}

func TestToLonLatFailsWithoutASupportedSystem(t *testing.T) {
	for _, geo := range []assets.Georeference{
		{}, {EPSG: 2263, ScaleX: 1, ScaleZ: 1}, {Degrees: true, ScaleX: 1, ScaleZ: 1}, {EPSG: 3035, ScaleX: 1e-6, ScaleZ: 1e-6},
	} {
		if lon, lat, ok := geo.ToLonLat(100, 100); ok {
			t.Errorf("%+v: ToLonLat = %v, %v, expected a failure", geo, lon, lat)
		}
	}
}

func TestLongitudesWrap(t *testing.T) {
	for _, c := range []struct {
		originLon      float64
		isCrossing     bool
		lon, expectedX float64
	}{
		{280, false, -79, 1}, {280, false, 281, 1}, {280, false, -81, -1},
		{-80, false, 281, 1}, {-80, false, 279, -1},
		{179, true, -179, 2}, {179, true, 178, -1},
		{-181, false, 179.5, 0.5}, {-181, false, -179, 2},
		{0.5, true, -5, 354.5}, {-0.5, true, -5, 355.5}, {-0.5, true, -0.25, 0.25},
		{-0.5, false, -1, -0.5}, {350, false, 5, 15},
		{-180, false, 180, 360}, {-180, false, 190, 10},
	} {
		geo := assets.Georeference{Degrees: true, Easting: c.originLon, ScaleX: 1, ScaleZ: 1, CrossesAntimeridian: c.isCrossing}
		x, z, _ := geo.FromLonLat(c.lon, 7)
		lon, lat, ok := geo.ToLonLat(x, z)
		if x != c.expectedX || !ok || math.Remainder(lon-c.lon, 360) != 0 || math.Abs(lon) > 180 || lat != 7 {
			t.Errorf("%+v: x = %v, ToLonLat = %v, %v, %v", c, x, lon, lat, ok)
		}
	}
}
