package heightmap

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets/internal/exr"
	"github.com/overland-engine/overland/assets/internal/shellquote"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/mapframe"
)

// getUnusedPath returns base + extension, with a number between them if that file exists. A suggested
// command then overwrites nothing.
func getUnusedPath(base, extension string) string {
	path := base + extension
	for number := 2; ; number++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = fmt.Sprintf("%s-%d%s", base, number, extension)
	}
}

// formatEXRCommand returns a command that converts the first part of an OpenEXR file to a supported form.
func formatEXRCommand(path string, unsupported *exr.UnsupportedError) string {
	options := "--subimage 0"
	if unsupported.IsDeep {
		options += " --flatten"
	}
	output := getUnusedPath(strings.TrimSuffix(path, filepath.Ext(path))+"-converted", ".exr")
	return fmt.Sprintf("oiiotool --wildcardoff --evaloff %s %s --compression zip -o %s", shellquote.QuotePath(path), options, shellquote.QuotePath(output))
}

// wrappedTarget has longitudes from 0 to 360, so that the output can cross the antimeridian.
const wrappedTarget = `-t_srs "+proj=longlat +datum=WGS84 +lon_wrap=180"`

// GetReprojectionAdvice returns the end of an error message, with a command that converts a georeferenced
// heightmap to one GeoTIFF that tiles can be draped on. The other parameters are those of [OpenFiles].
func GetReprojectionAdvice(ctx context.Context, files Files, keys *manifest.Terrain, options Options, crossesAntimeridian bool) string {
	h := newHeightmap(files, keys, options)
	defer h.Close()
	if err := h.openParts(ctx); err != nil {
		return err.Error()
	}
	if crossesAntimeridian {
		return h.getWarpAdvice(ctx, wrappedTarget)
	}
	return h.getWarpAdvice(ctx, "-t_srs EPSG:3857")
}

// getMosaicAdvice is getWarpAdvice for the system of the first file.
func (h *heightmap) getMosaicAdvice(ctx context.Context) string {
	var options []string
	system := h.parts[0].Facts().Frame.System
	// Without -t_srs, gdalwarp uses the system of the first file that it reads.
	if system.EPSG != 0 {
		options = append(options, fmt.Sprintf("-t_srs EPSG:%d", system.EPSG))
	}
	hasFileBeyond := func(sign float64) bool {
		return slices.ContainsFunc(h.parts, func(part Raster) bool {
			frame := part.Facts().Frame
			return frame.System.Degrees && sign*math.Remainder(frame.Easting+frame.PixelWidth, 360) > 135
		})
	}
	if system.Degrees && hasFileBeyond(1) && hasFileBeyond(-1) {
		options = []string{wrappedTarget}
	}
	return h.getWarpAdvice(ctx, options...)
}

// getWarpAdvice returns the end of an error message, with a command that resamples all files into one.
func (h *heightmap) getWarpAdvice(ctx context.Context, targetOptions ...string) string {
	first := h.parts[0].Facts()
	for _, part := range h.parts {
		// gdalwarp would mix the stored values.
		if own := part.Facts(); own.Scale != first.Scale || own.Offset != first.Offset {
			return fmt.Sprintf("the height scale and offset of %s (%g, %g) also differ from those of %s (%g, %g), so convert the files to one unit and one grid",
				part.Name(), own.Scale, own.Offset, h.parts[0].Name(), first.Scale, first.Offset)
		}
	}
	arguments := append([]string{mapframe.Warp, "-r bilinear", mapframe.ElevationOptions}, targetOptions...)
	if noData := h.findUndeclaredNoData(ctx); !isNaN(noData) {
		arguments = append(arguments, "-srcnodata "+formatStoredValue(noData))
	}
	// In gdalwarp the last file takes precedence.
	var commands []string
	var preparation string
	for i, path := range slices.Backward(h.files.Paths) {
		input := shellquote.QuotePath(getGDALPath(path))
		if manifest.IsURL(path) { // A message must not show a URL, which may contain an access key.
			input = fmt.Sprintf("input%d.tif", i+1)
			preparation = "downloading each URL as inputN.tif, where N is the position in terrain.source, and "
		}
		// GDAL ignores the .prj file of a TIFF or PNG.
		if prjPath := h.parts[i].Facts().Frame.System.PRJPath; prjPath != "" && (IsTIFF(path) || getFormat(path) == pngFormat) {
			virtualPath := getUnusedPath(fmt.Sprint("input", i+1), ".vrt")
			commands = append(commands, fmt.Sprintf("gdal_translate -a_srs %s %s %s", shellquote.QuotePath(prjPath), input, virtualPath))
			input = virtualPath
		}
		arguments = append(arguments, input)
	}
	output := getUnusedPath("joined", ".tif")
	commands = append(commands, strings.Join(append(arguments, output), " "))
	// The unit of height may follow from the system that the command replaces.
	if scale := cmp.Or(first.Scale, first.Frame.System.Unit, 1); scale != 1 && h.keys.Scale == nil && h.keys.HeightRange == nil {
		output += fmt.Sprintf(" and terrain.scale to %.9g", scale)
	}
	return fmt.Sprintf("set terrain.source to %s after %sconverting to one grid with: %s", output, preparation, strings.Join(commands, " && "))
}

// findUndeclaredNoData returns the nodata key or else a sentinel in the local files, which resampling
// would blend into the adjacent heights. It returns NaN if there is neither.
func (h *heightmap) findUndeclaredNoData(ctx context.Context) float32 {
	if h.keys.NoData == nil && !slices.ContainsFunc(h.files.Paths, manifest.IsURL) {
		for _, part := range h.parts {
			width, height := part.Size()
			values := make([]float32, width)
			for row := 0; row < height && ctx.Err() == nil; row++ {
				if part.ReadRow(values, 0, row) != nil {
					break
				}
			}
		}
		h.noData.maskSentinels()
	}
	return append(h.noData.maskedValues, noGround())[0]
}

// getGDALPath returns the name under which GDAL opens a local file.
func getGDALPath(path string) string {
	switch {
	case getExtension(path) == ".gz":
		return "/vsigzip/" + path
	case getExtension(path) != ".zip":
		return path
	}
	file, size, err := openWithSize(path)
	if err != nil {
		return path
	}
	defer file.Close()
	entry, err := findTileEntry(file, size)
	if err != nil {
		return path
	}
	return "/vsizip/" + path + "/" + entry.Name
}
