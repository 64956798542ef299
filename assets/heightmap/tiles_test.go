package heightmap_test

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/heightmap"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

// tiledExport is a surface cut into square tiles.
type tiledExport struct {
	columnCount, rowCount, tileSize, overlap int
	getName                                  func(column, row int) string
	getHeight                                heightFunc
}

func (e tiledExport) writeFiles(t *testing.T) (directory string, paths []string) {
	t.Helper()
	directory, stride := filepath.Join(t.TempDir(), "export [v2]"), e.tileSize-e.overlap
	for i := range e.columnCount * e.rowCount {
		x, y := i%e.columnCount, i/e.columnCount
		paths = append(paths, writeHeightmap(t, filepath.Join(directory, e.getName(x, y)), e.tileSize, e.tileSize,
			func(column, row int) float64 { return e.getHeight(x*stride+column, y*stride+row) }))
	}
	return directory, paths
}

func (e tiledExport) getSize() (width, height int) {
	return e.columnCount*(e.tileSize-e.overlap) + e.overlap, e.rowCount*(e.tileSize-e.overlap) + e.overlap
}

func (e tiledExport) checkJoined(t *testing.T, loaded *loadedHeightmap) {
	t.Helper()
	width, height := e.getSize()
	loaded.checkSamples(t, width, height, e.getHeight)
}

func formatNames(format string, columnOffset, rowOffset int) func(column, row int) string {
	return func(column, row int) string { return fmt.Sprintf(format, column+columnOffset, row+rowOffset) }
}

func TestTiledExportJoinsFromPatternListAndGlob(t *testing.T) {
	for pattern, e := range map[string]tiledExport{
		"height_x{x}_y{y}.png": {2, 2, 129, 1, formatNames("height_x%d_y%d.png", 0, 0), nil},
		"height_x{x}_y{y}.r16": {2, 2, 129, 1, formatNames("height_x%d_y%d.r16", 0, 0), nil},
		"v3_y{y}_x{x}.raw":     {3, 2, 32, 0, formatNames("v3_y%02[2]d_x%02[1]d.raw", 1, 1), nil},
		"shared_x{x}y{y}.exr":  {2, 3, 32, 1, formatNames("shared_x%dy%d.exr", -1, -3), nil},
		"abut_x{x}_y{y}.r32":   {3, 3, 33, 0, formatNames("ABUT_X%d_Y%d.R32", 9, -1), nil},
		"strip_x{x}_y{y}.png":  {3, 1, 33, 1, formatNames("strip_x%d_y%d.png", 0, 0), nil},
		"tile-{y}-{x}.png":     {3, 2, 33, 1, formatNames("tile-%[2]d-%[1]d.png", 0, 0), nil},
		"{x}/{y}.png":          {2, 3, 40, 0, formatNames("%d/%d.png", -1, 0), nil},
		"south_x{x}_y{y}.png":  {2, 3, 33, 1, func(column, row int) string { return fmt.Sprintf("south_x%d_y%d.png", column, 2-row) }, nil},
	} {
		t.Run(strings.NewReplacer("{", "", "}", "").Replace(pattern), func(t *testing.T) {
			e.getHeight = getHillHeight
			directory, paths := e.writeFiles(t)
			slices.Reverse(paths)
			glob := strings.NewReplacer("{x}", "*", "{y}", "*").Replace(pattern)
			for _, sources := range [][]string{{filepath.Join(directory, pattern)}, paths, {filepath.Join(directory, glob)}} {
				loaded := mustLoad(t, newKeys(sources...))
				e.checkJoined(t, loaded)
				loaded.checkMessage(t, fmt.Sprintf("(tile_overlap = %d)", e.overlap))
				if strings.Contains(loaded.messages, "jump") {
					t.Errorf("messages = %q for continuous tiles", loaded.messages)
				}
			}
		})
	}
}

func TestPatternPlacesTIFFsWithoutCoordinatesAndGridsWithEqualOnes(t *testing.T) {
	e := tiledExport{2, 2, 33, 1, formatNames("x%d_y%d.asc", 0, 0), getHillHeight}
	directory, paths := e.writeFiles(t)
	e.checkJoined(t, mustLoad(t, newKeys(filepath.Join(directory, "x{x}_y{y}.asc"))))
	for _, path := range paths {
		moveFile(t, gdaltest.Translate(t, path, "-ot UInt16 -co PROFILE=BASELINE"), strings.TrimSuffix(path, ".asc")+".tif")
	}
	e.checkJoined(t, mustLoad(t, newKeys(filepath.Join(directory, "x{x}_y{y}.tif"))))
}

