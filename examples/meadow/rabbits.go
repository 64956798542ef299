package main

import (
	"context"
	"math/rand/v2"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/topdown"
	"github.com/overland-engine/overland/systems"
)

// rabbit is a component.
type rabbit struct {
	At, Hop topdown.Point
}

// litter is the rabbits of one cell. They are entities while the cell is near.
type litter struct {
	saved    []rabbit
	entities []ecs.Entity
}

func streamRabbits(g *game.Game, step func(from, by topdown.Point) topdown.Point) *generic.Filter1[rabbit] {
	info, world := *g.Engine.Info(), g.Schedule.World()
	maker, rabbits := generic.NewMap1[rabbit](world), generic.NewFilter1[rabbit]()
	systems.AddKind(g.Engine, systems.CellKind[*litter]{
		Name: "rabbits", Side: cellTiles * tileSide, Reach: 800,
		Bytes: func(l *litter) int64 { return 48 * int64(len(l.saved)+1) },
		Load: func(_ context.Context, key caches.TileKey) (*litter, error) {
			l, rect, dice := new(litter), info.TileRect(key), rand.New(rand.NewPCG(uint64(key), 0))
			for range 6 {
				if at := (topdown.Point{rect.MinX + dice.Float64()*rect.Width(), rect.MinZ + dice.Float64()*rect.Depth()}); walkable(tileOf(at[0]), tileOf(at[1])) {
					l.saved = append(l.saved, rabbit{At: at})
				}
			}
			return l, nil
		},
		Open: func(_ caches.TileKey, l *litter) {
			for i := range l.saved {
				l.entities = append(l.entities, maker.NewWith(&l.saved[i]))
			}
		},
		// Until the cell's memory is needed, a revisit finds the rabbits where they were left.
		Close: func(_ caches.TileKey, l *litter) {
			for i, entity := range l.entities {
				l.saved[i] = *maker.Get(entity)
				world.RemoveEntity(entity)
			}
			l.entities = l.entities[:0]
		},
	})
	g.Schedule.Add(ecs.Simulate, "hopping", func(world *ecs.World) {
		for query := rabbits.Query(world); query.Next(); {
			r := query.Get()
			if rand.IntN(90) == 0 {
				r.Hop = topdown.Point{rand.NormFloat64(), rand.NormFloat64()}
			}
			r.At, r.Hop = step(r.At, r.Hop), r.Hop.Mul(0.9)
		}
	})
	return rabbits
}
