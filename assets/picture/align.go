package picture

import (
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/mapframe"
)

// Align positions a raster over a world by the raster's frame, whose coordinates must be in system, the
// world's. Longitudes wrap. It returns nil if the raster covers none of the world's data.
func Align(raster Raster, world assets.Info, system mapframe.System) *Imagery {
	width, height := raster.Size()
	frame, data := raster.Frame(), world.Extent()
	rect := frame.Rect(&world.Geo, width, height)
	if period := system.GetPeriod() * world.Geo.ScaleX; period > 0 {
		pixelWidth := rect.Width() / float64(width)
		margin := min(pixelWidth, data.Width()) / 2
		// The raster overlaps the data after each number of turns from firstTurn to lastTurn.
		firstTurn := math.Ceil((data.MinX + margin - rect.MaxX) / period)
		lastTurn := math.Floor((data.MaxX - margin - rect.MinX) / period)
		if firstTurn > lastTurn { // The overlap, if any, is less than margin.
			firstTurn = 0
		}
		rect.MinX += firstTurn * period
		rect.MaxX += firstTurn * period
		periodColumns := math.Round(period / pixelWidth)
		extraColumns := (lastTurn - firstTurn) * periodColumns
		const maxExtraColumns = 1 << 30
		if rect.MaxX < data.MaxX-margin && extraColumns > 0 && extraColumns < maxExtraColumns {
			raster = repeatedRaster{Raster: raster, periodColumns: int(periodColumns), extraColumns: int(extraColumns)}
			rect.MaxX += extraColumns * pixelWidth
		}
	}
	if !rect.Overlaps(data) {
		return nil
	}
	return Place(raster, world, rect)
}

// repeatedRaster repeats a raster to the east, once for each turn around the globe. It is transparent
// between the copies.
type repeatedRaster struct {
	Raster
	periodColumns, extraColumns int
}

func (r repeatedRaster) Size() (width, height int) {
	width, height = r.Raster.Size()
	return width + r.extraColumns, height
}

func (r repeatedRaster) ReadRow(pixels []uint8, column, row int) error {
	width, _ := r.Raster.Size()
	clear(pixels)
	for len(pixels) > 0 {
		sourceColumn := column % r.periodColumns
		runLength := min(len(pixels)/4, r.periodColumns-sourceColumn)
		if readCount := min(runLength, width-sourceColumn); readCount > 0 {
			if err := r.Raster.ReadRow(pixels[:4*readCount], sourceColumn, row); err != nil {
				return err
			}
		}
		pixels = pixels[4*runLength:]
		column += runLength
	}
	return nil
}
