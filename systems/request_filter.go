package systems

import (
	arche "github.com/mlange-42/arche/ecs"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// requestFilter matches every streamed entity except placements. Unlike a generic filter, it reads only the
// components that a loop asks for, which for most entities is one or two.
type requestFilter struct {
	filter                         *arche.CachedFilter
	requestID, residencyID, linkID arche.ID
}

func newRequestFilter(world *ecs.World) requestFilter {
	f := requestFilter{
		requestID:   arche.ComponentID[components.Request](world),
		residencyID: arche.ComponentID[components.Residency](world),
		linkID:      arche.ComponentID[assetLink](world),
	}
	f.filter = new(world.Cache().Register(new(arche.All(f.requestID, f.residencyID, f.linkID))))
	return f
}

func (f *requestFilter) query(world *ecs.World) arche.Query { return world.Query(f.filter) }

func (f *requestFilter) countEntities(world *ecs.World) int {
	query := f.query(world)
	defer query.Close()
	return query.Count()
}

func (f *requestFilter) getRequest(query *arche.Query) *components.Request {
	return (*components.Request)(query.Get(f.requestID))
}

func (f *requestFilter) getResidency(query *arche.Query) components.Residency {
	return *(*components.Residency)(query.Get(f.residencyID))
}

func (f *requestFilter) getLink(query *arche.Query) *assetLink {
	return (*assetLink)(query.Get(f.linkID))
}
