package render

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

// A model is drawn at the coarsest level whose error spans no more pixels than this.
const levelErrorPixels = 1

// A placement fades out over this last share of its reach.
const fadingShare = 0.2

// modelPass holds the placements' triangles, in one batch for each look.
type modelPass struct {
	world      *ecs.World
	placements generic.Map3[components.Placement, components.Transform, components.Bounds]
	figures    *generic.Filter2[Figure, components.Transform]
	textures   []*texture
	latest     *modelBatch
	batches    []*modelBatch
	byLook     map[look]*modelBatch
	// unitBox is stretched over each placeholder's bounds.
	unitBox assets.Part
}

// look is what triangles must share to be drawn in one call.
type look struct {
	texture              *texture
	wrapU, wrapV         assets.Wrap
	magFilter, minFilter assets.Filter
	alphaCutoff          float32
}

type modelBatch struct {
	batch
	look
}

func newModelPass(world *ecs.World) modelPass {
	return modelPass{
		world:      world,
		placements: generic.NewMap3[components.Placement, components.Transform, components.Bounds](world),
		figures:    generic.NewFilter2[Figure, components.Transform](),
		byLook:     map[look]*modelBatch{},
		unitBox:    assets.BoxPart(assets.Box{Max: mgl64.Vec3{1, 1, 1}}),
	}
}

// reset empties the batches, and lets go of those whose texture has been evicted.
func (m *modelPass) reset() {
	m.latest = nil
	m.batches = slices.DeleteFunc(m.batches, func(b *modelBatch) bool {
		b.reset()
		gone := b.texture != nil && b.texture.image == nil
		if gone {
			delete(m.byLook, b.look)
		}
		return gone
	})
}

func (m *modelPass) batchFor(l look) *batch {
	b := m.latest
	if b == nil || b.look != l { // neighbours mostly share one
		if b = m.byLook[l]; b == nil {
			b = &modelBatch{look: l}
			m.byLook[l], m.batches = b, append(m.batches, b)
		}
		m.latest = b
	}
	return &b.batch
}

func (r *Renderer) projectPlacements(camera *systems.Camera) {
	m := &r.models
	m.reset()
	shows := func(box *assets.Box, radius float64) bool {
		return (!r.projector.perspective || box.Distance(camera.Eye) <= camera.Reach(radius)) && camera.Sees(box)
	}
	var handle components.ModelHandle
	var ref assets.ModelRef
	var model *systems.Model
	for entity := range r.engine.Placements(shows) {
		placement, at, bounds := m.placements.Get(entity)
		if placement.Form == components.Unseen || !camera.Sees(&bounds.Box) {
			continue
		}
		distance := 0.0
		if r.projector.perspective {
			distance = bounds.Distance(camera.Eye)
		}
		reach := camera.Reach(bounds.Radius())
		if distance > reach {
			continue
		}
		if placement.Model != handle {
			handle, m.textures = placement.Model, m.textures[:0]
			if ref, model = r.engine.Model(handle); model != nil {
				for _, id := range model.Textures {
					m.textures = append(m.textures, r.device.textures[id])
				}
			}
		}
		if model != nil && !model.TexturesReady {
			continue
		}
		r.stats.Placements++
		shown := instance{pixelsPerMetre: camera.PixelsPerMetre(distance), presence: r.engine.GetOpacity(placement)}
		if fading := float32((reach - distance) / (reach * fadingShare)); fading < shown.presence && !r.options.Plain {
			shown.presence = fading
		}
		if model == nil {
			r.projectPlaceholder(ref.Bounds, at, shown)
			continue
		}
		r.projectModel(model.Levels, m.textures, at, shown)
	}
}

// instance is how one use of a model is drawn.
type instance struct {
	pixelsPerMetre float64
	// presence is the share of its pixels that are drawn, while it fades in or out.
	presence float32
	glows    bool

	basis basis
	// sun and up are directions in the model's own space.
	sun, up [3]float32
}

