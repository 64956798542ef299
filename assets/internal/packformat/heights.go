package packformat

import (
	"encoding/binary"
	"math"

	"github.com/overland-engine/overland/assets"
)

const (
	// Heights are rounded to one grid for the whole world, so that tiles and levels still agree.
	stepsPerMetre = 1000
	samples       = assets.HeightSide * assets.HeightSide
	// noGround is the code of a sample that is NaN.
	noGround       = 0
	maxHeightBytes = 64 + samples*(1+binary.MaxVarintLen64)
)

// RoundHeight returns a height as a pack gives it back.
func RoundHeight(height float32) float32 {
	return fromSteps(toSteps(height))
}

func toSteps(height float32) int64  { return int64(math.RoundToEven(float64(height) * stepsPerMetre)) }
func fromSteps(steps int64) float32 { return float32(float64(steps) / stepsPerMetre) }

// Heights encodes a valid tile. Each sample is predicted from those to its west and north; the low
// bytes of the differences make one stream, and the rest another.
func (e *Encoder) Heights(tile *assets.HeightTile) []byte {
	base, unit, exact := heightGrid(tile)
	slack := tile.Slack
	if !exact && slack > 0 {
		slack += 1.0 / stepsPerMetre
	}
	buffer := e.scratch.take(maxHeightBytes)
	defer e.scratch.giveBack(buffer)
	head := binary.AppendUvarint(binary.LittleEndian.AppendUint64(appendFloat32s((*buffer)[:0], slack), uint64(base)), uint64(unit))
	low, high := (*buffer)[:len(head)+samples], (*buffer)[len(head)+samples:][:0]
	perUnit := 1 / float64(unit)
	var north [assets.HeightSide]int64
	for row := range assets.HeightSide {
		var slope int64 // the sample to the west, less the one north of that
		lows := (*[assets.HeightSide]byte)(low[len(head)+row*assets.HeightSide:])
		for column, height := range (*[assets.HeightSide]float32)(tile.Samples[row*assets.HeightSide:]) {
			code := uint64(noGround)
			if !math.IsNaN(float64(height)) {
				difference := quotient(toSteps(height)-base, perUnit) - north[column] - slope
				code, slope = uint64(difference<<1^difference>>63)+1, slope+difference
			}
			north[column] += slope
			lows[column], high = byte(code), binary.AppendUvarint(high, code>>8)
		}
	}
	return e.compress(low, high)
}

// quotient spares a division. For the heights of a valid tile it is exact, if the unit divides them.
func quotient(steps int64, perUnit float64) int64 {
	return int64(math.RoundToEven(float64(steps) * perUnit))
}

// heightGrid finds the coarsest grid that the rounded samples all lie on, which recovers the units
// of an integer heightmap. It also reports whether rounding leaves every sample as it is.
func heightGrid(tile *assets.HeightTile) (base, unit int64, exact bool) {
	first, exact, perUnit := true, true, 0.0
	for _, height := range &tile.Samples {
		if math.IsNaN(float64(height)) {
			continue
		}
		steps := toSteps(height)
		if first {
			base, first = steps, false
		}
		exact = exact && fromSteps(steps) == height
		if quotient(steps-base, perUnit)*unit != steps-base {
			unit = gcd(max(steps-base, base-steps), unit)
			perUnit = 1 / float64(unit)
		}
		if unit == 1 && !exact {
			break
		}
	}
	return base, max(unit, 1), exact
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// Heights decodes a height tile.
func (d *Decoder) Heights(data []byte) (*assets.HeightTile, error) {
	tile := new(assets.HeightTile)
	return validated(tile, d.decompress(data, maxHeightBytes, func(c *cursor) {
		tile.Slack = c.float32()
		base, unit, low := int64(c.uint64()), int64(c.uvarint()), c.take(samples)
		var north [assets.HeightSide]int64
		for row := range assets.HeightSide {
			var slope int64
			heights := tile.Samples[row*assets.HeightSide:][:assets.HeightSide]
			for column, lowByte := range low[row*assets.HeightSide:][:assets.HeightSide] {
				code := uint64(lowByte)
				// Nearly every high part is one byte, and a call for each would double the time.
				if len(c.rest) > 0 && c.rest[0] < 0x80 {
					code, c.rest = code|uint64(c.rest[0])<<8, c.rest[1:]
				} else {
					code |= c.uvarint() << 8
				}
				if code == noGround {
					north[column] += slope
					heights[column] = float32(math.NaN())
					continue
				}
				slope += int64((code-1)>>1) ^ -int64((code-1)&1)
				north[column] += slope
				heights[column] = fromSteps(base + unit*north[column])
			}
		}
	}))
}
