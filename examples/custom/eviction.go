package main

import (
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
)

// evictionPolicy keeps the most recent dialogue that is no longer required, and frees older ones. It caches
// every other asset as soon as it is not required.
type evictionPolicy struct {
	filter       *generic.Filter1[components.Request]
	schedule     *ecs.Schedule
	engine       *systems.Engine
	dialogueKind components.Kind
}

func newEvictionPolicy(schedule *ecs.Schedule, engine *systems.Engine, dialogueKind components.Kind) *evictionPolicy {
	return &evictionPolicy{generic.NewFilter1[components.Request](), schedule, engine, dialogueKind}
}

// Update is an ecs.System. A pinned entity is required in every tick, so it needs no special case.
func (p *evictionPolicy) Update(world *ecs.World) {
	var newest ecs.Entity
	var newestTick uint64
	for query := p.filter.Query(world); query.Next(); {
		entity, request := query.Entity(), query.Get()
		switch {
		case request.LastRequiredTick == p.schedule.Ticks():
		case request.Kind != p.dialogueKind:
			p.engine.DespawnAndCache(entity)
		case request.LastRequiredTick > newestTick:
			p.schedule.Commands().Despawn(newest) // which does nothing for the zero entity
			newest, newestTick = entity, request.LastRequiredTick
		default:
			p.schedule.Commands().Despawn(entity)
		}
	}
}
