package open_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/picture"
	"github.com/overland-engine/overland/internal/testing/tooltest"
)

func elevationFile(t *testing.T, name string) string {
	return tooltest.RealData(t, "elevation/"+name)
}

func TestRealHeightsAreAtTheirPixelsAndTheirCoordinates(t *testing.T) {
	type sample struct {
		column, row int
		height      float64
		// lonLat is the pixel's centre, from gdaltransform. It is zero where a millimetre would miss the ground.
		lonLat [2]float64
	}
	none := math.NaN()
	for names, c := range map[string]struct {
		columns, rows int
		highest       float64
		samples       []sample
	}{
		"swiss-sertig/sertig_valley.tif": {641, 917, 3002.408, []sample{
			{245, 733, 3002.408, [2]float64{9.82565688914, 46.7108623854}},
			{0, 0, 1866.663, [2]float64{}},
			{160, 687, 2528.242, [2]float64{9.81472818912, 46.7152305048}},
		}},
		"rocky-mountain/rmnp-dem.tif": {152, 187, 4261, []sample{
			{107, 141, 4261, [2]float64{-105.616875, 40.2551130696}},
			{76, 93, 3569, [2]float64{-105.702125, 40.3563930696}},
		}},
		"geotiff-opentopodata/ETOPO1_Ice_g_geotiff.resampled-1deg.tif": {361, 181, 5855, []sample{
			{180, 90, -4935, [2]float64{0, 0}},
		}},
		"geotiff-opentopodata/N2000000E3000000.TIF": {42, 42, 2006.448, []sample{
			{24, 32, 2006.448, [2]float64{1.06307633224, 42.6259871432}},
			{0, 0, none, [2]float64{-8.33391421216, 48.7207329439}},
		}},
		"geotiff-opentopodata/nodata.geotiff": {3, 3, 4, []sample{
			{0, 0, 2, [2]float64{0, 2}},
			{0, 2, 4, [2]float64{0, 0}},
			{1, 1, none, [2]float64{1, 1}},
		}},
		"srtm-hgt/N00E010.hgt": {1201, 1201, 1005, []sample{
			{600, 600, 651, [2]float64{10.5, 0.5}},
		}},
		"srtm-hgt/N00E011.hgt.zip": {1201, 1201, 1023, []sample{
			{600, 600, 413, [2]float64{11.5, 0.5}},
		}},
		"srtm-hgt/N00E010.hgt srtm-hgt/N00E011.hgt.zip": {2401, 1201, 1023, []sample{
			{600, 600, 651, [2]float64{10.5, 0.5}},
			{1800, 600, 413, [2]float64{11.5, 0.5}},
		}},
	} {
		p := newProject(t)
		var paths []string
		for name := range strings.FieldsSeq(names) {
			paths = append(paths, elevationFile(t, name))
		}
		p.write("world.toml", "terrain.source = ['"+strings.Join(paths, "', '")+"']")
		world := p.open("world.toml")
		if math.Abs(world.MaxHeight-c.highest) > 0.002 || len(p.notes) > 0 {
			t.Errorf("%s: the highest is %v, and the notes are %q", names, world.MaxHeight, p.notes)
		}
		for _, s := range c.samples {
			byPixel, found, err := world.HeightAt(t.Context(), world.Data.MaxX*float64(s.column)/float64(c.columns-1), world.Data.MaxZ*float64(s.row)/float64(c.rows-1))
			if err != nil || found == math.IsNaN(s.height) || math.Abs(byPixel-s.height) > 0.002 {
				t.Errorf("%s at %d,%d: got %v, %v, %v, want %v", names, s.column, s.row, byPixel, found, err, s.height)
			}
			if s.lonLat == [2]float64{} {
				continue
			}
			if got := heightAtLonLat(t, world, s.lonLat); math.IsNaN(got) == found || math.Abs(got-s.height) > 0.01 {
				t.Errorf("%s at %v: got %v, want %v", names, s.lonLat, got, s.height)
			}
		}
	}
}

func TestRealImageryLiesOnItsTerrain(t *testing.T) {
	for _, c := range []struct {
		terrain, imagery string
		// The pixel's centre has these coordinates.
		column, row       int
		easting, northing float64
		want              [4]uint8
		// blend is how far resampling may take the baked pixel.
		blend float64
	}{
		{"swiss-sertig/sertig_valley.tif", "swiss-sertig/sertig_valley_color.tif", 320, 458, 783249, 178821, [4]uint8{83, 102, 68, 255}, 0},
		{"rocky-mountain/rmnp-dem.tif", "rocky-mountain/rmnp-rgb.tif", 153, 249, -105.8263506, 40.2454315, [4]uint8{136, 133, 100, 255}, 12},
	} {
		raster, err := picture.Open(t.Context(), elevationFile(t, c.imagery))
		p := newProject(t)
		p.must(err)
		var stored [4]uint8
		p.must(raster.ReadRow(stored[:], c.column, c.row))
		p.must(raster.Close())
		p.write("world.toml", fmt.Sprintf("terrain.source = '%s'\nimagery.source = '%s'", elevationFile(t, c.terrain), elevationFile(t, c.imagery)))
		world := p.open("world.toml")
		x, z := world.Geo.FromCoordinates(c.easting, c.northing)
		baked := colourAt(t, world, x, z)
		for channel, want := range c.want {
			if stored != c.want || math.Abs(float64(baked[channel])-float64(want)) > c.blend {
				t.Fatalf("%s stores %v and bakes %v, want %v", c.imagery, stored, baked, c.want)
			}
		}
		for _, corner := range []assets.Rect{{}, world.Data} {
			if got := colourAt(t, world, corner.MaxX, corner.MaxZ); got[3] != 255 {
				t.Errorf("%s leaves a corner bare: %v", c.imagery, got)
			}
		}
	}
}
