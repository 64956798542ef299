package heightmap

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/overland-engine/overland/assets/internal/exr"
	"github.com/overland-engine/overland/assets/internal/parallel"
	"github.com/overland-engine/overland/internal/fileerror"
)

// openEXR decodes an OpenEXR file to the spool, on every core.
func openEXR(ctx context.Context, path string, spool *spool) (Raster, error) {
	file, size, err := openWithSize(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	image, err := exr.Open(file, size)
	if unsupported, ok := errors.AsType[*exr.UnsupportedError](err); ok {
		err = fmt.Errorf("%w; convert the file with: %s", err, formatEXRCommand(path, unsupported))
	}
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	facts := Facts{High: 1, LacksNoData: true}
	if image.IsInteger {
		facts.High = math.MaxUint32
	}
	if image.ChannelCount > 1 {
		facts.Notes = []string{fmt.Sprintf("the file has %d channels, and heights are read from channel %q", image.ChannelCount, image.ChannelName)}
	}
	raster, err := spool.allocateRaster(path, image.Width, image.Height, facts)
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	return raster, parallel.Each(ctx, image.GetBandCount(), func(_ context.Context, bandIndex int) error {
		values, err := image.DecodeBand(bandIndex)
		if err != nil {
			return fileerror.Name(path, err)
		}
		return raster.writeRows(values, bandIndex*image.BandHeight)
	})
}
