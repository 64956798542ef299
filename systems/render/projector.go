package render

import (
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/systems"
)

// batch is the triangles of one draw call.
type batch struct {
	vertices []ebiten.Vertex
	indices  []uint32
}

func (b *batch) reset() { b.vertices, b.indices = b.vertices[:0], b.indices[:0] }

// corner is a vertex before the perspective divide. x and y are in pixels from the middle of the
// picture at a depth of one metre, y down; z is depth in metres.
type corner struct {
	x, y, z    float32
	u, v       float32
	r, g, b, a float32
}

// onScreen is what deciding on a triangle needs of each corner.
type onScreen struct {
	// depth is the corner's z times perW.
	x, y, perW, depth float32
	// number is the vertex's index in the batch plus one, once a triangle has used it.
	number uint32
	// between holds a column and, above it, a row. Each is even if the corner is clear of the lines
	// through pixel centres, and then says between which two it lies.
	between uint32
	beyond  side
}

// side is a set of the limits that a corner lies beyond.
type side uint8

const (
	beyondLeft side = 1 << iota
	beyondRight
	beyondTop
	beyondBottom
	beyondNear
	// beyondGuard is so far off the picture that float32 would interpolate badly from there.
	beyondGuard

	beyondPicture = beyondGuard - 1
	needsClipping = beyondNear | beyondGuard
	guardBand     = 2 // pictures wide and high
)

// projector does a vertex shader's work, and culls and clips, for one mesh at a time.
type projector struct {
	camera                 *systems.Camera
	bounds                 image.Rectangle
	focal                  float64
	centreX, centreY, near float32
	halfWidth, halfHeight  float32
	perspective            bool
	// axes take an offset from the eye to a corner's x, y and z.
	axes [3]mgl64.Vec3

	corners []corner
	screen  []onScreen
	out     *batch
	// fixed is the same for every vertex of the mesh: a patch's tile, or how far
	// a model has faded in.
	fixed    [2]float32
	twoSided bool
}

func (p *projector) aim(camera *systems.Camera, bounds image.Rectangle) {
	p.camera, p.bounds, p.near = camera, bounds, float32(camera.Near)
	p.focal = camera.Focal * float64(bounds.Dy()) / float64(camera.Height)
	p.halfWidth, p.halfHeight = float32(bounds.Dx())/2, float32(bounds.Dy())/2
	p.centreX, p.centreY = float32(bounds.Min.X)+p.halfWidth, float32(bounds.Min.Y)+p.halfHeight
	p.axes = [3]mgl64.Vec3{camera.Right.Mul(p.focal), camera.Up.Mul(-p.focal), camera.Forward}
	p.perspective = camera.Lens == components.Perspective
}

// basis takes a mesh's positions to corners.
type basis struct {
	origin, x, y, z [3]float32
}

// basisOf subtracts the eye in float64, so that a mesh far from the world's origin does not shake.
func (p *projector) basisOf(origin mgl64.Vec3, axes mgl64.Mat3) (b basis) {
	c := p.camera
	p.view(&b.origin, origin[0]-c.Eye[0], origin[1]-c.Eye[1], origin[2]-c.Eye[2])
	p.view(&b.x, axes[0], axes[1], axes[2])
	p.view(&b.y, axes[3], axes[4], axes[5])
	p.view(&b.z, axes[6], axes[7], axes[8])
	return b
}

func (p *projector) view(to *[3]float32, x, y, z float64) {
	for i := range to {
		to[i] = float32(x*p.axes[i][0] + y*p.axes[i][1] + z*p.axes[i][2])
	}
}

func (b *basis) place(c *corner, x, y, z float32) {
	c.x = b.origin[0] + x*b.x[0] + y*b.y[0] + z*b.z[0]
	c.y = b.origin[1] + x*b.x[1] + y*b.y[1] + z*b.z[1]
	c.z = b.origin[2] + x*b.x[2] + y*b.y[2] + z*b.z[2]
}

// begin starts a mesh and returns its corners, for the caller to fill before it calls project.
func (p *projector) begin(out *batch, corners int) []corner {
	p.out, p.corners, p.screen = out, slices.Grow(p.corners[:0], corners)[:corners], p.screen[:0]
	return p.corners
}

// project divides the corners.
func (p *projector) project() {
	p.screen = slices.Grow(p.screen, len(p.corners))[:len(p.corners)]
	for i := range p.screen {
		p.divide(&p.screen[i], &p.corners[i])
	}
}

