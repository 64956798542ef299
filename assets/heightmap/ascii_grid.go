package heightmap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/mapframe"
	"github.com/overland-engine/overland/internal/fileerror"
)

var errNoASCIIGridHeader = errors.New(`the file does not start with an ESRI ASCII grid header, such as "ncols 100"`)

// asciiGridKeys maps each header key, in lower case, to the key that it is stored under.
var asciiGridKeys = map[string]string{
	"ncols": "ncols", "nrows": "nrows", "cellsize": "cellsize", "dx": "dx", "dy": "dy",
	"xllcorner": "xllcorner", "xllcenter": "xllcenter", "xllcentre": "xllcenter",
	"yllcorner": "yllcorner", "yllcenter": "yllcenter", "yllcentre": "yllcenter",
	"nodata_value": "nodata_value", "nodata": "nodata_value",
}

// asciiGrid parses an ESRI ASCII grid: a header of keys and values, then the samples from the north-west.
type asciiGrid struct {
	tokens        *tokenReader
	header        map[string]float64
	width, height int
}

// openASCIIGrid parses a grid into the spool.
func openASCIIGrid(ctx context.Context, path string, keys *manifest.Terrain, spool *spool) (Raster, error) {
	file, size, err := openWithSize(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	grid := &asciiGrid{tokens: newTokenReader(file), header: map[string]float64{}}
	transform, err := grid.readHeader(size)
	if err != nil {
		return nil, fileerror.Name(path, cmp.Or(grid.tokens.err, err))
	}
	metadata := mapframe.Metadata{Transform: transform}
	if noData, isPresent := grid.header["nodata_value"]; isPresent {
		metadata.MergeBand(0, mapframe.Band{NoData: &noData})
	}
	raster, err := spool.allocateRaster(path, grid.width, grid.height, Facts{High: 1, LacksNoData: true})
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	annotated, err := applySidecars(raster, metadata, keys)
	if err != nil {
		return nil, err
	}
	return annotated, raster.fillRows(ctx, func(values []float32, row int) error {
		err := grid.readRow(values, row)
		return fileerror.Name(path, cmp.Or(grid.tokens.err, err))
	})
}

// readHeader leaves the first sample as the current token.
func (g *asciiGrid) readHeader(fileSize int64) (*mapframe.Transform, error) {
	for g.tokens.advance() {
		name, line := string(g.tokens.token), g.tokens.line
		key, isKey := asciiGridKeys[strings.ToLower(name)]
		if !isKey {
			break
		}
		g.tokens.advance()
		value, isNumber := parseNumber(g.tokens.token)
		if previous, isDuplicate := g.header[key]; isDuplicate && previous != value {
			return nil, fmt.Errorf("line %d: %s is %q, but an earlier line gives %g", line, name, g.tokens.token, previous)
		}
		if !isNumber || g.tokens.line != line {
			return nil, fmt.Errorf("line %d: %s is followed by %.40q, expected a number on the same line", line, name, g.tokens.token)
		}
		g.header[key] = value
	}
	if len(g.header) == 0 {
		g.tokens.err = nil // A binary file has tokens of any length.
		return nil, errNoASCIIGridHeader
	}
	if _, isNumber := parseNumber(g.tokens.token); !isNumber && len(g.tokens.token) > 0 {
		return nil, fmt.Errorf("line %d: %.40q is neither a header key nor a number", g.tokens.line, g.tokens.token)
	}
	for _, key := range []string{"ncols", "nrows"} {
		if count, isPresent := g.header[key]; !isPresent {
			return nil, fmt.Errorf("the header has no %s", key)
		} else if !(count >= 1 && count <= MaxSide) || count != math.Trunc(count) {
			return nil, fmt.Errorf("%s is %.10g, expected a whole number from 1 to %d", key, count, MaxSide)
		}
	}
	g.width, g.height = int(g.header["ncols"]), int(g.header["nrows"])
	if 2*int64(g.width)*int64(g.height) > fileSize {
		return nil, fmt.Errorf("the file is truncated: %d bytes cannot hold ncols × nrows = %d × %d values", fileSize, g.width, g.height)
	}
	return g.getTransform()
}

func (g *asciiGrid) getTransform() (*mapframe.Transform, error) {
	pixelWidth, west, xErr := g.getAxis("x")
	pixelHeight, south, yErr := g.getAxis("y")
	return &mapframe.Transform{west, pixelWidth, 0, south + float64(g.height)*pixelHeight, 0, -pixelHeight}, cmp.Or(xErr, yErr)
}

// getAxis returns the pixel size and the grid's lower edge along axis "x" or "y". As in GDAL, cellsize
// takes precedence over dx and dy, and the edge defaults to 0.
func (g *asciiGrid) getAxis(axis string) (pixelSize, lowerEdge float64, err error) {
	sizeKey := "cellsize"
	if _, isPresent := g.header[sizeKey]; !isPresent {
		sizeKey = "d" + axis
	}
	pixelSize, hasPixelSize := g.header[sizeKey]
	switch center, hasCenter := g.header[axis+"llcenter"]; {
	case !hasPixelSize:
		return 0, 0, fmt.Errorf("the header has neither cellsize nor %s", sizeKey)
	case !(pixelSize > 0):
		return 0, 0, fmt.Errorf("%s is %g, expected a positive number", sizeKey, pixelSize)
	case hasCenter:
		return pixelSize, center - pixelSize/2, nil
	}
	return pixelSize, g.header[axis+"llcorner"], nil
}

// readRow parses the next values. Line breaks need not coincide with the ends of rows.
func (g *asciiGrid) readRow(values []float32, row int) error {
	for column := range values {
		value, isNumber := parseNumber(g.tokens.token)
		switch {
		case len(g.tokens.token) == 0:
			return fmt.Errorf("the file is truncated: the values end at column %d, row %d, but ncols × nrows is %d × %d", column, row, g.width, g.height)
		case !isNumber:
			return fmt.Errorf("line %d: the value at column %d, row %d is %.40q, expected a number", g.tokens.line, column, row, g.tokens.token)
		}
		values[column] = float32(value)
		g.tokens.advance()
	}
	if _, isNumber := parseNumber(g.tokens.token); isNumber && row == g.height-1 {
		return fmt.Errorf("line %d: the file has more values than ncols × nrows = %d × %d", g.tokens.line, g.width, g.height)
	}
	return nil
}
