package open_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

// writeConstantRaster writes 40 × 40 samples of 100 with the given gdal_translate options.
func (p *project) writeConstantRaster(name string, bandCount int, options string) string {
	source := gdaltest.Source(p.t, 40, 40, bandCount, func(_, _, _ int) float32 { return 100 })
	return gdaltest.TranslateTo(p.t, source, p.path(name), strings.Fields(options)...)
}

// followTerrainAdvice runs the command in the error for a manifest, and opens the result with the advised scale.
func (p *project) followTerrainAdvice(terrainSource, otherKeys string) *assets.World {
	p.t.Helper()
	p.write("world.toml", fmt.Sprintf("terrain.source = %q\n%s", terrainSource, otherKeys))
	_, err := p.try("world.toml", open.Options{})
	converted := gdaltest.RunSuggestedCommand(p.t, err)
	if match := regexp.MustCompile(`terrain.scale (?:\(--scale\) )?to ([\d.]+)`).FindStringSubmatch(err.Error()); match != nil {
		otherKeys += "\nterrain.scale = " + match[1]
	}
	return p.openText("terrain.source = %q\n%s", converted, otherKeys)
}

func expectHeightRange(t *testing.T, world *assets.World, expected float64) {
	t.Helper()
	if math.Abs(world.MinHeight-expected) > 0.01 || math.Abs(world.MaxHeight-expected) > 0.01 {
		t.Errorf("heights = %g to %g, expected %g", world.MinHeight, world.MaxHeight, expected)
	}
}

func TestSuggestedCommandsKeepHeightsInFeet(t *testing.T) {
	p := newProject(t)
	p.writeConstantRaster("zone10.tif", 1, "-a_srs EPSG:26910+8228 -a_ullr 760000 4400400 760400 4400000")
	p.writeConstantRaster("zone11.tif", 1, "-a_srs EPSG:26911+8228 -a_ullr 245000 4400400 245400 4400000")
	expectHeightRange(t, p.followTerrainAdvice(p.path("zone*.tif"), ""), 30.48)
	imagery := tiletest.Paint(256, tiletest.Labels(0), caches.RootKey).Folder(t, tiles.XYZ)
	expectHeightRange(t, p.followTerrainAdvice(p.path("zone10.tif"), fmt.Sprintf("imagery.source = %q", imagery)), 30.48)
}

func TestTheCommandForARotatedTerrainKeepsItsUnitAndVoids(t *testing.T) {
	p := newProject(t)
	source := gdaltest.Source(t, 40, 40, 1, func(column, _, _ int) float32 { return [...]float32{-9999, 100}[min(column/9, 1)] })
	gdaltest.TranslateTo(t, source, p.path("rotated.tif"))
	p.write("rotated.tif.aux.xml", `<PAMDataset><SRS>EPSG:32632</SRS><GeoTransform>500000, 10, 2, 5200000, 2, -10</GeoTransform>
		<PAMRasterBand band="1"><UnitType>ft</UnitType></PAMRasterBand></PAMDataset>`)
	expectHeightRange(t, p.followTerrainAdvice(p.path("rotated.tif"), ""), 30.48)
}

func TestSuggestedCommandsWorkAcrossTheAntimeridian(t *testing.T) {
	p := newProject(t)
	imagery := tiletest.Paint(256, tiletest.Labels(0), caches.RootKey).Folder(t, tiles.XYZ)
	projected := p.writeConstantRaster("utm.tif", 1, "-a_srs EPSG:32760 -a_ullr 800000 8200000 840000 8160000")
	p.writeConstantRaster("part1.tif", 1, "-a_srs EPSG:4326 -a_ullr 179.6 -16.2 180 -16.6")
	p.writeConstantRaster("part2.tif", 1, "-a_srs EPSG:4326 -a_ullr -180 -16.3 -179.8 -16.5")
	for _, world := range []*assets.World{
		p.followTerrainAdvice(projected, fmt.Sprintf("imagery.source = %q", imagery)),
		p.followTerrainAdvice(p.path("part*.tif"), ""),
	} {
		for _, lon := range []float64{179.9, -179.9} {
			x, z, _ := world.Geo.FromLonLat(lon, -16.4)
			if height, _, err := world.HeightAt(t.Context(), x, z); err != nil || math.Abs(height-100) > 1e-3 || world.Extent().Width() > 100e3 {
				t.Errorf("longitude %g: height = %g, error = %v, width = %g", lon, height, err, world.Extent().Width())
			}
		}
	}
	terrain := p.writeConstantRaster("degrees.tif", 1, "-a_srs EPSG:4326 -a_ullr 179.8 -16.2 180.2 -16.6")
	_, err := p.tryLayers(terrain, p.writeConstantRaster("photo.tif", 3, "-ot Byte -a_srs EPSG:32760 -a_ullr 800000 8200000 840000 8160000"), "")
	world := p.openLayers(terrain, gdaltest.RunSuggestedCommand(t, err), "")
	x, z, _ := world.Geo.FromLonLat(-179.9, -16.4)
	expectColor(t, world, x, z, [4]uint8{100, 100, 100, 255}, 0)
}

func TestAnASCIIGridFitsAGeoTIFFInTheSameNationalGrid(t *testing.T) {
	p := newProject(t)
	const frame = "-a_srs EPSG:27700 -a_ullr 400000 300400 400400 300000"
	world := p.openLayers(p.writeConstantRaster("dem.asc", 1, frame), p.writeConstantRaster("photo.tif", 3, "-ot Byte "+frame), "")
	expectColor(t, world, 200, 200, [4]uint8{100, 100, 100, 255}, 0)
	if !strings.Contains(fmt.Sprint(p.notes), "cannot be compared") {
		t.Errorf("warnings = %q", p.notes)
	}
}

func TestAGlobPlacesLabelledGridsThatAllStartAtTheOrigin(t *testing.T) {
	p := newProject(t)
	for index := range 4 {
		column, row := index%2, index/2
		text := "ncols 4\nnrows 4\nxllcorner 0\nyllcorner 0\ncellsize 0.5\n"
		for sample := range 16 {
			text += fmt.Sprintln(4*column + sample%4 + 10*(4*row+sample/4))
		}
		p.write(fmt.Sprintf("h_x-%d_y-%d.asc", column+1, row+1), text)
	}
	p.write("h_x-1_y-1.prj", "{B286C06B-0879-11D2-AACA-00C04FA33C20};-450359962737.05 -450359962737.05 10000")
	world := p.openText("terrain.source = '*.asc'")
	if height, _, err := world.HeightAt(t.Context(), 3, 2.5); err != nil || height != 56 || world.Extent().Width() != 3.5 {
		t.Errorf("height = %g, error = %v, width = %g; expected 56 and 3.5", height, err, world.Extent().Width())
	}
}

func TestTheByteOrderOfAPlaneIsDetected(t *testing.T) {
	for _, order := range []binary.AppendByteOrder{binary.BigEndian, binary.LittleEndian} {
		for _, slope := range [][2]int{{128, 0}, {64, 64}, {16, 16}, {1, 1}} {
			p := newProject(t)
			var data []byte
			for index := range 257 * 257 {
				data = order.AppendUint16(data, uint16(index%257*slope[0]+index/257*slope[1]))
			}
			p.write("plane.r16", string(data))
			world := p.openText("terrain = {source = 'plane.r16', spacing = 1, scale = 1}")
			if height, _, _ := world.HeightAt(t.Context(), 100, 100); height != float64(100*(slope[0]+slope[1])) {
				t.Errorf("%v, slope %v: height = %g", order, slope, height)
			}
		}
	}
}
