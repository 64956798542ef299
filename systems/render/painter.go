package render

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets"
)

var keepLeast = ebiten.Blend{
	BlendFactorSourceRGB: ebiten.BlendFactorOne, BlendFactorSourceAlpha: ebiten.BlendFactorOne,
	BlendFactorDestinationRGB: ebiten.BlendFactorOne, BlendFactorDestinationAlpha: ebiten.BlendFactorOne,
	BlendOperationRGB: ebiten.BlendOperationMin, BlendOperationAlpha: ebiten.BlendOperationMin,
}

// Haze takes about two thirds of a colour over this many metres, or over more in a larger view.
const hazeDistance = 30e3

// painter owns the shaders and makes the draw calls.
type painter struct {
	// shaders are compiled as a world needs them, which is few of them.
	shaders map[program]*ebiten.Shader
	plain   bool
	// options holds slices of the arrays below, so that setting a uniform allocates nothing.
	options                                                   ebiten.DrawTrianglesShaderOptions
	lens, air, depth, size, wrap, nearest, land, place, level [4]float32
	grain                                                     *ebiten.Image
	// white is the texture of a cut-out that has none.
	white *texture
	calls int
}

func (p *painter) init(options Options) {
	p.shaders, p.plain = map[program]*ebiten.Shader{}, options.Plain
	red, green, blue, alpha := options.Backdrop.RGBA()
	p.options.Uniforms = map[string]any{"Lens": p.lens[:], "Air": p.air[:], "Depth": p.depth[:], "Size": p.size[:], "Wrap": p.wrap[:], "Land": p.land[:],
		"Nearest": p.nearest[:], "Place": p.place[:], "Level": p.level[:],
		"Backdrop": []float32{float32(red) / 0xffff, float32(green) / 0xffff, float32(blue) / 0xffff, float32(alpha) / 0xffff}}
	p.grain = newGrain()
	p.white = &texture{ebiten.NewImage(1, 1), 1, 1, 1}
	p.white.image.WritePixels([]byte{255, 255, 255, 255})
}

func (p *painter) aim(view *projector) {
	near, far := view.camera.Near, max(2*view.camera.Far, 1e4) // models and patches reach past Far
	if !view.perspective {
		near = view.camera.Far / 12 // the eye is far above everything, and depth gives the height of a shore
	}
	p.depth = [4]float32{float32(1 / near), float32(1019 / math.Log2(far/near))}
	p.lens, p.air = [4]float32{view.halfWidth, view.halfHeight}, [4]float32{}
	if view.perspective {
		p.lens[2] = float32(1 / view.focal)
		p.air = [4]float32{float32(-math.Log2E / max(hazeDistance, view.camera.Far/3)), float32(1 / view.camera.Far)}
	}
}

// sinkBelow hides the parts of models that are more than a height below the eye.
func (p *painter) sinkBelow(view *projector, height float64) {
	const rounding = 3e-5 // of the depth, so that what lies on the level stays
	c, slope := view.camera, float64(p.lens[2])
	p.level = [4]float32{float32(c.Right[1] * slope), float32(-c.Up[1] * slope), float32(c.Forward[1] + rounding), float32(height)}
}

// use sets the uniforms of a look, and returns its image.
func (p *painter) use(l *look) *ebiten.Image {
	t := l.texture
	if t == nil {
		t = p.white
	}
	lastLevel := t.mips - 1
	magFilter, minFilter := float32(l.magFilter), float32(l.minFilter)
	p.nearest = [4]float32{magFilter, magFilter, minFilter, minFilter}
	if l.alphaCutoff > 0 {
		// Interpolated alpha has another coverage than the texels, and so has a level below 8×8.
		p.nearest[3] = 1
		lastLevel = max(lastLevel-3, 0)
	}
	p.size = [4]float32{float32(t.width), float32(t.height), float32(lastLevel), l.alphaCutoff}
	p.wrap = [4]float32{}
	for axis, wrap := range [2]assets.Wrap{l.wrapU, l.wrapV} {
		switch wrap {
		case assets.Clamp:
			p.wrap[axis] = 1
		case assets.Mirror:
			p.wrap[2+axis] = 1
		}
	}
	return t.image
}

func (p *painter) paint(dst *ebiten.Image, b *batch, with program, images [4]*ebiten.Image) {
	if len(b.indices) > 0 {
		p.submit(dst, b, with, images)
		p.calls++
	}
}

// prepare has the driver compile a program now, by drawing nothing with it, so that its first real
// use is no hitch.
func (p *painter) prepare(dst *ebiten.Image, with program, images [4]*ebiten.Image) {
	if p.shaders[with.with(plain, p.plain)] == nil {
		p.submit(dst, &batch{make([]ebiten.Vertex, 1), make([]uint32, 3)}, with, images)
	}
}

func (p *painter) submit(dst *ebiten.Image, b *batch, with program, images [4]*ebiten.Image) {
	p.options.Images, p.options.Blend = images, ebiten.BlendCopy
	if with&kindMask >= coarseProgram {
		p.options.Blend = keepLeast
	}
	if with = with.with(plain, p.plain); p.shaders[with] == nil {
		p.shaders[with] = with.compile()
	}
	dst.DrawTrianglesShader32(b.vertices, b.indices, p.shaders[with], &p.options)
}

func (p *painter) free() {
	for _, shader := range p.shaders {
		shader.Deallocate()
	}
	p.white.image.Deallocate()
	p.grain.Deallocate()
}
