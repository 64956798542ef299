package overlay

import (
	"time"

	"github.com/overland-engine/overland/game/hud"
)

const (
	graphHeight = 40
	// A frame of 60 a second takes this many milliseconds.
	frameBudget = 1000.0 / 60
)

// frames keeps the times between the latest frames, in milliseconds.
type frames struct {
	times [innerWidth / 2]float64
	count int
	last  time.Time
}

func (f *frames) note() {
	now := time.Now()
	if !f.last.IsZero() {
		f.times[f.count%len(f.times)] = milliseconds(now.Sub(f.last))
		f.count++
	}
	f.last = now
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func (o *Overlay) drawFrames(p *page) {
	f := &o.frames
	var total, worst float64
	for _, took := range f.times {
		total, worst = total+took, max(worst, took)
	}
	mean := total / float64(max(min(f.count, len(f.times)), 1))
	title := p.panel("Frames", graphHeight+2+4*rowHeight)
	p.Write("").Number(1000/max(mean, 0.1), 0).Add(" fps, worst ").Number(worst, 0).Add(" ms").Draw(title, value())

	top := 2 * frameBudget
	for top < 2*mean {
		top *= 2
	}
	foot := p.take(graphHeight + 2).Add(hud.Point{0, graphHeight})
	p.Rect(foot, hud.Point{innerWidth, -graphHeight}, hud.Paper.Faded(0.07))
	for i := range f.times {
		took, colour := f.times[(f.count+i)%len(f.times)], hud.Green
		if took > 2.1*frameBudget {
			colour = hud.Red
		} else if took > 1.1*frameBudget {
			colour = hud.Amber
		}
		p.Rect(foot.Add(hud.Point{2 * float64(i), 0}), hud.Point{2, -graphHeight * min(took/top, 1)}, colour.Faded(0.8))
	}
	line := foot.Sub(hud.Point{0, float64(int(graphHeight * frameBudget / top))})
	p.Rect(line, hud.Point{innerWidth, 1}, hud.Paper.Faded(0.7))
	p.Write("16.7 ms").Draw(line.Sub(hud.Point{-2, hud.LineHeight}), hud.Style{})

	drawn := o.game.Renderer.Stats()
	viewer, eye := o.game.CameraComponents()
	at := p.row("picture")
	p.Write("").Int(viewer.Width).Add("×").Int(viewer.Height).Add(", ").Int(drawn.DrawCalls).Add(" calls").Draw(at, value())
	at = p.row("ground")
	p.Write("").Int(drawn.Patches).Add(" patches, ").Int(drawn.TerrainTriangles).Add(" tris").Draw(at, value())
	at = p.row("models")
	p.Write("").Int(drawn.Placements).Add(" placed, ").Int(drawn.ModelTriangles).Add(" tris").Draw(at, value())
	at = p.row("eye")
	p.Write("").Number(eye.Position[0], 0).Add(", ").Number(eye.Position[1], 0).Add(", ").Number(eye.Position[2], 0).Draw(at, value())
}
