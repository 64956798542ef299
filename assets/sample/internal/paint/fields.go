package paint

import (
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
	"github.com/overland-engine/overland/assets/sample/internal/settle"
)

const (
	fieldDepth, fieldWidth = 64, 104
	hedgeHalfWidth         = 1.6
	furrowGap              = 2
)

type crop struct {
	colour
	// furrows is how much darker its rows are than the ground between them.
	furrows float32
}

var (
	crops = [8]crop{
		{196*red + 172*green + 98*blue, 0.1},   // wheat
		{178*red + 168*green + 108*blue, 0.08}, // barley
		{186*red + 180*green + 84*blue, 0.06},  // rape
		{134*red + 112*green + 80*blue, 0.25},  // ploughed
		{96*red + 132*green + 64*blue, 0.25},   // beans
		{124*red + 152*green + 74*blue, 0},     // pasture
		{152*red + 162*green + 88*blue, 0.08},  // hay
		{108*red + 142*green + 66*blue, 0},     // clover
	}
	hedge = 66*red + 102*green + 48*blue
)

// field is one patch of a village's patchwork.
type field struct {
	column, row int
	crop
	// sown is 0 where there is no field.
	sown float32
}

// paintFields lays a village's fields in staggered rows, where the ground can be ploughed.
func (c *canvas) paintFields(village *settle.Village, s *land.Scratch) {
	near := c.Near(assets.Rect{MinX: village.Centre[0], MaxX: village.Centre[0], MinZ: village.Centre[1], MaxZ: village.Centre[1]}.Padded(village.FieldReach + fieldWidth))
	if near.Width == 0 {
		return
	}
	var average colour
	for i, crop := range crops {
		average = average.mix(crop.colour, whole/share(i+1))
	}
	// A pixel on a border holds the hedge and, if it is large, some of the next field.
	border := average.mix(hedge, shareOf(2*hedgeHalfWidth/c.pixel))
	sharpness, furrows := 1/max(c.pixel, 1), noise.Clamp(2-2*c.pixel)
	axisU, axisV := village.Axes()
	ux, uz, vx, vz := float32(axisU[0]), float32(axisU[1]), float32(axisV[0]), float32(axisV[1])
	f := field{row: math.MinInt}
	for z := near.Z; z < near.Z+near.Depth; z++ {
		s.YieldAt(z)
		south := (float32(z)+0.5)*c.pixel - float32(village.Centre[1])
		mottles, pixels := c.mottle.Row(near.X, z), c.from(near.X, z)
		for i, arable := range c.arable.Row(near.X, z)[:near.Width] {
			if arable == 0 {
				continue
			}
			east := (float32(near.X+i)+0.5)*c.pixel - float32(village.Centre[0])
			u, v := east*ux+south*uz, east*vx+south*vz
			row, down := noise.Split((v + sway(u)) * (1.0 / fieldDepth))
			column, along := noise.Split((u+sway(v))*(1.0/fieldWidth) + stagger(row))
			if column != f.column || row != f.row {
				f = c.fieldAt(village, column, row, average)
			}
			if f.sown == 0 {
				continue
			}
			shade := 1 + 0.09*mottles[i]
			if furrows > 0 {
				_, phase := noise.Split(down * (fieldDepth / furrowGap))
				shade += furrows * (f.furrows*(2*noise.Abs(phase-0.5)-0.5) + 0.04*noise.White(302, near.X+i, z))
			}
			hedged := max(onHedge(down, fieldDepth, sharpness), onHedge(along, fieldWidth, sharpness))
			surface := f.colour
			if hedged > 0 {
				surface = surface.mix(border, hedged)
			}
			surface.times(shade).blend(pixels[4*i:], share(arable*f.sown))
		}
	}
}

// onHedge returns the share of a pixel that is on a hedge or beyond it, some way across a field.
func onHedge(across, size, sharpness float32) share {
	return shareOf(0.5 + (hedgeHalfWidth-(0.5-noise.Abs(across-0.5))*size)*sharpness)
}

// sway bends the hedges, by up to 20 m.
func sway(metres float32) float32 {
	_, phase := noise.Split(metres * (1.0 / 620))
	phase = 2*phase - 1
	return 80 * phase * (1 - noise.Abs(phase))
}

func stagger(row int) float32 { return float32(row*5&7) / 8 }

func (c *canvas) fieldAt(v *settle.Village, column, row int, average colour) field {
	bits := noise.Hash(uint32(v.Centre[0]), column, row)
	f := field{column: column, row: row, crop: crops[bits%uint32(len(crops))]}
	out := noise.Length((float32(column)+0.5-stagger(row))*fieldWidth, (float32(row)+0.5)*fieldDepth)
	// Neighbouring fields form a farm, and share its luck, so the farmland has a ragged edge.
	farm := 0.5 + 0.5*noise.White(uint32(v.Centre[1]), (column+row>>1&1)>>1, (row+column&1)>>2)
	likelihood := noise.Clamp(5*(1-out/float32(v.FieldReach)-0.62*farm)) * noise.Clamp((out-0.75*settle.VillageReach)/20)
	if float32(bits>>16) < likelihood*(1<<16) {
		f.sown = 1
	}
	// A pixel that spans several fields shows their average.
	merge := noise.Ramp(fieldDepth/4, 1.5*fieldDepth, c.pixel)
	f.colour, f.sown = f.mix(average, shareOf(merge)), noise.Mix(f.sown, likelihood, merge)
	return f
}
