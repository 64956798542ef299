package land

import (
	"math"

	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

const (
	stripeCell       = 4 // samples between pivots
	stripeWavelength = 4.6
)

var stripeBlend = [stripeCell]int32{0, 5, 16, 27} // smoothstep, in 32nds

// stripes is one row of a pattern of waves that can turn from sample to sample without tearing: it
// blends four waves, each turning about a nearby pivot. Phases wrap at 16 bits.
type stripes struct {
	seed   uint32
	z      int
	cell   int
	phases [4]int32
}

func newStripes(seed uint32, z int) stripes { return stripes{seed: seed + 50, z: z, cell: math.MinInt} }

// at returns a value from -1 to 1, for waves that travel along a unit vector.
func (s *stripes) at(x int, east, south float32) float32 {
	if cell := x >> 2; cell != s.cell {
		s.cell = cell
		for i := range s.phases {
			s.phases[i] = int32(noise.Hash(s.seed, cell+i&1, s.z>>2+i>>1))
		}
	}
	u, v := int32(x&(stripeCell-1)), int32(s.z&(stripeCell-1))
	perX, perZ := int32(east*(65536/stripeWavelength)), int32(south*(65536/stripeWavelength))
	upper := u*perX + v*perZ
	lower, across := upper-stripeCell*perZ, stripeBlend[u]
	north := zigzag(s.phases[0]+upper)*(32-across) + zigzag(s.phases[1]+upper-stripeCell*perX)*across
	beneath := zigzag(s.phases[2]+lower)*(32-across) + zigzag(s.phases[3]+lower-stripeCell*perX)*across
	return float32(north*(32-stripeBlend[v])+beneath*stripeBlend[v])*(1.0/(1<<24)) - 1
}

func zigzag(phase int32) int32 {
	wrapped := int32(int16(phase))
	return wrapped ^ wrapped>>31
}
