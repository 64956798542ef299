package loader

import (
	"image"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// shadeRelief writes daylight into the alpha of an area of dst, one pixel for each height cell, and
// the colours of bare terrain too if asked.
func shadeRelief(dst *assets.ImageTile, info *assets.Info, key caches.TileKey, heights *assets.HeightTile, sun *sunlight, area image.Rectangle, coloured bool) {
	perTwoCells := float32(assets.TileCells / (2 * info.TileSize(key.Zoom())))
	lowest := info.MinHeight
	if info.HasWater {
		lowest = info.WaterLevel
	}
	// Gentle country gets no snow line of its own.
	base, perMetre := float32(lowest), float32(1/max(info.MaxHeight-lowest, 600))
	var sunSeen [assets.ImageSide]float32
	for row := area.Min.Y; row < area.Max.Y; row++ {
		sun.row(&sunSeen, row)
		for column := area.Min.X; column < area.Max.X; column++ {
			nw, ne := heights.At(column, row), heights.At(column+1, row)
			sw, se := heights.At(column, row+1), heights.At(column+1, row+1)
			east, south, height := (ne+se-nw-sw)*perTwoCells, (sw+se-nw-ne)*perTwoCells, (nw+ne+sw+se)/4
			if math.IsNaN(float64(height)) {
				east, south, height = 0, 0, anyGround(base, nw, ne, sw, se)
			}
			up := 1 / float32(math.Sqrt(float64(1+east*east+south*south)))
			pixel := dst.Pixel(column, row)
			if coloured {
				*pixel = bareColour((height-base)*perMetre, up)
			}
			facingSun := (assets.SunY - assets.SunX*east - assets.SunZ*south) * up
			if facingSun > 0 {
				facingSun *= sunSeen[column+1]
			}
			pixel[3] = uint8(assets.Daylight(facingSun, up)*(255/assets.MaxDaylight) + 0.5)
		}
	}
}

func anyGround(otherwise float32, heights ...float32) float32 {
	for _, height := range heights {
		if !math.IsNaN(float64(height)) {
			return height
		}
	}
	return otherwise
}

// From meadow through forest and scree to snow, at even steps of height.
var heightColours = [...][3]float32{
	{104, 140, 74}, {88, 128, 64}, {72, 108, 58}, {98, 114, 68}, {132, 126, 88}, {140, 132, 118}, {206, 208, 212}, {238, 241, 245},
}

var cliffColour = [3]float32{126, 118, 110}

// bareColour colours terrain by its share of the world's height and by the y of its normal.
func bareColour(height, up float32) (pixel [4]uint8) {
	const steps = len(heightColours) - 1
	position := max(0, min(height, 0.9999)) * float32(steps)
	step := int(position)
	between, steep := position-float32(step), max(0, min((0.85-up)*6, 1))
	for c := range 3 {
		level := heightColours[step][c] + (heightColours[step+1][c]-heightColours[step][c])*between
		pixel[c] = uint8(level + (cliffColour[c]-level)*steep)
	}
	return pixel
}
