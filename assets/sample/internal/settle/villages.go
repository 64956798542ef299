package settle

import (
	"math"
	"slices"

	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

const (
	// VillageReach is the distance from a village's square within which its buildings stand.
	VillageReach = 230
	streetLength = 170
	// clearing is the distance from a village at which the woods are whole again.
	clearing = 700
	// villageGap keeps the fields of one village off the streets of the next.
	villageGap = 1500
)

// Village is a square, four streets and the fields around them.
type Village struct {
	Centre Point
	// Yaw turns the streets and the fields.
	Yaw float64
	// FieldReach is the distance to the farthest field.
	FieldReach float64
	// size runs from 0 for a hamlet to 1 for a market town.
	size float64
}

// home is where the player begins. It was chosen for its view.
var home = Village{Centre: Point{25230, 21900}, Yaw: 52, FieldReach: 1000, size: 1}

// Start returns a point on the street behind the first village's square, and the yaw of a camera
// that looks across it.
func Start() (at Point, yaw float64) {
	return home.Centre.Sub(facing(home.Yaw).Mul(26)), math.Mod(home.Yaw+180, 360)
}

// Axes returns the directions across and along the village's main street.
func (v *Village) Axes() (across, along Point) {
	along = facing(v.Yaw)
	return beside(along), along
}

// gate returns the end of one of the four streets.
func (v *Village) gate(street int) Point {
	return v.Centre.Add(facing(v.Yaw + 90*float64(street)).Mul(streetLength))
}

func (c *Country) foundVillages() {
	c.found(home)
	scatter(41, 2048, 14, func(at Point, dice *noise.Dice) bool {
		if !c.habitable(at) || c.nearVillage(at, villageGap) {
			return false
		}
		size := dice.Between(0, 1)
		c.found(Village{at, dice.Between(0, 360), 800 + 450*size, size * size})
		return true
	})
}

func (c *Country) habitable(at Point) bool {
	for _, offset := range [...]Point{{}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}} {
		if height, slope := c.lie(at.Add(offset.Mul(VillageReach))); height < 3.5 || height > 700 || slope > 0.13 {
			return false
		}
	}
	return c.clearOfRivers(at, VillageReach+120)
}

func (c *Country) nearVillage(at Point, distance float64) bool {
	return slices.ContainsFunc(c.Villages, func(v Village) bool { return v.Centre.Sub(at).LenSqr() < distance*distance })
}

func (c *Country) found(v Village) {
	c.Villages = append(c.Villages, v)
	c.addSite(around(VillageReach+40, v.Centre), v.draw)
	Stamp(&c.island.Woods.Map, &Plot{Centre: v.Centre, Front: Point{0, 1}}, clearing, func(woods *float32, distance float64) {
		*woods = min(*woods, noise.Mix(-0.7, *woods, noise.Ramp(land.Spacing(0), clearing, float32(distance))))
	})
}
