package tiles

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// Encoding says how a tile's colours stand for heights.
type Encoding string

// The encodings, as a manifest spells them.
const (
	// Terrarium is red × 256 + green + blue / 256 − 32,768 metres.
	Terrarium Encoding = "terrarium"
	// TerrainRGB is (red × 65,536 + green × 256 + blue) / 10 − 10,000 metres.
	TerrainRGB Encoding = "terrain-rgb"
	// GSI is the PNG elevation tiles of Japan's Geospatial Information Authority: the 24 bits are centimetres
	// in two's complement, and 2²³ is no data.
	GSI Encoding = "gsi"
	// Custom is given by [EncodingFactors].
	Custom Encoding = "custom"
)

const encodingNames = `"terrarium", "terrain-rgb", "gsi" or "custom"`

// EncodingFactors define the [Custom] encoding as MapLibre does: a height in metres is red × Red +
// green × Green + blue × Blue − BaseShift. The zero value is not stated.
type EncodingFactors struct{ Red, Green, Blue, BaseShift float64 }

// gsiFactors is how metadata describes [GSI], though factors cannot express its negative heights. As
// unsigned values those would be over 83 km, so reading them as signed changes no valid height.
var gsiFactors = EncodingFactors{Red: 655.36, Green: 2.56, Blue: 0.01}

// gsiNoData is the colour of 2²³.
var gsiNoData = [3]uint8{128, 0, 0}

// A height beyond these marks a gap. They leave room for Mars.
const lowestGround, highestGround = -20_000, 30_000

// heightDecoder converts colours to metres.
type heightDecoder struct {
	encoding Encoding
	factors  EncodingFactors
	// The other encodings store (value − zero) / perMetre. Values from least to least + span are ground.
	zero, least int32
	span        uint32
	perMetre    float32
}

// newHeightDecoder uses factors only if encoding is [Custom].
func newHeightDecoder(encoding Encoding, factors EncodingFactors) *heightDecoder {
	var zero, perMetre int32 = 32768 << 8, 256
	switch encoding {
	case Custom:
		return &heightDecoder{encoding: Custom, factors: factors}
	case TerrainRGB:
		zero, perMetre = 100_000, 10
	case GSI:
		zero, perMetre = 0, 100
	}
	least := zero + lowestGround*perMetre
	if encoding != GSI {
		least = max(least, 1) // black is a gap
	}
	return &heightDecoder{encoding: encoding, zero: zero, least: least, span: uint32(zero + highestGround*perMetre - least), perMetre: float32(perMetre)}
}

// decodeRow sets each element of heights from the same element of pixels. It gives NaN for a pixel that is
// transparent or out of range, as writers mark gaps.
func (d *heightDecoder) decodeRow(heights []float32, pixels []colour) {
	pixels = pixels[:len(heights)]
	if d.encoding == Custom {
		for index := range heights {
			heights[index] = d.decodeCustomPixel(pixels[index])
		}
		return
	}
	// The mask clears the sign extension of an unsigned encoding.
	mask, zero, least, span, perMetre := int32(1<<24-1), d.zero, d.least, d.span, d.perMetre
	if d.encoding == GSI {
		mask = -1
	}
	for index := range heights {
		word := binary.BigEndian.Uint32(pixels[index][:])
		if stored := int32(word) >> 8 & mask; word&0x80 == 0 || uint32(stored-least) > span {
			heights[index] = noGround
		} else {
			heights[index] = float32(stored-zero) / perMetre
		}
	}
}

func (d *heightDecoder) decodeCustomPixel(pixel colour) float32 {
	// Black is a gap only if it is this far below any land. With a small shift it is a real height.
	const highestBlackGap = -1000
	f := &d.factors
	height := float64(pixel[0])*f.Red + float64(pixel[1])*f.Green + float64(pixel[2])*f.Blue - f.BaseShift
	isGap := pixel[3] < 128 || pixel[0]|pixel[1]|pixel[2] == 0 && height <= highestBlackGap
	if isGap || height < lowestGround || height > highestGround {
		return noGround
	}
	return float32(height)
}

func (d *heightDecoder) decodePixel(pixel colour) float32 {
	var height [1]float32
	d.decodeRow(height[:], []colour{pixel})
	return height[0]
}

var noGround = float32(math.NaN())

// evidence is what some tiles show if they are read with one encoding. Terrain-RGB and Terrarium give
// the Earth's heights different reds, 0 to 2 and 85 to 163, so at most one of them can fit.
type evidence struct {
	pixels, earthly int
	// hasGSINoData is true if the encoding is GSI and a pixel has its no-data value.
	hasGSINoData bool
	// low and high span the heights that were found, and fine the byte that counts about a metre.
	low, high float32
	fine      [2]uint8
	// rise sums the steps between neighbours.
	rise float64
}

