// Package settle puts villages, roads, landmarks and woods on the sample's island.
//
// Only the choice of sites is made at the start. Each is planned in detail when it is first needed.
package settle

import (
	"iter"
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/models"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

// Point is a place or a direction on the map: x, then z.
type Point = mgl64.Vec2

// Country is all that stands on the island. It is safe to read from many goroutines.
type Country struct {
	Villages  []Village
	island    *land.Island
	catalogue *models.Catalogue
	sites     []site
}

type site struct {
	// bounds holds all that the plan builds, levels or paves.
	bounds assets.Rect
	plan   func() *Plan
}

// New settles the island, and fells its woods around the villages.
func New(island *land.Island, catalogue *models.Catalogue) *Country {
	c := &Country{island: island, catalogue: catalogue}
	c.foundVillages()
	c.raiseLandmarks(c.layRoads())
	c.raiseBeacons()
	return c
}

func (c *Country) addSite(bounds assets.Rect, draw func(*planner)) {
	number := len(c.sites)
	c.sites = append(c.sites, site{bounds, sync.OnceValue(func() *Plan {
		p := planner{Country: c, plan: new(Plan), site: number, dice: noise.Dice(noise.Hash(40, number, 0))}
		draw(&p)
		return p.plan.trimmed()
	})})
}

// Plans yields the plans of the sites that reach a rectangle, always in the same order.
func (c *Country) Plans(r assets.Rect) iter.Seq[*Plan] {
	return func(yield func(*Plan) bool) {
		for i := range c.sites {
			if c.sites[i].bounds.Overlaps(r) && !yield(c.sites[i].plan()) {
				return
			}
		}
	}
}

// lie returns the height and slope of the coarse map at a point.
func (c *Country) lie(p Point) (height, slope float64) {
	spacing := float64(land.Spacing(0))
	east, south := c.island.Map.Gradient(int(p[0]/spacing+0.5), int(p[1]/spacing+0.5))
	return c.island.Map.Interpolate(p[0], p[1]), float64(noise.Length(east, south))
}

// fromRiver returns the rough distance of a point from the middle of a river, negative on one side.
func (c *Country) fromRiver(p Point) float64 { return c.island.River.Map.Interpolate(p[0], p[1]) }

// clearOfRivers reports whether a point is some way from every river. High valleys have none.
func (c *Country) clearOfRivers(p Point, distance float64) bool {
	return math.Abs(c.fromRiver(p)) > distance || c.island.Map.Interpolate(p.Elem()) > 4*land.RiverSource
}

// scatter offers a few random points in each square of a lattice over the island, until one is taken.
func scatter(seed uint32, side float64, tries int, take func(Point, *noise.Dice) bool) {
	count := int(land.Size / side)
	for z := 1; z < count-1; z++ {
		for x := 1; x < count-1; x++ {
			dice := noise.Dice(noise.Hash(seed, x, z))
			for range tries {
				if take(Point{float64(x) + dice.Between(0.1, 0.9), float64(z) + dice.Between(0.1, 0.9)}.Mul(side), &dice) {
					break
				}
			}
		}
	}
}
