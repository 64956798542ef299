package tiles

import "unsafe"

// pixelKind is all that differs between levels of heights and levels of colours.
type pixelKind[P any] interface {
	// none is the pixel where there is no data.
	none() P
	convert(out []P, rgba []uint8)
	// blend interpolates between two rows, the second with a weight, leaving out pixels with no data.
	blend(out, north, south []P, weight float32, columns []tap)
}

// tap is where a sample falls between two pixels. The second has the weight, and is the first again
// if that is 0.
type tap struct {
	first, second int
	weight        float32
}

// oneToOne reports whether each tap is on the pixel after the last one's.
func oneToOne(taps []tap) bool {
	for i, t := range taps {
		if t.second != taps[0].first+i || t.weight != 0 {
			return false
		}
	}
	return true
}

func cornerWeights(east, south float32) [4]float32 {
	return [4]float32{(1 - east) * (1 - south), east * (1 - south), (1 - east) * south, east * south}
}

// heights are decoded before they are blended, since a carry between channels is not a step.
type heights struct{ decoder *heightDecoder }

func (heights) none() float32 { return noGround }

func (h heights) convert(out []float32, rgba []uint8) {
	h.decoder.decodeRow(out, asColours(rgba))
}

func (heights) blend(out, north, south []float32, weight float32, columns []tap) {
	for i, c := range columns {
		nw, ne, sw, se := north[c.first], north[c.second], south[c.first], south[c.second]
		upper, lower := nw+(ne-nw)*c.weight, sw+(se-sw)*c.weight
		if out[i] = upper + (lower-upper)*weight; !isNaN(out[i]) {
			continue
		}
		var sum, total float64
		weights := cornerWeights(c.weight, weight)
		for corner, height := range [...]float32{nw, ne, sw, se} {
			if !isNaN(height) {
				sum, total = sum+float64(height)*float64(weights[corner]), total+float64(weights[corner])
			}
		}
		out[i] = float32(sum / total)
	}
}

// colour is sRGB with straight alpha.
type colour = [4]uint8

// asColours returns the same memory as pixels.
func asColours(rgba []uint8) []colour {
	return unsafe.Slice((*colour)(unsafe.Pointer(unsafe.SliceData(rgba))), len(rgba)/4)
}

type colours struct{}

func (colours) none() colour { return colour{} }

func (colours) convert(out []colour, rgba []uint8) { copy(out, asColours(rgba)) }

// blend keeps the greatest alpha, so that no faint line runs along the edge of a missing tile.
func (colours) blend(out, north, south []colour, weight float32, columns []tap) {
	if weight == 0 && oneToOne(columns) {
		copy(out, north[columns[0].first:][:len(columns)])
		return
	}
	for i, c := range columns {
		if weight == 0 && c.weight == 0 {
			out[i] = north[c.first]
			continue
		}
		var red, green, blue, total float32
		var alpha uint8
		weights := cornerWeights(c.weight, weight)
		for corner, pixel := range [...]*colour{&north[c.first], &north[c.second], &south[c.first], &south[c.second]} {
			w := weights[corner] * float32(pixel[3])
			red, green, blue = red+w*float32(pixel[0]), green+w*float32(pixel[1]), blue+w*float32(pixel[2])
			total, alpha = total+w, max(alpha, pixel[3])
		}
		scale := 1 / max(total, 1e-9)
		out[i] = colour{uint8(red*scale + 0.5), uint8(green*scale + 0.5), uint8(blue*scale + 0.5), alpha}
	}
}
