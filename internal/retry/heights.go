package retry

import (
	"context"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// Heights returns the world with terrain that waits out passing failures for as long as an opening does.
func Heights(world *assets.World) *assets.World {
	patient := *world
	if world.Terrain != nil {
		patient.Terrain = patientHeights{world.Terrain}
	}
	return &patient
}

type patientHeights struct{ source assets.HeightSource }

func (p patientHeights) Heights(ctx context.Context, key caches.TileKey) (*assets.HeightTile, error) {
	return For(ctx, Opening, func() (*assets.HeightTile, error) { return p.source.Heights(ctx, key) })
}
