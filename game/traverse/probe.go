package traverse

import (
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/systems"
)

// Probe judges a view by its patches alone, knowing nothing of how they were selected. The zero
// value is ready to use.
type Probe struct {
	// patches maps each drawable patch's key to it, and each of their ancestors' keys to nil.
	patches map[caches.TileKey]*systems.Patch
}

// Look takes in the view that the other methods then judge.
func (p *Probe) Look(view *systems.View) {
	if p.patches == nil {
		p.patches = map[caches.TileKey]*systems.Patch{}
	}
	clear(p.patches)
	for i := range view.Patches {
		patch := &view.Patches[i]
		if !patch.Chunk.Valid() || patch.Chunk.Key != patch.Key || patch.Layer == components.NoLayer {
			continue
		}
		p.patches[patch.Key] = patch
		for key := patch.Key.Parent(); key != 0; key = key.Parent() {
			if _, known := p.patches[key]; known {
				break
			}
			p.patches[key] = nil
		}
	}
}

// HasHole reports whether any ground that the camera could see lacks a patch with a mesh and a tile.
func (p *Probe) HasHole(info *assets.Info, camera *systems.Camera) bool {
	return p.holeIn(caches.RootKey, info, camera)
}

func (p *Probe) holeIn(key caches.TileKey, info *assets.Info, camera *systems.Camera) bool {
	patch, known := p.patches[key]
	if known && patch == nil {
		for _, child := range key.Children() {
			if p.holeIn(child, info, camera) {
				return true
			}
		}
	}
	if known {
		return false
	}
	rect := info.TileRect(key)
	if !rect.Padded(-rect.Width() / 1000).Overlaps(info.Extent()) {
		return false
	}
	// The ground is at some height in this box; it is within the view's distance if both ends are.
	box := rect.Intersect(info.Extent()).Between(info.MinHeight, info.MaxHeight)
	bottom, top := box, box
	bottom.Max[1], top.Min[1] = box.Min[1], box.Max[1]
	inReach := camera.Lens == components.TopDown || max(bottom.Distance(camera.Eye), top.Distance(camera.Eye)) < camera.Far
	return inReach && camera.Sees(&box)
}

// SharpShare returns the share of the ground on screen, by area, that is drawn at the detail
// wanted. It casts a grid of rays, and leaves out those that meet only sky.
func (p *Probe) SharpShare(engine *systems.Engine, camera *systems.Camera) float64 {
	const columns, rows = 16, 12
	ground, sharp := 0, 0
	for i := range columns * rows {
		ray := camera.Ray((float64(i%columns)+0.5)/columns*float64(camera.Width), (float64(i/columns)+0.5)/rows*float64(camera.Height))
		hit, found := engine.CastTerrain(ray, camera.Far)
		if !found {
			continue
		}
		ground++
		if patch := p.patchAt(engine.Info(), hit.Point[0], hit.Point[2]); patch != nil && engine.IsSharp(patch) {
			sharp++
		}
	}
	if ground == 0 {
		return math.Min(1, float64(len(p.patches)))
	}
	return float64(sharp) / float64(ground)
}

func (p *Probe) patchAt(info *assets.Info, x, z float64) *systems.Patch {
	for zoom := 0; zoom <= caches.MaxZoom; zoom++ {
		if patch, known := p.patches[info.TileAt(zoom, x, z)]; patch != nil || !known {
			return patch
		}
	}
	return nil
}
