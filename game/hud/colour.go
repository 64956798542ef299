package hud

// Colour is 0xRRGGBBAA, with straight alpha.
type Colour uint32

// The palette.
const (
	Paper Colour = 0xfbf6eaff
	Muted Colour = 0xb4bfccff
	Ink   Colour = 0x10151eff
	// Shade is the backdrop of a panel.
	Shade Colour = 0x10151eb4
	Amber Colour = 0xffb53cff
	Green Colour = 0x78d68cff
	Blue  Colour = 0x6cb8ffff
	Red   Colour = 0xff6a58ff
	Lilac Colour = 0xc79cffff
)

// Faded returns the colour with its alpha multiplied by a number from 0 to 1.
func (c Colour) Faded(opacity float64) Colour {
	return c&^0xff | Colour(float64(c&0xff)*min(max(opacity, 0), 1))
}
