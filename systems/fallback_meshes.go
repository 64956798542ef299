package systems

import (
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/caches"
)

// fallbackMesh is the part of an ancestor's mesh that covers a drawn chunk which is not resident. It lets
// the chunk's siblings refine, and is never cached.
type fallbackMesh struct {
	mesh, ancestor *terrain.Chunk
	isDrawn        bool
}

func (k *chunkKind) hasFallbackMeshes() bool { return len(k.fallbacks) > 0 }

// assignFallbackMeshes gives a mesh of its own extent to each patch that has an ancestor's. After a new
// selection, it first frees the fallback meshes that are no longer drawn.
func (k *chunkKind) assignFallbackMeshes(viewers []*ViewerState, isNewSelection bool) {
	if isNewSelection && k.hasFallbackMeshes() {
		forEachPatchWithoutMesh(viewers, func(patch *Patch) {
			if fallback := k.fallbacks[patch.Key]; fallback != nil && fallback.ancestor == patch.Chunk {
				fallback.isDrawn = true
			}
		})
		for key, fallback := range k.fallbacks {
			if !fallback.isDrawn {
				k.removeFallbackMesh(key)
			}
			fallback.isDrawn = false
		}
	}
	forEachPatchWithoutMesh(viewers, func(patch *Patch) {
		fallback := k.fallbacks[patch.Key]
		if fallback == nil {
			fallback = &fallbackMesh{mesh: patch.Chunk.Cut(k.source.getInfo(), patch.Key), ancestor: patch.Chunk}
			// The selection counted this node at the largest size of its chunk, so the memory can be freed.
			k.set.table.evictUntilFree(fallback.mesh.Bytes(), nil)
			k.set.table.chargeKind(&k.set.state, fallback.mesh.Bytes())
			k.fallbacks[patch.Key] = fallback
			k.setComponentMesh(patch.Key, fallback.mesh)
		}
		patch.Chunk = fallback.mesh
	})
}

func forEachPatchWithoutMesh(viewers []*ViewerState, visit func(patch *Patch)) {
	for _, viewer := range viewers {
		for index := range viewer.Patches {
			if patch := &viewer.Patches[index]; patch.Chunk.Key != patch.Key {
				visit(patch)
			}
		}
	}
}

func (k *chunkKind) removeFallbackMesh(key caches.TileKey) {
	if fallback := k.fallbacks[key]; fallback != nil {
		k.set.table.chargeKind(&k.set.state, -fallback.mesh.Bytes())
		delete(k.fallbacks, key)
		k.setComponentMesh(key, nil)
	}
}