func TestFlipAndSchemeSetTheRowOrder(t *testing.T) {
	e := tiledExport{2, 2, 33, 1, formatNames("x%d_y%d.r16", 0, 0), getHillHeight}
	_, paths := e.writeFiles(t)
	keys := newKeys(paths...)
	keys.Flip = true
	for _, keys.Scheme = range []string{"", "tms"} {
		loaded := mustLoad(t, keys)
		loaded.checkSamples(t, 65, 65, func(column, row int) float64 { return getHillHeight(column, 64-row) })
		loaded.checkMessage(t, "from the south")
	}
	keys.Flip = false
	loaded := mustLoad(t, keys)
	loaded.checkMessage(t, "the heights jump at the seams")
	if actual, expected := loaded.at(0, 0), getHillHeight(0, 32); actual != expected {
		t.Errorf("north-west sample = %v, expected %v from row 1", actual, expected)
	}
}

func TestMissingTilesHaveNoGroundAndEdgeTilesMayBeSmaller(t *testing.T) {
	directory := t.TempDir()
	for _, index := range []image.Point{{0, 0}, {2, 0}, {0, 1}, {1, 1}, {2, 1}} {
		writeHeightmap(t, filepath.Join(directory, fmt.Sprintf("%d_%d.png", index.X, index.Y)), min(32, 70-32*index.X), min(32, 50-32*index.Y),
			func(column, row int) float64 { return getHillHeight(32*index.X+column, 32*index.Y+row) })
	}
	loaded := mustLoad(t, newKeys(filepath.Join(directory, "{x}_{y}.png")))
	loaded.checkMessage(t, "1 of 6 tiles have no file")
	loaded.checkSamples(t, 70, 50, func(column, row int) float64 {
		if column/32 == 1 && row < 32 {
			return math.NaN()
		}
		return getHillHeight(column, row)
	})
}

// The edges of a surface that is symmetric about the seams are equal whether or not the tiles share them.
func TestTileSizeDecidesWhenSeamsAreInconclusive(t *testing.T) {
	for tileSize, overlap := range map[int]int{32: 0, 33: 1, 30: 0} {
		center := float64(2*tileSize-overlap-1) / 2
		e := tiledExport{2, 2, tileSize, overlap, formatNames("x%d_y%d.png", 0, 0), func(column, row int) float64 {
			return math.Round(9000 - 100*math.Hypot(float64(column)-center, float64(row)-center))
		}}
		_, paths := e.writeFiles(t)
		keys := newKeys(paths...)
		if tileSize == 30 {
			checkRefusal(t, keys, paths[0], "30×30", "terrain.tile_overlap")
			keys.TileOverlap = new(0)
		}
		e.checkJoined(t, mustLoad(t, keys))
	}
}

func TestDoubtfulRowOrderRequiresTheScheme(t *testing.T) {
	// Rows alternate by 100. The seam has a step of 100 as numbered, and of 70 with the tiles swapped.
	e := tiledExport{1, 2, 32, 0, formatNames("x%d_y%d.png", 0, 0), func(_, row int) float64 {
		if row == 63 {
			return 70
		}
		return float64(row % 2 * 100)
	}}
	_, paths := e.writeFiles(t)
	keys := newKeys(paths...)
	checkRefusal(t, keys, paths[0], "terrain.scheme")
	keys.Scheme = "xyz"
	e.checkJoined(t, mustLoad(t, keys))
}

func TestWideOverlapRequiresTheKey(t *testing.T) {
	for _, overlap := range []int{2, 8} {
		e := tiledExport{2, 2, 40, overlap, formatNames("x%d_y%d.png", 0, 0), getHillHeight}
		_, paths := e.writeFiles(t)
		keys := newKeys(paths...)
		checkRefusal(t, keys, fmt.Sprintf("terrain.tile_overlap = %d", overlap))
		keys.TileOverlap = &overlap
		e.checkJoined(t, mustLoad(t, keys))
	}
}

