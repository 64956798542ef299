package settle

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/models"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

const (
	// RoadHalfWidth is the distance from the middle of a road to its edge.
	RoadHalfWidth = 2.4
	// leastHeight keeps buildings out of the water.
	leastHeight = 1.5
)

// Plan is the detail of one site.
type Plan struct {
	Pieces []Piece
	Tracks []Track
	// Yards are bare earth.
	Yards    []Plot
	terraces []terrace
}

// trimmed returns the plan with no room to grow, since it is kept for as long as the world is.
func (p *Plan) trimmed() *Plan {
	return &Plan{slices.Clone(p.Pieces), slices.Clone(p.Tracks), slices.Clone(p.Yards), slices.Clone(p.terraces)}
}

// Piece is one placement.
type Piece struct {
	ID    uint64
	Model *models.Entry
	assets.Transform
}

// planner draws one plan.
type planner struct {
	*Country
	plan    *Plan
	site    int
	dice    noise.Dice
	scratch land.Scratch
}

// pave lays a road along a line.
func (p *planner) pave(line []Point) {
	for i, to := range line[1:] {
		p.plan.Tracks = append(p.plan.Tracks, Track{line[i], to})
	}
}

// build stands a model of some kind on a terrace of its own. It reports false, and builds nothing,
// where the ground is wet, steep or taken.
func (p *planner) build(kind models.Kind, at Point, yaw float64) bool {
	model, front := noise.Pick(&p.dice, p.catalogue.Of(kind)), facing(yaw)
	box := model.Ref().Bounds
	middle, size := box.Centre(), box.Max.Sub(box.Min)
	// The margin takes in every sample that the ground under the walls is drawn from.
	const margin = 1.5
	plot := Plot{at.Add(beside(front).Mul(middle[0])).Add(front.Mul(middle[2])), front, Point{size[0]/2 + margin, size[2]/2 + margin}}
	planted := kind == models.Tree || kind == models.Poplar || kind == models.Haystack
	if planted {
		plot.Half = Point{margin, margin}.Mul(1.5)
	}
	height, spread := p.survey(&plot)
	level := terrace{plot, height}
	if height < leastHeight || spread > deepestCut/2 || p.onRoad(&plot) || slices.ContainsFunc(p.plan.terraces, level.disturbs) {
		return false
	}
	p.plan.terraces = append(p.plan.terraces, level)
	p.place(model, at, height, yaw)
	if !planted && kind != models.Ruin {
		plot.Half = plot.Half.Sub(Point{margin, margin}.Mul(1.6))
		p.plan.Yards = append(p.plan.Yards, plot)
	}
	return true
}

func (p *planner) place(model *models.Entry, at Point, height, yaw float64) {
	id := uint64(p.site+1)<<32 | uint64(len(p.plan.Pieces))
	p.plan.Pieces = append(p.plan.Pieces, Piece{id, model, assets.Transform{Position: mgl64.Vec3{at[0], height, at[1]}, Yaw: yaw}})
}

// survey returns the natural height of the middle of a plot, and the most by which a corner differs.
func (p *planner) survey(plot *Plot) (height, spread float64) {
	p.scratch.Reset()
	ground := p.island.Heights(&p.scratch, land.Covering(land.FirmZoom, plot.Bounds(1)))
	height = ground.Interpolate(plot.Centre.Elem())
	across, along := beside(plot.Front).Mul(plot.Half[0]), plot.Front.Mul(plot.Half[1])
	for _, corner := range [...]Point{along.Add(across), along.Sub(across), across.Sub(along), across.Add(along).Mul(-1)} {
		spread = max(spread, math.Abs(ground.Interpolate(plot.Centre.Add(corner).Elem())-height))
	}
	// A height that float32 holds exactly, as the terrain will.
	return math.Round(height*64) / 64, spread
}

func (p *planner) onRoad(plot *Plot) bool {
	return slices.ContainsFunc(p.plan.Tracks, func(t Track) bool {
		run := t.To.Sub(t.From)
		return plot.gap(&Plot{t.From.Add(run.Mul(0.5)), run.Normalize(), Point{RoadHalfWidth, run.Len() / 2}}) < 0
	})
}
