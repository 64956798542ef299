package systems

import (
	"iter"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/ecs"
)

// A group's side is from this to twice this many times the radius of its placements.
const groupRadii = 16

// placementGroups gathers neighbouring placements of like size, so that a query passes over most of
// them a group at a time.
type placementGroups struct {
	byKey  map[caches.TileKey]int
	groups []placementGroup
	// members are linked by index. The first is not used, so that 0 can mean none.
	members []groupMember
	free    int32
}

type placementGroup struct {
	// bounds holds every member that the group has had, and radius is that of the largest.
	bounds assets.Box
	radius float64
	key    caches.TileKey
	first  int32
}

type groupMember struct {
	id             uint64
	entity         ecs.Entity
	key            caches.TileKey
	previous, next int32
}

// add returns the entity's number as a member.
func (g *placementGroups) add(info *assets.Info, id uint64, entity ecs.Entity, bounds *assets.Box) int32 {
	radius, centre := bounds.Radius(), bounds.Centre()
	_, exponent := math.Frexp(info.Size / max(groupRadii*radius, 16))
	key := info.TileAt(max(0, min(exponent-1, caches.MaxZoom)), centre[0], centre[2])
	index, known := g.byKey[key]
	if !known {
		index = len(g.groups)
		g.byKey[key], g.groups = index, append(g.groups, placementGroup{bounds: *bounds, key: key})
	}
	group := &g.groups[index]
	group.bounds, group.radius = group.bounds.Including(bounds.Min).Including(bounds.Max), max(group.radius, radius)

	if g.free == 0 {
		g.free, g.members = int32(len(g.members)), append(g.members, groupMember{})
	}
	number := g.free
	g.free = g.members[number].next
	g.members[number] = groupMember{id: id, entity: entity, key: key, next: group.first}
	g.members[group.first].previous, group.first = number, number
	return number
}

func (g *placementGroups) remove(number int32) {
	member := g.members[number]
	g.members[number], g.free = groupMember{next: g.free}, number
	g.members[member.next].previous = member.previous
	if member.previous != 0 {
		g.members[member.previous].next = member.next
		return
	}
	index, last := g.byKey[member.key], len(g.groups)-1
	if g.groups[index].first = member.next; member.next == 0 {
		g.groups[index] = g.groups[last]
		g.byKey[g.groups[index].key], g.groups = index, g.groups[:last]
		delete(g.byKey, member.key)
	}
}

// Placements yields the entities of placements that may matter, without looking at the rest. matters
// is asked about a box that holds a group of them, none with a radius above the one given.
func (e *Engine) Placements(matters func(box *assets.Box, radius float64) bool) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		g := &e.placements.groups
		for i := range g.groups {
			if !matters(&g.groups[i].bounds, g.groups[i].radius) {
				continue
			}
			for number := g.groups[i].first; number != 0; number = g.members[number].next {
				if entity := g.members[number].entity; e.world.Alive(entity) && !yield(entity) {
					return
				}
			}
		}
	}
}
