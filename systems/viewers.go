package systems

import (
	"errors"
	"slices"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

var errViewerNotFinite = errors.New("a viewer is ignored because the viewer's transform holds a number that is not finite")

// viewerSet is the resource that tracks viewer entities from tick to tick.
type viewerSet struct {
	filter   *generic.Filter2[components.Viewer, components.Transform]
	options  *Options
	source   *worldSource
	reporter *reporter

	all      []*ViewerState
	byEntity map[ecs.Entity]*ViewerState
	// outdated is true if the world has changed, so that every camera must be recomputed.
	outdated    bool
	hasCamera   bool
	isAnyMoving bool
}

func newViewerSet(world *ecs.World) *viewerSet {
	s := &viewerSet{
		filter:   generic.NewFilter2[components.Viewer, components.Transform](),
		options:  getResource[Options](world),
		source:   getResource[worldSource](world),
		reporter: getResource[reporter](world),
		byEntity: map[ecs.Entity]*ViewerState{},
	}
	s.filter.Register(world)
	return s
}

// update reads the viewer entities, and returns the largest change among them.
func (s *viewerSet) update(world *ecs.World) (change viewerChange) {
	hasInvalidViewer := false
	s.hasCamera, s.isAnyMoving = false, false
	for query := s.filter.Query(world); query.Next(); {
		viewer, transform := query.Get()
		if !transform.Valid() {
			hasInvalidViewer = true
			continue
		}
		state := s.byEntity[query.Entity()]
		isNew := state == nil
		if isNew {
			state = &ViewerState{Entity: query.Entity(), source: s.source}
			state.ErrorPixels = s.options.TilePixels / 2
			s.byEntity[state.Entity] = state
			s.all = append(s.all, state)
		}
		change = max(change, state.update(viewer, transform, isNew, s.outdated))
		state.exists = true
		s.hasCamera = s.hasCamera || state.HasCamera()
		s.isAnyMoving = s.isAnyMoving || state.isMoving()
	}
	s.all = slices.DeleteFunc(s.all, func(state *ViewerState) bool {
		isRemoved := !state.exists
		state.exists = false
		if isRemoved {
			delete(s.byEntity, state.Entity)
			change = displaced
		}
		return isRemoved
	})
	if hasInvalidViewer {
		s.reporter.report(errViewerNotFinite)
	}
	if s.outdated {
		s.outdated = false
		change = displaced
	}
	if change != unchanged {
		for _, state := range s.all {
			state.beginEvaluation(change)
		}
	}
	return change
}

func (s *viewerSet) clear() {
	s.all = nil
	clear(s.byEntity)
	s.outdated = true
}
