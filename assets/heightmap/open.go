package heightmap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets/geotiff"
	"github.com/overland-engine/overland/assets/internal/filetype"
	"github.com/overland-engine/overland/assets/internal/parallel"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/mapframe"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/internal/fileerror"
)

// maxOpenFiles is the largest number of files that a heightmap keeps open. With more files, each is
// copied to the spool and closed.
const maxOpenFiles = 32

// Options adjust [OpenFiles]. The zero value is ready to use.
type Options struct {
	// RemoteFiles has the content of each source that is a URL, which must be that of a GeoTIFF.
	RemoteFiles map[string]*io.SectionReader
}

// Open opens the heightmap that the keys name. Errors, the raster's included, name the file.
func Open(keys *manifest.Terrain) (Raster, error) {
	files, err := FindFiles(keys.Source)
	if err != nil {
		return nil, err
	}
	return OpenFiles(context.Background(), files, keys, Options{})
}

// OpenFiles is [Open] for files that have been found already. It ignores keys.Source. Formats without
// random access are decoded to a temporary file before it returns, which ctx can cancel.
func OpenFiles(ctx context.Context, files Files, keys *manifest.Terrain, options Options) (Raster, error) {
	if len(files.Paths) == 0 {
		return nil, errors.New("terrain.source is empty")
	}
	h := newHeightmap(files, keys, options)
	err := h.openParts(ctx)
	if err == nil {
		h.Raster, err = h.joinParts(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, h.Close())
	}
	if keys.Flip {
		h.Raster = flipped{h.Raster}
	}
	if keys.Spacing == nil {
		h.Raster = withSquareCells(h.Raster)
	}
	return h, nil
}

// heightmap is the joined raster of a terrain's files. It owns them and the spool.
type heightmap struct {
	Raster
	files   Files
	keys    *manifest.Terrain
	options Options

	// parts has one raster for each of files.Paths.
	parts     []Raster
	spool     spool
	tiffCache *geotiff.Cache
	rawFormat rawStatistics
	noData    *noDataFilter
}

func newHeightmap(files Files, keys *manifest.Terrain, options Options) *heightmap {
	return &heightmap{files: files, keys: keys, options: options, tiffCache: geotiff.NewCache(), noData: newNoDataFilter(keys)}
}

func (h *heightmap) Close() error {
	err := h.spool.Close()
	for _, part := range h.parts {
		if part != nil {
			err = errors.Join(err, part.Close())
		}
	}
	return err
}

func (h *heightmap) openParts(ctx context.Context) error {
	paths := h.files.Paths
	if err := h.rawFormat.sampleFiles(paths); err != nil {
		return err
	}
	h.parts = make([]Raster, len(paths))
	errs := make([]error, len(paths))
	// Work starts in order and is not cancelled by a failure, so the first error does not depend on timing.
	err := parallel.Each(ctx, len(paths), func(_ context.Context, i int) error {
		h.parts[i], errs[i] = h.openPart(ctx, paths[i])
		return errs[i]
	})
	if err != nil {
		return cmp.Or(cmp.Or(errs...), err)
	}
	for i, part := range h.parts {
		h.parts[i] = h.noData.wrapRaster(part)
	}
	return h.noData.checkKey(h.parts)
}

// openPart opens one file, and moves it to the spool if the files would otherwise take too much memory
// or too many file descriptors.
func (h *heightmap) openPart(ctx context.Context, path string) (Raster, error) {
	hasManyFiles, tiffCache := len(h.files.Paths) > maxOpenFiles, h.tiffCache
	if hasManyFiles {
		tiffCache = geotiff.NewCache()
	}
	raster, err := h.openFile(ctx, path, tiffCache)
	if err != nil {
		mapframe.MarkElevation(err)
		return nil, addFileType(path, err)
	}
	switch getFormat(path) {
	case pngFormat: // A PNG is decoded whole, into memory.
		if len(h.files.Paths) == 1 {
			return raster, nil
		}
	case tiffFormat, rawFormat, srtmFormat:
		if !hasManyFiles {
			return raster, nil
		}
	default: // The other formats are decoded to the spool.
		return raster, nil
	}
	defer raster.Close()
	return h.spool.copyRaster(ctx, raster)
}

// addFileType extends the error for a file whose content has another format's signature than its extension
// suggests, such as an HTML error page. The TIFF reader does that itself.
func addFileType(path string, err error) error {
	fileFormat := getFormat(path)
	if fileFormat == unknownFormat || fileFormat == tiffFormat {
		return err
	}
	description := filetype.DescribeFile(path)
	if ownName := map[format]string{pngFormat: "PNG", exrFormat: "OpenEXR", srtmFormat: "archive"}[fileFormat]; description == "" ||
		ownName != "" && strings.Contains(description, ownName) || strings.Contains(err.Error(), description) {
		return err
	}
	return fmt.Errorf("%w; the content is %s", err, description)
}

