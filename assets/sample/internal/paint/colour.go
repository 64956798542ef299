package paint

import "encoding/binary"

// colour is sRGB, with red, green and blue 20 bits apart, so that one multiplication scales all three.
type colour uint64

const (
	red, green, blue colour = 1, 1 << 20, 1 << 40
	grey                    = red + green + blue
)

const (
	lushGrass = 88*red + 128*green + 60*blue
	dryGrass  = 140*red + 152*green + 80*blue
	lushTurf  = 112*red + 122*green + 72*blue
	dryTurf   = 150*red + 144*green + 92*blue
	darkWood  = 50*red + 80*green + 46*blue
	paleWood  = 74*red + 106*green + 56*blue
	darkRock  = 104*red + 101*green + 103*blue
	paleRock  = 160*red + 148*green + 134*blue
	snow      = 232*red + 240*green + 252*blue
	sand      = 208*red + 192*green + 148*blue
	shallows  = 84*red + 148*green + 146*blue
	deeps     = 28*red + 72*green + 108*blue
)

// share is a fraction in 256ths.
type share int32

const whole share = 256

// shareOf limits a fraction to the range from 0 to 1.
func shareOf(fraction float32) share { return min(max(share(fraction*float32(whole)), 0), whole) }

func (s share) of(other share) share { return s * other >> 8 }

func (c colour) mix(to colour, s share) colour {
	return (c*colour(whole-s) + to*colour(s) + 128*grey) >> 8 & (255 * grey)
}

// times scales the colour by a factor under 2.
func (c colour) times(factor float32) colour {
	c = (c*colour(int32(factor*float32(whole))) + 128*grey) >> 8
	return (c | c>>8&grey*255) & (255 * grey)
}

func (c colour) store(pixel []uint8) {
	binary.LittleEndian.PutUint32(pixel, uint32(c&0xff|c>>12&0xff00|c>>24&0xff0000|0xff000000))
}

// blend paints the colour over some share of a pixel.
func (c colour) blend(pixel []uint8, s share) {
	if s < whole {
		c = (colour(pixel[0])*red + colour(pixel[1])*green + colour(pixel[2])*blue).mix(c, s)
	}
	c.store(pixel)
}
