package assets

// The direction towards the sun, which stands in the west-south-west.
const (
	SunX = -0.76
	SunY = 0.5
	SunZ = 0.415
)

// MaxDaylight is more than [Daylight] ever returns.
const MaxDaylight = 1.4

// Daylight returns the brightness of a surface, from the cosine of its normal's angle to the sun and
// the normal's y. Level ground has 1, so that imagery keeps its colours there.
func Daylight(facingSun, facingUp float32) float32 {
	if facingSun < 0 {
		// A little light comes back off the ground, so that shaded walls still differ.
		facingSun *= 0.08
	}
	return 0.55 + 0.06*facingUp + 0.78*facingSun
}