// limitsPassed is the slow way to find what a corner lies beyond, which holds behind the eye too.
func (p *projector) limitsPassed(c *corner) side {
	across, down := p.halfWidth*p.w(c), p.halfHeight*p.w(c)
	beyond := when(c.x < -across, beyondLeft) | when(c.x > across, beyondRight) |
		when(c.y < -down, beyondTop) | when(c.y > down, beyondBottom) | when(c.z < p.near, beyondNear)
	across, down = guardBand*across, guardBand*down
	return beyond | when(c.x < -across || c.x > across || c.y < -down || c.y > down, beyondGuard)
}

func when(condition bool, limit side) side {
	if condition {
		return limit
	}
	return 0
}

func (p *projector) w(c *corner) float32 {
	if p.perspective {
		return c.z
	}
	return 1
}

func (p *projector) divide(s *onScreen, c *corner) {
	perW := 1 / p.w(c)
	x, y := c.x*perW, c.y*perW
	*s = onScreen{x: p.centreX + x, y: p.centreY + y, perW: perW, depth: c.z * perW}
	s.between = betweenCentres(s.x) | betweenCentres(s.y)<<16
	if !(x*x <= p.halfWidth*p.halfWidth && y*y <= p.halfHeight*p.halfHeight && c.z >= p.near) {
		s.beyond = p.limitsPassed(c)
	}
}

// betweenCentres allows for a GPU that snaps vertices to a sixteenth of a pixel.
func betweenCentres(position float32) uint32 {
	const offset, snap = 1<<14 + 0.5, 1.0 / 16 // positive, so that truncation rounds down
	return uint32(uint16(int32(position+(offset-snap)) + int32(position+(offset+snap))))
}

func mustClip(a, b, c *onScreen) bool {
	return (a.beyond|b.beyond|c.beyond)&needsClipping != 0 && a.beyond&b.beyond&c.beyond&beyondPicture == 0
}

// coversCentre returns 0 if a triangle that needs no clipping cannot colour a pixel, and else 1.
func coversCentre(a, b, c *onScreen) int {
	differs := (a.between ^ b.between) | (a.between ^ c.between) | a.between&0x10001
	return int(-(differs & 0xffff) & -(differs >> 16) & (uint32(a.beyond&b.beyond&c.beyond&beyondPicture) - 1) >> 31)
}

// facesEye returns 1 if a triangle runs anticlockwise, and else 0.
func facesEye(a, b, c *onScreen) int {
	return int(math.Float32bits((b.x-a.x)*(c.y-a.y)-(b.y-a.y)*(c.x-a.x)) >> 31)
}

func (p *projector) mayShow(a, b, c *onScreen) bool {
	return mustClip(a, b, c) || coversCentre(a, b, c) != 0 && (p.twoSided || facesEye(a, b, c) != 0)
}

// triangle adds a triangle of the mesh to the batch, unless it cannot colour a pixel.
func (p *projector) triangle(i, j, k uint32) {
	if p.mayShow(&p.screen[i], &p.screen[j], &p.screen[k]) {
		p.add(i, j, k)
	}
}

func (p *projector) add(i, j, k uint32) {
	a, b, c := &p.screen[i], &p.screen[j], &p.screen[k]
	if mustClip(a, b, c) {
		p.clip(i, j, k)
		return
	}
	if a.number == 0 {
		p.emit(a, &p.corners[i])
	}
	if b.number == 0 {
		p.emit(b, &p.corners[j])
	}
	if c.number == 0 {
		p.emit(c, &p.corners[k])
	}
	p.out.indices = append(p.out.indices, a.number-1, b.number-1, c.number-1)
}

// emit divides every attribute by w, so that a shader can undo the GPU's linear interpolation.
func (p *projector) emit(s *onScreen, c *corner) {
	out, q := p.out, s.perW
	if len(out.vertices) == cap(out.vertices) {
		out.vertices = slices.Grow(out.vertices, 1)
	}
	out.vertices = out.vertices[:len(out.vertices)+1]
	v := &out.vertices[len(out.vertices)-1]
	v.DstX, v.DstY, v.SrcX, v.SrcY = s.x, s.y, p.fixed[0], p.fixed[1]
	v.ColorR, v.ColorG, v.ColorB, v.ColorA = c.r*q, c.g*q, c.b*q, c.a*q
	v.Custom0, v.Custom1, v.Custom2, v.Custom3 = c.u*q, c.v*q, q, s.depth
	s.number = uint32(len(out.vertices))
}