func TestAmbiguousOrInconsistentTilesAreRefused(t *testing.T) {
	for expected, names := range map[string][]string{
		"which number is the column":  {"t_0_0.png", "t_0_1.png", "t_1_0.png", "t_1_1.png"},
		"in more than a column":       {"height_x0_y0.png", "mask_x1_y0.png"},
		"differ in 3 numbers":         {"1_x0_y0.png", "2_x1_y1.png"},
		"also has the indices 1":      {"x1_y0.png", "x01_y0.png"},
		"count tiles, not samples":    {"x0_y0.png", "x99999999999999999999_y0.png"},
		"no coordinates, unlike":      {"x0_y0.asc", "x1_y0.png"},
		"the height is 9 samples, bu": {"x0_y0.png", "x1_y0.png", "x2_y0.png"},
	} {
		var paths []string
		directory := t.TempDir()
		for _, name := range names {
			size := 17
			if name == "x2_y0.png" {
				size = 9
			}
			paths = append(paths, writeHeightmap(t, filepath.Join(directory, name), size, size, func(int, int) float64 { return 5 }))
		}
		checkRefusal(t, newKeys(paths...), directory, expected)
	}
	directory := t.TempDir()
	writeHeightmap(t, filepath.Join(directory, "x0_y0.png"), 9, 9, getHillHeight)
	testinput.WritePNG(t, filepath.Join(directory, "x1_y0.png"), image.NewGray(image.Rect(0, 0, 9, 9)))
	checkRefusal(t, newKeys(filepath.Join(directory, "*.png")), "x1_y0.png", "one bit depth")
	checkRefusal(t, newKeys(filepath.Join(directory, "{x}-{y}.png")), filepath.Join(directory, "{x}-{y}.png")+": no file")
	checkRefusal(t, newKeys(filepath.Join(directory, "*.tif")), "*.tif: no heightmap file matches")
}

func TestRAWTilesShareOneByteOrder(t *testing.T) {
	directory := t.TempDir()
	getHeight := func(column, row int) float64 { return getHillHeight(max(column, 32), row*min(max(column-32, 0), 1)) }
	for x := range 2 {
		testinput.Write(t, filepath.Join(directory, fmt.Sprintf("x%d_y0.r16", x)),
			samples[uint16](binary.BigEndian, 33, 33, func(column, row int) float64 { return getHeight(32*x+column, row) }))
	}
	mustLoad(t, newKeys(filepath.Join(directory, "x{x}_y{y}.r16"))).checkSamples(t, 65, 33, getHeight)
}

func TestGlobMatchesFilesInAnyCaseUnderLiteralDirectories(t *testing.T) {
	root := filepath.Join(t.TempDir(), "maps [old]")
	for _, name := range []string{"a.tif", "B.TIF", "._a.tif", "a.tfw", "c.tif/d.tif", "c.tif/e/f.tif", "g[1].asc", "g1.asc"} {
		testinput.Write(t, filepath.Join(root, name), "")
	}
	for glob, expected := range map[string][]string{
		"*.tif":    {"B.TIF", "a.tif"},
		"[a-b]*":   {"B.TIF", "a.tif"},
		"*/?.tif":  {"c.tif/d.tif"},
		"**/*.tif": {"B.TIF", "a.tif", "c.tif/d.tif", "c.tif/e/f.tif"},
		"g[1].asc": {"g[1].asc"},
		"none.tif": {"none.tif"},
	} {
		for i, name := range expected {
			expected[i] = filepath.Join(root, name)
		}
		if files, err := heightmap.FindFiles([]string{filepath.Join(root, glob)}); err != nil || !slices.Equal(files.Paths, expected) {
			t.Errorf("%s: paths = %q, error %v, expected %q", glob, files.Paths, err, expected)
		}
	}
}

func TestManyTilesHoldNeitherMemoryNorFileDescriptors(t *testing.T) {
	measureUsage := func() (heapBytes int64, descriptorCount int) {
		runtime.GC()
		var statistics runtime.MemStats
		runtime.ReadMemStats(&statistics)
		descriptors, _ := os.ReadDir("/proc/self/fd") // Elsewhere than on Linux only memory is checked.
		return int64(statistics.HeapAlloc), len(descriptors)
	}
	for _, extension := range []string{".png", ".r16"} {
		e := tiledExport{15, 15, 65, 1, formatNames("x%d_y%d"+extension, 0, 0), getHillHeight}
		_, paths := e.writeFiles(t)
		keys := newKeys(paths...)
		heapBefore, descriptorsBefore := measureUsage()
		raster := mustOpen(t, &keys)
		survey(t, raster)
		runtime.GC() // Survey's pooled buffers take two cycles to free.
		heapAfter, descriptorsAfter := measureUsage()
		const exportBytes = 15 * 15 * 65 * 65 * 2
		if heapAfter-heapBefore > exportBytes/4 || descriptorsAfter-descriptorsBefore > 1 {
			t.Errorf("%s: the raster holds %d bytes and %d file descriptors", extension, heapAfter-heapBefore, descriptorsAfter-descriptorsBefore)
		}
		e.checkJoined(t, mustLoad(t, keys))
	}
}
