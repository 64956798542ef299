package land

import "github.com/overland-engine/overland/assets/sample/internal/noise"

// Slack bounds how far the natural ground of deeper zooms strays from triangles through the
// samples of a grid, leaving out its outermost ones.
func (l *Island) Slack(g *Grid) float32 {
	bend, rise := roughness(g)
	// A cubic leaves its chord by an eighth of the second difference along each axis, and a cell's
	// triangles leave it by a quarter of its twist.
	slack := bend * (2*overshoot/8 + 0.25)
	// Subdivision can steepen the ground, and each octave steepens it for the next.
	slope := (1.5*rise + bend) / Spacing(g.Zoom)
	for zoom := g.Zoom + 1; zoom <= TerrainZoom; zoom++ {
		o := octaves[zoom]
		size := o.bumps + o.crests + o.gullies*noise.Clamp(2*(slope-o.gullySlope))
		slack += overshoot * size * Spacing(zoom)
		slope += size
	}
	if l.NearRiver(g.Window) {
		slack += riverDepth * noise.Clamp(Spacing(g.Zoom)/8)
	}
	return slack
}

// roughness returns the largest second difference, of any kind, and the largest first difference.
func roughness(g *Grid) (bend, rise float32) {
	for z := g.Z + 1; z < g.Z+g.Depth-1; z++ {
		row := g.Row(g.X, z)
		north, south := g.Row(g.X, z-1)[:len(row)], g.Row(g.X, z+1)[:len(row)]
		for i := 1; i < len(row)-1; i++ {
			dx, dz := row[i+1]-row[i], south[i]-row[i]
			bend = larger(larger(larger(bend, dx-row[i]+row[i-1]), dz-row[i]+north[i]), south[i+1]-south[i]-dx)
			rise = larger(larger(rise, dx), dz)
		}
	}
	return bend, rise
}

func larger(largest, v float32) float32 {
	if v > largest || -v > largest {
		return noise.Abs(v)
	}
	return largest
}
