package heightmap

import (
	"cmp"
	"fmt"
	"io"
	"math"

	"github.com/overland-engine/overland/assets/geotiff"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/mapframe"
)

type tiff struct {
	*geotiff.File
	name  string
	facts Facts
}

// openLocalTIFF opens the file at path with its sidecar files. keys supply the units that are unknown.
func openLocalTIFF(path string, keys *manifest.Terrain, cache *geotiff.Cache) (Raster, error) {
	file, err := geotiff.Open(path, cache)
	if err != nil {
		return nil, err
	}
	return newTIFFRaster(path, file, keys)
}

// openRemoteTIFF opens a GeoTIFF that has no path, such as one on a server. name is for messages, and
// keys supply the units that are unknown.
func openRemoteTIFF(name string, source *io.SectionReader, keys *manifest.Terrain, cache *geotiff.Cache) (Raster, error) {
	file, err := geotiff.OpenReader(name, source, cache)
	if err != nil {
		return nil, err
	}
	return newTIFFRaster(name, file, keys)
}

func newTIFFRaster(name string, file *geotiff.File, keys *manifest.Terrain) (Raster, error) {
	facts := Facts{Frame: file.Frame, LacksNoData: !file.DeclaresNoData()}
	facts.Low, facts.High = file.Range()
	columnCount, _ := file.Size()
	if err := facts.applyMetadata(&file.Metadata, columnCount, keys); err != nil {
		_ = file.Close()
		return nil, file.Metadata.ExplainError(name, err)
	}
	return tiff{file, name, facts}, nil
}

// applyMetadata sets Scale and Offset, and resolves the unit of Frame, which the caller has set. It
// fails if a unit is unknown and keys do not give it. Scale stays 0 for a map in feet that states no
// unit of height. Pass an error to [mapframe.Metadata.ExplainError].
func (f *Facts) applyMetadata(metadata *mapframe.Metadata, columnCount int, keys *manifest.Terrain) error {
	isMetric := false
	if f.Frame != nil {
		isMetric = f.Frame.System.Degrees || f.Frame.System.Unit == 1
		var pixelMetres float64
		if keys.Spacing != nil {
			pixelMetres = *keys.Spacing
		} else if keys.Size != nil {
			pixelMetres = *keys.Size / float64(max(columnCount-1, 1))
		}
		// The spacing of a file with an unknown unit says nothing about its heights, so those are metres.
		isMetric = isMetric || f.Frame.System.Unit == 0
		warning, err := f.Frame.ResolveUnit(pixelMetres, "terrain.spacing (--spacing)")
		if err != nil {
			return err
		}
		if warning != "" {
			f.Notes = append(f.Notes, warning)
		}
	}
	band := metadata.Bands[0]
	scale := *cmp.Or(band.Scale, new(1.0))
	offset := *cmp.Or(band.Offset, new(0.0))
	const maxMagnitude = 1e30
	if !(scale > 0 && scale < maxMagnitude && math.Abs(offset) < maxMagnitude) {
		return mapframe.NewConversionError(mapframe.Translate+" -unscale -ot Float32", "band 1 has the scale %g and the offset %g, and the scale must be positive", scale, offset)
	}
	unit, err := metadata.FindHeightUnit()
	switch {
	case err != nil && keys.Scale != nil:
		unit = *keys.Scale / scale // The offset is in the same unknown unit.
	case err != nil && keys.HeightRange == nil:
		return fmt.Errorf("%w; set terrain.scale (--scale) to the metres for each unit of a stored value", err)
	case unit == 0 && !isMetric && (scale != 1 || offset != 0) && f.Frame != nil:
		unit = f.Frame.System.Unit
		f.Notes = append(f.Notes, fmt.Sprintf("the file states no unit of height, so assuming that of the coordinates, %.7g m", unit))
	}
	if isMetric || unit != 0 || scale != 1 || offset != 0 {
		unit = cmp.Or(unit, 1)
		f.Scale = scale * unit
		f.Offset = offset * unit
	}
	return nil
}

func (t tiff) Name() string { return t.name }
func (t tiff) Facts() Facts { return t.facts }

func (t tiff) ReadRow(values []float32, column, row int) error {
	return t.ReadValues(values, column, row)
}