// format is a heightmap file format.
type format int

const (
	unknownFormat format = iota
	pngFormat
	tiffFormat
	exrFormat
	rawFormat
	srtmFormat
	asciiGridFormat
)

var formatsByExtension = map[string]format{
	".png": pngFormat, ".exr": exrFormat, ".asc": asciiGridFormat,
	".tif": tiffFormat, ".tiff": tiffFormat, ".geotiff": tiffFormat, ".gtiff": tiffFormat,
	".raw": rawFormat, ".r8": rawFormat, ".r16": rawFormat, ".r32": rawFormat,
	".hgt": srtmFormat, ".zip": srtmFormat, ".gz": srtmFormat,
}

func getExtension(path string) string {
	if manifest.IsURL(path) {
		path = web.FileName(path)
	}
	return strings.ToLower(filepath.Ext(path))
}

// IsTIFF reports whether a path or URL has a TIFF file's extension.
func IsTIFF(source string) bool { return getFormat(source) == tiffFormat }

func getFormat(path string) format { return formatsByExtension[getExtension(path)] }

func (h *heightmap) openFile(ctx context.Context, path string, tiffCache *geotiff.Cache) (Raster, error) {
	fileFormat := getFormat(path)
	if fileFormat != rawFormat && (h.keys.Width != nil || h.keys.ByteOrder != "") {
		return nil, fmt.Errorf("%s: width and byte_order are for a RAW heightmap; remove those keys", web.LabelSource(path))
	}
	if manifest.IsURL(path) {
		source := h.options.RemoteFiles[path]
		if source == nil {
			return nil, fmt.Errorf("%s: the URL is not in Options.RemoteFiles; open the world with package open", web.LabelSource(path))
		}
		return openRemoteTIFF(web.LabelSource(path), source, h.keys, tiffCache)
	}
	switch fileFormat {
	case rawFormat:
		return openRAW(path, h.keys, &h.rawFormat)
	case pngFormat:
		return openPNG(path, h.keys)
	case tiffFormat:
		return openLocalTIFF(path, h.keys, tiffCache)
	case exrFormat:
		return openEXR(ctx, path, &h.spool)
	case srtmFormat:
		return openSRTM(path)
	}
	// ArcGIS names ASCII grids .txt by default, so any other extension may be one.
	raster, err := openASCIIGrid(ctx, path, h.keys, &h.spool)
	if fileFormat == unknownFormat && (errors.Is(err, errNoASCIIGridHeader) || errors.Is(err, os.ErrNotExist)) {
		description := cmp.Or(filetype.DescribeFile(path), fmt.Sprintf("in an unknown format (extension %q)", filepath.Ext(path)))
		err = fmt.Errorf("%s: the file is %s, which is not a supported heightmap format; use a grey PNG, GeoTIFF, OpenEXR, .asc, .raw, .r16, .r32 or .hgt", path, description)
	}
	return raster, err
}

// openWithSize opens a file for reading. The error names it.
func openWithSize(path string) (file *os.File, size int64, err error) {
	if file, err = os.Open(path); err != nil {
		return nil, 0, fileerror.Name(path, err)
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, 0, fileerror.Name(path, err)
	}
	return file, info.Size(), nil
}

// joinParts places the files by their coordinates or, without any, by the indices in their names. A
// pattern, or column and row labels in the names, also override coordinates that are the same in every
// file, as terrain tools write them.
func (h *heightmap) joinParts(ctx context.Context) (Raster, error) {
	first := h.parts[0].Facts().Frame
	hasFrame := func(part Raster) bool { return part.Facts().Frame != nil }
	hasOtherFrame := func(part Raster) bool { return hasFrame(part) && (first == nil || *part.Facts().Frame != *first) }
	hasLabels := func() bool {
		_, hasLabels, _ := parseTileIndices(h.files.Paths)
		return hasLabels
	}
	isGeoreferenced := slices.ContainsFunc(h.parts, hasOtherFrame) || first != nil && h.files.indices == nil && !hasLabels()
	switch {
	case len(h.parts) > 1 && !isGeoreferenced:
		return h.joinByIndices()
	case h.files.indices == nil && (h.keys.Scheme != "" || h.keys.TileOverlap != nil):
		return nil, fmt.Errorf("%s: scheme and tile_overlap are for tiles that are placed by the indices in their names; remove those keys", Name(h.files.Paths))
	case len(h.parts) == 1:
		return h.parts[0], nil
	}
	return h.joinByCoordinates(ctx)
}
