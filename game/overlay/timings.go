package overlay

import (
	"cmp"
	"slices"

	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/hud"
)

// timings smooths the time of each system, so that it can be read.
type timings struct {
	systems []timing
	sorted  []timing
}

type timing struct {
	name  string
	phase ecs.Phase
	mean  float64
}

func (t *timings) note(schedule *ecs.Schedule) {
	count := 0
	for latest := range schedule.Timings() {
		if count == len(t.systems) || t.systems[count].name != latest.Name {
			t.systems = append(t.systems[:count], timing{latest.Name, latest.Phase, milliseconds(latest.Elapsed)})
		}
		t.systems[count].mean += (milliseconds(latest.Elapsed) - t.systems[count].mean) * 0.08
		count++
	}
	t.systems = t.systems[:count]
}

// cutOff returns the time that a system must exceed to be among so many of the slowest.
func (t *timings) cutOff(rows int) float64 {
	if rows >= len(t.systems) {
		return -1
	}
	t.sorted = append(t.sorted[:0], t.systems...)
	slices.SortFunc(t.sorted, func(a, b timing) int { return cmp.Compare(b.mean, a.mean) })
	return t.sorted[rows].mean
}

// drawTimings lists the systems in the order in which they run: the slowest, if not all fit.
func (o *Overlay) drawTimings(p *page) {
	const barStart, barWidth = 88, innerWidth - 88 - 34
	t := &o.timings
	t.note(o.game.Schedule)
	rows := min(len(t.systems), max(int(p.room()/rowHeight), 0))
	var tick, frame, slowest float64
	for _, system := range t.systems {
		if slowest = max(slowest, system.mean); system.phase < ecs.Draw {
			tick += system.mean
		} else {
			frame += system.mean
		}
	}
	title := p.panel("Systems", float64(rows)*rowHeight)
	p.Write("tick ").Number(tick, 1).Add(", draw ").Number(frame, 1).Add(" ms").Draw(title, value())
	cutOff := t.cutOff(rows)
	for _, system := range t.systems {
		if system.mean <= cutOff {
			continue
		}
		colour := hud.Green
		if system.phase >= ecs.Draw {
			colour = hud.Lilac
		} else if system.phase >= ecs.Poll && system.phase <= ecs.Evict {
			colour = hud.Blue
		}
		p.Rect(p.pen.Add(hud.Point{barStart, 4}), hud.Point{max(barWidth*system.mean/max(slowest, 1), 1), 7}, colour)
		at := p.row(system.name)
		p.Write("").Number(system.mean, 2).Draw(at, value())
	}
}
