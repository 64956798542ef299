package land

import "github.com/overland-engine/overland/assets/sample/internal/noise"

// FirmZoom is the zoom whose samples keep their height at every deeper one, wherever the slope is
// under [FirmSlope]. So things can be stood on them without making the deepest terrain.
const FirmZoom = 4

// FirmSlope is the slope up to which [FirmZoom] holds.
const FirmSlope = 0.5

// octave is the detail that one zoom adds. Sizes are fractions of the spacing.
type octave struct {
	bumps, gullies, crests float32
	// Gullies begin on ground of this slope.
	gullySlope float32
}

var octaves = [TerrainZoom + 1]octave{
	1: {0.03, 0.7, 0.25, 0.07},
	2: {0.025, 0.6, 0.25, 0.14},
	3: {0.02, 0.48, 0.25, 0.25},
	4: {0.018, 0.42, 0.2, 0.4},
	5: {0.016, 0.42, 0, 0.72},
	6: {0.016, 0.42, 0, 0.76},
	7: {0.016, 0.4, 0, 0.8},
	8: {0.016, 0.35, 0, 0.85},
}

// Relief returns the heights over a window before rivers are cut.
func (l *Island) Relief(s *Scratch, w Window) Grid {
	switch {
	case w.Zoom == 0:
		return s.crop(&l.Map, w)
	case w.Zoom > TerrainZoom:
		return s.subdivide(l.Relief(s, w.parent()), w)
	}
	padded := w.Padded(1)
	smooth, rough := s.subdivide(l.Relief(s, padded.parent()), padded), s.Grid(w)
	for z := w.Z; z < w.Z+w.Depth; z++ {
		s.YieldAt(z)
		octaves[w.Zoom].roughen(&rough, &smooth, z)
	}
	return rough
}

// roughen writes one row of rough: that of smooth, with bumps, sharper crests, and gullies that run
// downhill. Those of each zoom follow the sides of the last, and so branch as if water had cut them.
// Ground near the level of the water stays smooth, or it would fill with ponds.
func (o octave) roughen(rough, smooth *Grid, z int) {
	out := rough.Row(rough.X, z)
	north, south := smooth.Row(rough.X, z-1)[:len(out)], smooth.Row(rough.X, z+1)[:len(out)]
	row := smooth.Row(rough.X-1, z)
	west, here, easts := row[0], row[1], row[2:][:len(out)]
	spacing, seed := Spacing(rough.Zoom), uint32(rough.Zoom)
	gentle := 2 * spacing * o.gullySlope
	stripes := newStripes(seed, z)
	for i, east := range easts {
		x, height := rough.X+i, here
		if (x|z)&1 != 0 {
			height += o.bumps * spacing * noise.Clamp(0.2+noise.Abs(here)*(1.0/50)) * noise.White(seed, x, z)
		}
		if o.crests > 0 {
			bulge := here - (west+east+north[i]+south[i])*0.25
			height += o.crests * spacing * noise.Clamp(bulge*(3/spacing))
		}
		if dx, dz := east-west, south[i]-north[i]; dx*dx+dz*dz > gentle*gentle {
			rise := noise.Length(dx, dz)
			depth := o.gullies * spacing * noise.Clamp((rise-gentle)*(1/spacing))
			depth *= noise.Clamp(noise.Abs(here) * (0.7 / spacing))
			perRise := 1 / rise
			height += depth * stripes.at(x, dz*perRise, -dx*perRise)
		}
		out[i] = height
		west, here = here, east
	}
}
