package render

import (
	"image"
	"math"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/systems"
)

// Grain is noise that stands in for the detail which a world's imagery lacks from close by. Its
// finest scale has 64 texels to the metre, and each next one is four times coarser.
const (
	grainSide   = 256
	grainScales = 6
	// grainPeriod is the metres after which every scale repeats.
	grainPeriod = grainSide << (2 * (grainScales - 1)) / 64
)

// newGrain makes a repeating image in which each texel holds the noise at its four corners.
func newGrain() *ebiten.Image {
	random := rand.New(rand.NewPCG(1, 1))
	var noise [grainSide][grainSide]float64
	for _, spacing := range [...]int{1, 2, 4} {
		side := grainSide / spacing
		lattice := make([]float64, side*side)
		for i := range lattice {
			lattice[i] = random.Float64() - 0.5
		}
		at := func(x, y int) float64 { return lattice[y%side*side+x%side] }
		for i := range grainSide * grainSide {
			x, y := i%grainSide, i/grainSide
			u, v := float64(x%spacing)/float64(spacing), float64(y%spacing)/float64(spacing)
			column, row := x/spacing, y/spacing
			noise[y][x] += (at(column, row)*(1-u)+at(column+1, row)*u)*(1-v) + (at(column, row+1)*(1-u)+at(column+1, row+1)*u)*v
		}
	}
	pixels := make([]uint8, 4*grainSide*grainSide)
	for i := range pixels {
		x, y := i/4%grainSide+i&1, i/4/grainSide+i>>1&1
		pixels[i] = uint8(128 + noise[y%grainSide][x%grainSide]*84)
	}
	grain := ebiten.NewImageWithOptions(image.Rect(0, 0, grainSide, grainSide), &ebiten.NewImageOptions{Unmanaged: true})
	grain.WritePixels(pixels)
	return grain
}

// aimGround sets the uniforms of terrain, and returns the distance within which it needs grain.
func (r *Renderer) aimGround(camera *systems.Camera) (grainReach float64) {
	info, aboveGround := r.engine.Info(), 1000.0
	if ground := r.engine.Ground(camera.Eye[0], camera.Eye[2]); ground.Found {
		aboveGround = max(camera.Eye[1]-ground.Height, 1)
	}
	// Grain fades out at the scale whose texels are the size of the finest tiles'.
	scales := 0.0
	if r.projector.perspective && !r.options.Plain && !r.engine.Flat() {
		scales = min(math.Log2(info.TileSize(r.engine.TileZoom())/assets.TileCells*64)/2+0.5, grainScales)
	}
	r.painter.land = [4]float32{float32(camera.Eye[1] - info.WaterLevel), float32(1 / aboveGround), float32(scales)}
	// Counting from a repeat near the eye makes float32 enough anywhere in the world.
	r.painter.place = [4]float32{float32(math.Remainder(camera.Eye[0], grainPeriod)), float32(math.Remainder(camera.Eye[2], grainPeriod)), float32(1 / info.Size)}
	if scales <= 0 {
		return 0
	}
	// The shader's footprint grows at least as fast as distance/focal and as its 5/4 power over aboveGround's 1/4.
	footprint := math.Exp2(2*math.Ceil(scales)-6) * r.projector.focal
	return min(footprint, math.Pow(footprint*math.Pow(aboveGround, 0.25), 0.8))
}
