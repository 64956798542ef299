package open_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

// writeSlopeTile writes the 129×129 samples of slopeAt that the tile with these indices has.
func (p *project) writeSlopeTile(name string, x, y int) {
	tile := image.NewGray16(image.Rect(0, 0, 129, 129))
	for i := range 129 * 129 {
		tile.SetGray16(i%129, i/129, color.Gray16{Y: slopeAt(128*x+i%129, 128*y+i/129)})
	}
	testinput.WritePNG(p.t, p.path(name), tile)
}

// checkGroundHeight expects no ground if expected is NaN.
func checkGroundHeight(t *testing.T, world *assets.World, x, z, expected float64) {
	t.Helper()
	actual, hasGround, err := world.HeightAt(t.Context(), x, z)
	if err != nil || hasGround == math.IsNaN(expected) || hasGround && math.Abs(actual-expected) > 0.001 {
		t.Errorf("height at %v,%v = %v, hasGround = %v, error %v; expected %v", x, z, actual, hasGround, err, expected)
	}
}

func TestAddedAndRemovedTilesChangeTheBakeAndTheWatch(t *testing.T) {
	for _, source := range []string{"dem [1]/x{x}_y{y}.png", "dem [1]/*.PNG", "tiled.toml"} {
		p := newProject(t)
		p.write("tiled.toml", "terrain = {source = 'dem [1]/x{x}_y{y}.png', spacing = 1, scale = 0.01, scheme = 'xyz', tile_overlap = 1}")
		for i := range 3 {
			p.writeSlopeTile(fmt.Sprintf("dem [1]/x%d_y%d.png", i%2, i/2), i%2, i/2)
		}
		options := open.Options{Watch: new(open.Watch)}
		if source != "tiled.toml" {
			options.Terrain = manifest.Terrain{Spacing: new(1.0), Scale: new(0.01)}
		}
		checkReopened := func(expected float64) {
			t.Helper()
			// The next change then has another timestamp, however coarse the file system's clock is.
			p.must(os.Chtimes(p.path("dem [1]"), time.Time{}, time.Unix(1e9, 0)))
			world, err := p.try(source, options)
			p.must(err)
			checkGroundHeight(t, world, 200, 200, expected)
			if world.Data.MaxX != 256 || options.Watch.Changed() {
				t.Errorf("%s: width = %v, expected 256 and no change", source, world.Data.MaxX)
			}
		}
		checkReopened(math.NaN())
		p.writeSlopeTile("dem [1]/x1_y1.png", 1, 1)
		isAdditionReported := options.Watch.Changed()
		checkReopened(0.01 * float64(slopeAt(200, 200)))
		p.must(os.Remove(p.path("dem [1]/x1_y1.png")))
		if isRemovalReported := options.Watch.Changed(); !isAdditionReported || !isRemovalReported {
			t.Errorf("%s: addition reported = %v, removal reported = %v", source, isAdditionReported, isRemovalReported)
		}
		checkReopened(math.NaN())
	}
}

func TestNoDataKeyAndSidecarFilesAreInputsOfTheBake(t *testing.T) {
	p := newProject(t)
	const grid = "ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 100\n5 5 5\n5 -9999 5\n5 5 5\n"
	p.write("dem.asc", grid)
	for _, c := range []struct {
		key, warning string
		expected     float64
	}{{"", "undeclared no-data", math.NaN()}, {"nodata = nan", "", -9999}, {"nodata = -9999", "", math.NaN()}} {
		p.write("grid.toml", "[terrain]\nsource = 'dem.asc'\nspacing = 100\n"+c.key)
		checkGroundHeight(t, p.open("grid.toml"), 100, 100, c.expected)
		if notes := strings.Join(p.notes, "\n"); !strings.Contains(notes, c.warning) || c.warning == "" && notes != "" {
			t.Errorf("%q: warnings = %q, expected %q", c.key, notes, c.warning)
		}
	}
	options := open.Options{Watch: new(open.Watch)}
	world, err := p.try("dem.asc", options)
	p.must(err)
	p.write("dem.prj", `PROJCS["Site",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],UNIT["Foot",0.3048]]`)
	if isChanged, width := options.Watch.Changed(), p.open("dem.asc").Data.MaxX; world.Data.MaxX != 200 || !isChanged || math.Abs(width-60.96) > 1e-6 {
		t.Errorf("width = %v, then %v with a .prj file in feet; change reported = %v", world.Data.MaxX, width, isChanged)
	}
}

func TestHeightmapOpensFromAGeoTIFFURL(t *testing.T) {
	var contents [2][]byte
	for x := range contents {
		source := gdaltest.Source(t, 40, 40, 1, func(column, row, _ int) float32 { return float32(slopeAt(40*x+column, row)) })
		var err error
		if contents[x], err = os.ReadFile(gdaltest.Translate(t, source, fmt.Sprintf("-of COG -a_srs EPSG:32632 -a_ullr %d 80 %d 0", 80*x, 80*x+80))); err != nil {
			t.Fatal(err)
		}
	}
	var revision atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/dem.TIF" || r.Header.Get("Range") == "" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Etag", fmt.Sprintf(`"%d"`, revision.Load()))
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(contents[revision.Load()]))
	}))
	defer server.Close()
	p, url := newProject(t), server.URL+"/dem.TIF?key=secret"
	for x := range contents {
		revision.Store(int64(x))
		world, err := open.World(t.Context(), url, open.Options{CacheDir: p.cache, Terrain: manifest.Terrain{Scale: new(2.0)}})
		p.must(err)
		checkGroundHeight(t, world, 20, 10, 2*float64(slopeAt(40*x+10, 5)))
		if world.Name != "dem" {
			t.Errorf("name = %q, expected dem", world.Name)
		}
		p.must(world.Close())
	}
	p.write("west.tif", string(contents[0]))
	p.write("list.toml", fmt.Sprintf("terrain.source = ['west.tif', '%s']", url))
	checkGroundHeight(t, p.open("list.toml"), 100, 10, float64(slopeAt(50, 5)))

	_, err := open.World(t.Context(), server.URL+"/gone.tif?key=secret", open.Options{CacheDir: p.cache})
	if err == nil || !strings.Contains(err.Error(), "no such file") || strings.Contains(err.Error(), "secret") {
		t.Errorf("error = %v, expected a missing file and no access key", err)
	}
}

func TestBakeOfAGlobSurvivesCacheCleanup(t *testing.T) {
	p := newProject(t)
	p.writeSlopeTile("dem/x0_y0.png", 0, 0)
	p.must(p.open("dem/*.png").Close())
	p.must(p.open("height.png").Close()) // Any bake cleans up the cache.
	p.open("dem/*.png")
	if p.progressed {
		t.Error("the glob was baked again")
	}
}
