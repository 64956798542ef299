package render

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
)

var (
	quadCorners = [4]image.Point{{0, 0}, {1, 0}, {1, 1}, {0, 1}}
	quadIndices = [6]uint32{0, 1, 2, 0, 2, 3}
)

// drawBand covers rows of the picture with one quad, whose corners carry their rays.
func (r *Renderer) drawBand(dst *ebiten.Image, top, bottom int, with program, images [4]*ebiten.Image) {
	if top == bottom {
		return
	}
	p, band := &r.projector, &r.quad
	band.reset()
	for _, corner := range quadCorners {
		x, y := float32(2*corner.X-1)*p.halfWidth, float32(top+corner.Y*(bottom-top))-p.centreY
		ray, offset := p.camera.Forward, p.camera.Right.Mul(float64(x)/p.focal).Sub(p.camera.Up.Mul(float64(y)/p.focal))
		if p.perspective {
			ray, offset = ray.Add(offset), mgl64.Vec3{}
		}
		band.vertices = append(band.vertices, ebiten.Vertex{
			DstX: p.centreX + x, DstY: p.centreY + y,
			ColorR: float32(ray[0]), ColorG: float32(ray[1]), ColorB: float32(ray[2]), Custom0: float32(offset[0]), Custom2: float32(offset[2]),
		})
	}
	band.indices = append(band.indices, quadIndices[:]...)
	r.painter.paint(dst, band, with, images)
}

// horizonTop returns a row of the picture above which every ray rises.
func (p *projector) horizonTop() float32 {
	c := p.camera
	if c.Up[1] < 0.01 {
		return -math.MaxFloat32
	}
	return p.centreY + float32((c.Forward[1]*p.focal-math.Abs(c.Right[1])*float64(p.halfWidth))/c.Up[1])
}
