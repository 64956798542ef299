package picture

import (
	"cmp"
	"context"

	"github.com/overland-engine/overland/assets/mapframe"
)

// sidecarRaster is a PNG, JPEG or WebP image with the frame and no-data color of its sidecar files.
type sidecarRaster struct {
	Raster
	frame *mapframe.Frame
	// noData is nil if no color marks missing pixels.
	noData *[3]float64
}

// openWithSidecars applies no-data values only if hasByteSamples, as they are compared with 8-bit colors.
func openWithSidecars(ctx context.Context, path string, embedded mapframe.Metadata, hasByteSamples bool) (*File, error) {
	metadata, err := mapframe.ReadSidecars(path, embedded)
	if err != nil {
		return nil, err
	}
	var raster sidecarRaster
	if t := metadata.Transform; t != nil && t[5] > 0 { // The last row is read first.
		raster.Raster, err = openDecoded(path)
	} else {
		raster.Raster, err = openPNG(ctx, path)
	}
	if err != nil {
		return nil, err
	}
	if raster.frame, err = metadata.NewFrame(raster.Size()); err != nil {
		_ = raster.Close()
		return nil, metadata.ExplainError(path, err)
	}
	if first := metadata.Bands[0].NoData; first != nil && hasByteSamples {
		raster.noData = &[3]float64{*first, *cmp.Or(metadata.Bands[1].NoData, first), *cmp.Or(metadata.Bands[2].NoData, first)}
	}
	if raster.frame == nil && raster.noData == nil {
		return &File{Raster: raster.Raster, Metadata: metadata}, nil
	}
	return &File{Raster: raster, Metadata: metadata}, nil
}

func (r sidecarRaster) Frame() *mapframe.Frame { return r.frame }

func (r sidecarRaster) ReadRow(pixels []uint8, column, row int) error {
	if r.frame != nil && r.frame.IsBottomUp {
		_, height := r.Size()
		row = height - 1 - row
	}
	err := r.Raster.ReadRow(pixels, column, row)
	for i := 0; r.noData != nil && i < len(pixels); i += 4 {
		if [3]float64{float64(pixels[i]), float64(pixels[i+1]), float64(pixels[i+2])} == *r.noData {
			pixels[i+3] = 0
		}
	}
	return err
}
