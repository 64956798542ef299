package lod

import (
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
)

// CastRay returns the distance to the first selected terrain that ray intersects within maxDistance, and
// the mesh that it hit. The mesh is nil if there is no intersection. ray.Direction must have length 1.
func (s *Selection) CastRay(ray *assets.Ray, maxDistance float64) (float64, *terrain.Chunk) {
	if len(s.nodes) == 0 {
		return 0, nil
	}
	return s.castAtNode(&s.nodes[0], ray, maxDistance)
}

func (s *Selection) castAtNode(n *Node, ray *assets.Ray, maxDistance float64) (float64, *terrain.Chunk) {
	if box := n.getPaddedBox(); n.outside || !ray.MeetsBox(&box, maxDistance) {
		return 0, nil
	}
	if n.hasDetail {
		for _, quadrant := range terrain.NearToFar(s.info.TileRect(n.Key), ray.Origin) {
			if distance, chunk := s.castAtNode(&s.nodes[n.firstChild+int32(quadrant)], ray, maxDistance); chunk != nil {
				return distance, chunk
			}
		}
	} else if n.chunk != nil {
		if distance := n.chunk.Cast(s.info, n.Key, ray, maxDistance); !math.IsInf(distance, 1) {
			return distance, n.chunk
		}
	}
	return 0, nil
}
