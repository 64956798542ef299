package settle

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/models"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

const (
	// GroveZoom is the zoom of the cells that list groves: every grove has a radius of 16 to 32 m.
	GroveZoom = 5
	// groveShare is the share of a wood's 32 m squares that hold a grove. Triangles limit it.
	groveShare = 0.4
	// A few groves stray into the meadows, where the woods are this much below zero.
	strayShare, strayReach = 0.018, 0.45
	// groveClearance is the least distance from the middle of a grove to a road or a building.
	groveClearance = 19
)

// Groves visits the groves of one cell of [GroveZoom]. They stand on the samples of
// [land.FirmZoom], but not those on the cell's border, so that each one's middle is in the cell.
func (c *Country) Groves(s *land.Scratch, cell assets.Rect, visit func(Piece)) {
	w := land.Covering(land.FirmZoom, cell)
	woods := c.island.Woods.Grid(s, w)
	if !slices.ContainsFunc(woods.Values, func(v float32) bool { return v > -strayReach }) {
		return
	}
	c.fell(s, &woods)
	ground, spacing := c.island.Relief(s, w), float64(land.Spacing(w.Zoom))
	for row := w.Z; row < w.Z+w.Depth-2; row += 2 {
		for column := w.X; column < w.X+w.Width-2; column += 2 {
			bits := noise.Hash(43, column, row)
			x, z := column+int(bits&1), row+int(bits>>1&1)
			wooded, roll := woods.At(x, z), float32(bits>>16)/(1<<16)
			if roll < strayShare {
				wooded += strayReach
			}
			if roll > groveShare || x == w.X || z == w.Z || wooded <= 0 {
				continue
			}
			east, south := ground.Gradient(x, z)
			height, slope := ground.At(x, z), noise.Length(east, south)
			if slope > land.FirmSlope || height < 3 || land.Woodland(wooded, height, slope) <= 0 {
				continue
			}
			dice := noise.Dice(bits)
			model, yaw := c.groveFor(&dice, height, slope), yawOf(Point{float64(-east), float64(-south)})
			if model == nil {
				continue
			}
			if slope < models.GroveSlopes[1]/2 {
				yaw = dice.Between(0, 360)
			}
			visit(Piece{uint64(z)<<16 | uint64(x), model, assets.Transform{
				Position: mgl64.Vec3{float64(x) * spacing, float64(height), float64(z) * spacing},
				Yaw:      yaw + dice.Between(-15, 15), Scale: dice.Between(0.85, 1.08),
			}})
		}
	}
}

// groveFor picks the grove that fits a slope. Conifers take over with height. Broad crowns cover
// more and cost more triangles, so it leaves some of those out, and returns nil.
func (c *Country) groveFor(dice *noise.Dice, height, slope float32) *models.Entry {
	kind, kept := models.ConiferGrove, 1.0
	switch cold := float64(height) + dice.Between(-130, 130); {
	case cold < 20:
		kind, kept = models.BroadleafGrove, 0.55
	case cold < 140:
		kind, kept = models.MixedGrove, 0.75
	}
	if !dice.Chance(kept) {
		return nil
	}
	return c.catalogue.Of(kind)[min(int(slope/models.GroveSlopes[1]+0.5), len(models.GroveSlopes)-1)]
}

// fell clears the woods from rivers, roads and buildings.
func (c *Country) fell(s *land.Scratch, woods *land.Grid) {
	if c.island.NearRiver(woods.Window) {
		for i, distance := range c.island.River.Grid(s, woods.Window).Values {
			if noise.Abs(distance) < land.RiverReach+groveClearance/2 {
				woods.Values[i] = -1
			}
		}
	}
	remove := func(v *float32, _ float64) { *v = -1 }
	for plan := range c.Plans(woods.Rect()) {
		s.Yield()
		for i := range plan.Tracks {
			Stamp(woods, &plan.Tracks[i], groveClearance, remove)
		}
		for i := range plan.terraces {
			Stamp(woods, &plan.terraces[i], groveClearance, remove)
		}
	}
}
