package render

import (
	"fmt"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

// Figure is a component that draws one of the game's own meshes at its entity's
// [components.Transform], hidden by terrain and placements as they are by it.
type Figure struct {
	Mesh ecs.Handle[*Mesh]
	// Glows leaves out the sun's light, for a flame.
	Glows bool
	// Hidden draws nothing, for a figure that comes and goes.
	Hidden bool
	// Faded is the share of its pixels that are left out, for a shadow or a ghost.
	Faded float32
}

// Mesh is a model that the game holds. It does not stream, and is not part of the memory budget.
type Mesh struct {
	levels   []assets.Level
	textures []*texture
	bounds   assets.Box
}

// AddMesh makes a model ready for figures to draw. It keeps the model's vertices, so the game may
// move them, within the bounds that they have now.
func (r *Renderer) AddMesh(model *assets.Model) (ecs.Handle[*Mesh], error) {
	if err := model.Validate(); err != nil {
		return ecs.Handle[*Mesh]{}, fmt.Errorf("cannot draw the mesh: %w", err)
	}
	mesh := &Mesh{levels: model.Levels, bounds: model.Bounds()}
	handle := r.meshes.Add(mesh)
	for i := range model.Textures {
		uploaded, err := upload(new(model.MakeMipmappedTexture(i)))
		if err != nil {
			r.RemoveMesh(handle)
			return ecs.Handle[*Mesh]{}, err
		}
		mesh.textures = append(mesh.textures, uploaded)
	}
	return handle, nil
}

// RemoveMesh frees a mesh. Figures that refer to it draw nothing.
func (r *Renderer) RemoveMesh(handle ecs.Handle[*Mesh]) {
	if mesh, ok := r.meshes.Get(handle); ok {
		for _, t := range mesh.textures {
			t.free()
		}
		r.meshes.Remove(handle)
	}
}

func (r *Renderer) projectFigures(camera *systems.Camera) {
	for query := r.models.figures.Query(r.models.world); query.Next(); {
		figure, at := query.Get()
		mesh, ok := r.meshes.Get(figure.Mesh)
		if !ok || figure.Hidden || !at.Valid() {
			continue
		}
		bounds := components.Bounds{Box: at.Bound(mesh.bounds)}
		if distance := bounds.Distance(camera.Eye); camera.Sees(&bounds.Box) && distance <= camera.Far {
			r.projectModel(mesh.levels, mesh.textures, at, instance{pixelsPerMetre: camera.PixelsPerMetre(distance), glows: figure.Glows, presence: 1 - figure.Faded})
		}
	}
}
