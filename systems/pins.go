package systems

import (
	"slices"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// pinnedPriority is the load priority of a pinned asset that no viewer requires.
const pinnedPriority = 1

// pinSet is the resource that lists the pinned assets in each Stream phase.
type pinSet struct {
	assetFilter     *generic.Filter1[assetLink]
	placementFilter *generic.Filter1[components.Placement]
	requests        *requestTable
	models          *modelLibrary

	pins, previousPins []pin
	// tiles has the pinned tiles that need a layer, and chunks the pinned chunks that are resident.
	tiles, chunks map[caches.TileKey]struct{}
	// byteCount is the charge for all pinned assets, and chunkBytes that for the chunks among them.
	byteCount, chunkBytes int64
}

type pin struct {
	asset     *asset
	entity    ecs.Entity
	residency components.Residency
	byteCount int64
}

func newPinSet(world *ecs.World) *pinSet {
	s := &pinSet{
		assetFilter:     generic.NewFilter1[assetLink]().With(generic.T[components.Pinned]()),
		placementFilter: generic.NewFilter1[components.Placement]().With(generic.T[components.Pinned]()),
		requests:        getResource[requestTable](world),
		models:          getResource[modelLibrary](world),
		tiles:           map[caches.TileKey]struct{}{},
		chunks:          map[caches.TileKey]struct{}{},
	}
	s.assetFilter.Register(world)
	s.placementFilter.Register(world)
	return s
}

// update reads the Pinned tags, and reports whether the pinned assets have changed.
func (s *pinSet) update(world *ecs.World) bool {
	for _, p := range s.pins {
		p.asset.pinned = false
	}
	s.pins, s.previousPins = s.previousPins[:0], s.pins
	for query := s.assetFilter.Query(world); query.Next(); {
		s.addPin(s.requests.getAsset(query.Get()))
	}
	for query := s.placementFilter.Query(world); query.Next(); {
		if record := s.models.getRecord(query.Get().Model); record != nil {
			if entry := s.models.selectKind(record).set.entries[record.path]; entry != nil && !entry.entity.IsZero() {
				s.addPin(&entry.asset)
			}
		}
	}
	if slices.Equal(s.pins, s.previousPins) {
		return false
	}
	clear(s.tiles)
	clear(s.chunks)
	s.byteCount, s.chunkBytes = 0, 0
	for _, p := range s.pins {
		s.byteCount += p.byteCount
		switch subject := p.asset.subject; {
		case subject.Kind == components.KindTile && p.residency != components.Missing:
			s.tiles[subject.Key] = struct{}{}
		case subject.Kind == components.KindChunk && p.residency == components.Resident:
			s.chunks[subject.Key] = struct{}{}
			s.chunkBytes += p.byteCount
		}
	}
	return true
}

func (s *pinSet) addPin(a *asset) {
	if !a.pinned {
		a.pinned = true
		s.pins = append(s.pins, pin{a, a.entity, a.residency, a.getChargedBytes()})
	}
}

// requireAssets marks every pinned asset as required, so that it loads, reloads and is not evicted.
func (s *pinSet) requireAssets() {
	for _, p := range s.pins {
		if p.asset.entity == p.entity {
			s.requests.markRequired(p.asset, pinnedPriority, false)
		}
	}
}
