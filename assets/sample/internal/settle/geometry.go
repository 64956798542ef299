package settle

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

// facing returns where a model's front points when it is turned by yaw degrees.
func facing(yaw float64) Point {
	sin, cos := math.Sincos(mgl64.DegToRad(yaw))
	return Point{sin, cos}
}

// yawOf returns the yaw that points a model's front in a direction.
func yawOf(direction Point) float64 { return mgl64.RadToDeg(math.Atan2(direction[0], direction[1])) }

// beside returns where a model's x axis points when its front points in a direction.
func beside(front Point) Point { return Point{front[1], -front[0]} }

// around returns the least rectangle that holds the points with a margin.
func around(margin float64, points ...Point) assets.Rect {
	low, high := points[0], points[0]
	for _, p := range points[1:] {
		low, high = Point{min(low[0], p[0]), min(low[1], p[1])}, Point{max(high[0], p[0]), max(high[1], p[1])}
	}
	return assets.Rect{MinX: low[0], MinZ: low[1], MaxX: high[0], MaxZ: high[1]}.Padded(margin)
}

// Track is a straight length of road.
type Track struct{ From, To Point }

// Bounds returns the rectangle that holds every point within reach of the track.
func (t *Track) Bounds(reach float64) assets.Rect { return around(reach, t.From, t.To) }

// Distance returns how far a point is from the middle of the road.
func (t *Track) Distance(x, z float64) float64 {
	dx, dz, px, pz := t.To[0]-t.From[0], t.To[1]-t.From[1], x-t.From[0], z-t.From[1]
	along := float64(noise.Clamp(float32((px*dx + pz*dz) / (dx*dx + dz*dz))))
	px, pz = px-along*dx, pz-along*dz
	return math.Sqrt(px*px + pz*pz)
}

// Plot is a rectangle of ground that may be turned.
type Plot struct {
	Centre, Front Point
	// Half is half of the width and of the depth.
	Half Point
}

// Bounds returns a rectangle that holds every point within reach of the plot.
func (p *Plot) Bounds(reach float64) assets.Rect { return around(p.Half.Len()+reach, p.Centre) }

// Distance returns how far a point is outside the plot.
func (p *Plot) Distance(x, z float64) float64 {
	x, z = x-p.Centre[0], z-p.Centre[1]
	across := max(math.Abs(x*p.Front[1]-z*p.Front[0])-p.Half[0], 0)
	along := max(math.Abs(x*p.Front[0]+z*p.Front[1])-p.Half[1], 0)
	return math.Sqrt(across*across + along*along)
}

// gap returns at most the distance between two plots; it is negative if they overlap.
func (p *Plot) gap(other *Plot) float64 {
	widest := math.Inf(-1)
	for _, axis := range [...]Point{p.Front, beside(p.Front), other.Front, beside(other.Front)} {
		widest = max(widest, math.Abs(p.Centre.Sub(other.Centre).Dot(axis))-p.extent(axis)-other.extent(axis))
	}
	return widest
}

func (p *Plot) extent(axis Point) float64 {
	return p.Half[0]*math.Abs(beside(p.Front).Dot(axis)) + p.Half[1]*math.Abs(p.Front.Dot(axis))
}

// rounded cuts the corners of a line and keeps its ends (Chaikin, 1974).
func rounded(line []Point) []Point {
	out := append(make([]Point, 0, 2*len(line)), line[0])
	for i, to := range line[1:] {
		quarter := to.Sub(line[i]).Mul(0.25)
		out = append(out, line[i].Add(quarter), to.Sub(quarter))
	}
	return append(out, line[len(line)-1])
}