func (d *heightDecoder) examine(samples []sample, step int) evidence {
	found := evidence{low: highestGround, high: lowestGround, fine: [2]uint8{255, 0}}
	fineChannel := 2
	if d.encoding == Terrarium {
		fineChannel = 1
	}
	for _, s := range samples {
		var last float32
		s.eachPixel(step, func(column, _ int, pixel colour) {
			rgb, height := [3]uint8(pixel[:]), d.decodePixel(pixel)
			if d.encoding == GSI && rgb == gsiNoData {
				found.hasGSINoData = true
				return
			}
			if pixel[3] < 128 || isNaN(height) && (rgb == [3]uint8{} || rgb == [3]uint8{255, 255, 255}) {
				return
			}
			found.pixels++
			if isNaN(height) {
				return
			}
			if height < found.low { // min and max take longer, since they look for NaN
				found.low = height
			}
			if height > found.high {
				found.high = height
			}
			found.fine = [2]uint8{min(found.fine[0], pixel[fineChannel]), max(found.fine[1], pixel[fineChannel])}
			if height > -11_100 && height < 9_000 {
				found.earthly++
			}
			if column > 0 {
				found.rise += math.Abs(float64(height - last))
			}
			last = height
		})
	}
	return found
}

func (e evidence) fits() bool { return e.pixels > 0 && e.earthly >= e.pixels*98/100 }

// convinces rules out a picture whose reds happen to fit: a picture has no byte that runs through
// its whole range while the height changes gently.
func (e evidence) convinces() bool {
	const roughest = 400 // metres a pixel, on average
	return e.fits() && e.fine[1]-e.fine[0] >= 200 && e.rise < roughest*float64(e.pixels)
}

// detectEncoding returns the encoding whose evidence passes a test, or the empty encoding.
func detectEncoding(samples []sample, passes func(evidence) bool) Encoding {
	const rowStep = 8
	for _, encoding := range [...]Encoding{GSI, Terrarium, TerrainRGB} {
		// Without its no-data value, GSI cannot be distinguished from Terrain-RGB.
		found := newHeightDecoder(encoding, EncodingFactors{}).examine(samples, rowStep)
		if passes(found) && (encoding != GSI || found.hasGSINoData && found.high-found.low > 1) {
			return encoding
		}
	}
	return ""
}

// chooseEncoding sets p.Encoding and p.EncodingFactors from options, the metadata or the pixels, in that
// order. The encoding of imagery is empty.
func (p *Pyramid) chooseEncoding(options Options, samples []sample) error {
	switch hasFactors := options.EncodingFactors != (EncodingFactors{}); {
	case options.Content == Imagery:
		p.Encoding = ""
		return nil
	case hasFactors && cmp.Or(options.Encoding, Custom) == Custom:
		p.Encoding, p.EncodingFactors = Custom, options.EncodingFactors
	case p.encodingError != nil && (options.Encoding == "" || options.Encoding == Custom):
		return p.encodingError
	case options.Encoding != "":
		p.Encoding = options.Encoding
	}
	switch p.Encoding {
	case "":
		if options.Content == Either {
			if !samples[0].lossy() {
				p.Encoding = detectEncoding(samples, evidence.convinces)
			}
		} else if p.Encoding = detectEncoding(samples, evidence.fits); p.Encoding == "" {
			return errors.New("the elevation encoding is not stated and cannot be detected from the pixels; set encoding to " + encodingNames)
		}
		if p.Encoding == GSI {
			p.notef(`pixels have the no-data value of GSI tiles, so encoding = "gsi" is assumed`)
		}
	case Custom:
		if p.EncodingFactors == (EncodingFactors{}) {
			return errors.New(`encoding is "custom", but the metadata has no redFactor, greenFactor and blueFactor; set encoding_factors = [red, green, blue, base_shift]`)
		}
		if p.EncodingFactors == gsiFactors {
			p.Encoding = GSI
		}
	case Terrarium, TerrainRGB, GSI:
		if newHeightDecoder(p.Encoding, p.EncodingFactors).examine(samples, 8).fits() {
			break
		}
		// Tiles that were converted from GSI may keep its no-data value, so GSI contradicts nothing.
		if detected := detectEncoding(samples, evidence.fits); detected != "" && detected != GSI {
			return fmt.Errorf("the encoding is given as %q, but the pixels are heights only as %q; set encoding = %[2]q", p.Encoding, detected)
		}
	default:
		return fmt.Errorf("there is no encoding %q; use %s", p.Encoding, encodingNames)
	}
	return nil
}

func isNaN(height float32) bool { return math.IsNaN(float64(height)) }