// turn returns the axes of a model in the world.
func (shown *instance) turn(at *components.Transform) mgl64.Mat3 {
	axes, scale := at.Rotation(), at.Factor()
	for i := range 3 {
		shown.sun[i], shown.up[i] = float32(axes[3*i]*assets.SunX+axes[3*i+1]*assets.SunY+axes[3*i+2]*assets.SunZ), float32(axes[3*i+1])
	}
	for i := range axes {
		axes[i] *= scale
	}
	return axes
}

func (r *Renderer) projectPlaceholder(bounds assets.Box, at *components.Transform, shown instance) {
	axes := shown.turn(at)
	shown.basis = r.projector.basisOf(at.Position.Add(axes.Mul3x1(bounds.Min)), axes.Mul3(mgl64.Diag3(bounds.Max.Sub(bounds.Min))))
	r.projectPart(&r.models.unitBox, look{}, &shown)
}

func (r *Renderer) projectModel(levels []assets.Level, textures []*texture, at *components.Transform, shown instance) {
	shown.basis = r.projector.basisOf(at.Position, shown.turn(at))
	for len(levels) > 1 && float64(levels[1].Error)*at.Factor()*shown.pixelsPerMetre <= levelErrorPixels {
		levels = levels[1:]
	}
	for i := range levels[0].Parts {
		part := &levels[0].Parts[i]
		material := &part.Material
		l := look{alphaCutoff: max(material.AlphaCutoff, 0)}
		if material.Texture > 0 {
			l.texture, l.wrapU, l.wrapV = textures[material.Texture-1], material.WrapU, material.WrapV
			l.magFilter, l.minFilter = material.MagFilter, material.MinFilter
		}
		if material.Role != assets.Collider {
			r.projectPart(part, l, &shown)
		}
	}
}

func (r *Renderer) projectPart(part *assets.Part, l look, shown *instance) {
	p, out := &r.projector, r.models.batchFor(l)
	corners := p.begin(out, len(part.Vertices))
	p.twoSided, p.fixed = part.Material.TwoSided, [2]float32{shown.presence}
	for i := range corners {
		at := &part.Vertices[i].Position
		shown.basis.place(&corners[i], at[0], at[1], at[2])
	}
	p.project()
	firstIndex := len(out.indices)
	for indices := part.Indices; len(indices) >= 3; indices = indices[3:] {
		if !p.mayShow(&p.screen[indices[0]], &p.screen[indices[1]], &p.screen[indices[2]]) {
			continue
		}
		// Most corners of a distant model are never drawn, so only these are lit.
		for _, i := range indices[:3] {
			if p.screen[i].number == 0 {
				r.light(&corners[i], &part.Vertices[i], shown)
			}
		}
		p.add(indices[0], indices[1], indices[2])
	}
	r.stats.ModelTriangles += (len(out.indices) - firstIndex) / 3
}

func (r *Renderer) light(c *corner, v *assets.Vertex, shown *instance) {
	light := float32(1.0 / 255)
	if !r.options.Plain && !shown.glows {
		facingSun, facingUp := dot(&v.Normal, &shown.sun), dot(&v.Normal, &shown.up)
		if p := &r.projector; p.twoSided && p.facesAway(c, &shown.basis, &v.Normal) {
			facingSun, facingUp = -facingSun, -facingUp
		}
		light *= assets.Daylight(facingSun, facingUp)
	}
	c.u, c.v = v.UV[0], v.UV[1]
	c.r, c.g, c.b, c.a = float32(v.Color[0])*light, float32(v.Color[1])*light, float32(v.Color[2])*light, float32(v.Color[3])/255
}

// facesAway reports whether the eye is behind a corner with this normal.
func (p *projector) facesAway(c *corner, b *basis, n *[3]float32) bool {
	turned := func(axis int) float32 { return n[0]*b.x[axis] + n[1]*b.y[axis] + n[2]*b.z[axis] }
	if !p.perspective {
		return turned(2) > 0
	}
	return (turned(0)*c.x+turned(1)*c.y)/float32(p.focal*p.focal)+turned(2)*c.z > 0
}

func dot(a, b *[3]float32) float32 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
