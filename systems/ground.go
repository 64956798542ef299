package systems

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets/terrain"
)

// Certainty says how far an answer about the ground can be trusted.
type Certainty uint8

// The degrees of certainty.
const (
	// Unknown means that nothing has loaded there yet.
	Unknown Certainty = iota
	// Coarse means that the answer comes from less detail than the world has, or from outdated data.
	Coarse
	// Exact means that the answer is the world's own.
	Exact
)

func (c Certainty) String() string { return [...]string{"unknown", "coarse", "exact"}[min(c, Exact)] }

// Ground is the terrain at one point of the map.
type Ground struct {
	Certainty Certainty
	// Outdated is true if Certainty is Coarse only because the ground was invalidated and has not reloaded.
	Outdated bool
	// Found is false where there is no ground, and while it is Unknown. Height and Normal mean
	// nothing then.
	Found  bool
	Height float64
	Normal mgl64.Vec3
}

// Ground answers at once from the best chunk that is held. It loads nothing: to be sure of an exact
// answer, keep a viewer there.
func (e *Engine) Ground(x, z float64) Ground {
	info := e.Info()
	if !info.Extent().Contains(x, z) {
		return Ground{Certainty: Exact}
	}
	for key := info.TileAt(e.source.loader.ChunkZoom(), x, z); key != 0; key = key.Parent() {
		mesh := e.terrain.chunks.getMesh(key)
		if mesh == nil {
			continue
		}
		ground := Ground{Certainty: e.getCertainty(mesh)}
		ground.Outdated = mesh.Exact && ground.Certainty != Exact
		ground.Height, ground.Normal, ground.Found = mesh.Ground(info, x, z)
		return ground
	}
	return Ground{}
}

// getCertainty returns Exact if mesh has all of the world's samples and has not been invalidated.
func (e *Engine) getCertainty(mesh *terrain.Chunk) Certainty {
	if !mesh.Exact {
		return Coarse
	}
	if request, _ := e.terrain.chunks.set.getStatus(mesh.Key); request != nil && (request.StaleTick != 0 || request.Failed) {
		return Coarse
	}
	return Exact
}
