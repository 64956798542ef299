package heightmap

import (
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/mapframe"
)

// hasSidecars reports whether GDAL reads sidecar files for the format of path.
func hasSidecars(path string) bool {
	fileFormat := getFormat(path)
	return !manifest.IsURL(path) && fileFormat != rawFormat && fileFormat != exrFormat && fileFormat != srtmFormat
}

// ListSidecarPaths returns the paths of the sidecar files that can affect the heightmap, such as world
// files, whether or not they exist.
func (f *Files) ListSidecarPaths() (paths []string) {
	for _, path := range f.Paths {
		if hasSidecars(path) {
			paths = append(paths, mapframe.ListSidecarPaths(path)...)
		}
	}
	return paths
}

// annotatedRaster is a raster with the coordinates, units and no-data value of its sidecar files.
type annotatedRaster struct {
	Raster
	facts Facts
	// noData is NaN if there is no such value.
	noData float32
}

// applySidecars merges embedded, which the file itself states, with the raster's sidecar files.
func applySidecars(raster Raster, embedded mapframe.Metadata, keys *manifest.Terrain) (Raster, error) {
	metadata, err := mapframe.ReadSidecars(raster.Name(), embedded)
	if err != nil {
		return nil, err
	}
	annotated := &annotatedRaster{Raster: raster, facts: raster.Facts(), noData: noGround()}
	width, height := raster.Size()
	if annotated.facts.Frame, err = metadata.NewFrame(width, height); err == nil {
		err = annotated.facts.applyMetadata(&metadata, width, keys)
	}
	if err != nil {
		return nil, metadata.ExplainError(raster.Name(), err)
	}
	if noData := metadata.Bands[0].NoData; noData != nil {
		annotated.noData = float32(*noData)
		annotated.facts.LacksNoData = false
	}
	if frame := annotated.facts.Frame; frame != nil && frame.IsBottomUp {
		annotated.Raster = flipped{raster}
	}
	return annotated, nil
}

func (r *annotatedRaster) Facts() Facts { return r.facts }

func (r *annotatedRaster) ReadRow(values []float32, column, row int) error {
	err := r.Raster.ReadRow(values, column, row)
	for i := 0; !isNaN(r.noData) && i < len(values); i++ {
		if values[i] == r.noData {
			values[i] = noGround()
		}
	}
	return err
}
