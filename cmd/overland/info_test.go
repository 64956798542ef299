package main

import (
	"math"
	"strings"
	"testing"

	"github.com/overland-engine/overland/internal/testing/gdaltest"
)

func TestInfoPrintsTheCRSAndTheLonLatOfAPoint(t *testing.T) {
	f := newFolder(t)
	source := gdaltest.Source(t, 40, 40, 1, func(column, row, _ int) float32 { return float32(500 + column + row) })
	dem := gdaltest.Translate(t, source, "-a_srs EPSG:32632 -a_ullr 600000 5200400 600400 5200000")
	expected := gdaltest.LonLat(t, dem, [2]int{10, 20})[0]
	f.succeed("bake", dem, "-o", "pack")
	for _, world := range []string{dem, "pack"} {
		fields := f.json("info", world, "--at", "100,200")
		lonLat, _ := fields["lonlat"].([]any)
		if fields["crs"] != "EPSG:32632" || len(lonLat) != 2 {
			t.Fatalf("%s: fields = %v", world, fields)
		}
		for axis, value := range lonLat {
			if degrees, _ := value.(float64); math.Abs(degrees-expected[axis]) > 1e-7 {
				t.Errorf("%s: lonlat = %v, expected %v", world, lonLat, expected)
			}
		}
		if text := f.succeed("info", world).out; !strings.Contains(text, "crs         EPSG:32632\n") {
			t.Errorf("%s: output = %q", world, text)
		}
	}
	if crs, exists := f.json("info")["crs"]; !exists || crs != nil {
		t.Errorf("crs of the sample = %v, expected null", crs)
	}
}
