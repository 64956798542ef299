package main

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/overland-engine/overland/bench/internal/measure"
)

// figuresOf names each figure as its row does.
func figuresOf(o *outcome, s *server) measure.Figures {
	f := measure.Figures{}
	for view, a := range map[string]*arrival{"Cold start": &o.Cold, "Teleport": &o.Teleport} {
		f[view+": to idle, ms"], f[view+": to the frame drawn, ms"] = a.Idle-a.Began, a.Drawn-a.Began
		f[view+": requests"], f[view+": MB"] = s.traffic(a.Began, a.Idle)
	}
	f["Whole run: requests"], f["Whole run: MB"] = s.traffic(o.Cold.Began, o.Teleport.Idle)
	for name, of := range map[string]func(frame) float64{
		"Frame, wall time":                     func(f frame) float64 { return f.Wall },
		"Frame, processor time":                func(f frame) float64 { return f.Busy },
		"Frame with catch-up ticks, wall time": func(f frame) float64 { return f.Wall + f.CatchingUp },
	} {
		var times []float64
		for _, each := range o.Frames {
			times = append(times, of(each))
		}
		if slices.Sort(times); len(times) > 0 {
			f[name+": median, ms"], f[name+": 99th percentile, ms"], f[name+": worst, ms"] = measure.Median(times), times[len(times)*99/100], times[len(times)-1]
		}
	}
	return f
}

// printFigures prints a column for each side, and how far the first leads the second.
func printFigures(sides []side, figures []measure.Figures) {
	columns := append([]string{"Figure"}, namesOf(sides)...)
	if len(sides) > 1 {
		columns = append(columns, "Lead")
	}
	measure.Table("Streaming real terrain", columns...)
	for _, name := range slices.Sorted(maps.Keys(figures[0])) {
		row := []any{name}
		for _, f := range figures {
			row = append(row, f[name])
		}
		if len(sides) > 1 {
			row = append(row, measure.Lead(figures[0][name], figures[1][name]))
		}
		measure.Row(row...)
	}
}

// printPictures prints what the sides showed: in a timed run each, and in one that was watched.
func printPictures(sides []side, timed, watched []outcome) {
	measure.Table("What the pictures show", append([]string{"Figure"}, namesOf(sides)...)...)
	row := func(name string, cell func(i int) any) {
		cells := []any{name}
		for i := range sides {
			cells = append(cells, cell(i))
		}
		measure.Row(cells...)
	}
	row("Frames in the flight", func(i int) any { return len(timed[i].Frames) })
	row("Frames with background in the cold start", func(i int) any { return countBackground(watched[i].Cold.Background) })
	row("Frames with background after a turn", func(i int) any { return countBackground(watched[i].Turn.Background) })
	row("Frames with background after the teleport", func(i int) any { return countBackground(watched[i].Teleport.Background) })
	for v, view := range [...]string{"Start", "Teleport"} {
		var arrivals []arrival
		for _, o := range timed {
			arrivals = append(arrivals, [...]arrival{o.Cold, o.Teleport}[v])
		}
		details := detailsOf(arrivals)
		row(view+": median distance of the ground, m", func(i int) any { return measure.Median(details[i].distances) })
		row(view+": screen pixels to a texel, mean and worst", func(i int) any { return meanAndWorst(details[i].texels) })
		row(view+": screen pixels to a mesh cell, mean and worst", func(i int) any { return meanAndWorst(details[i].cells) })
		row(view+": triangles", func(i int) any { return arrivals[i].Triangles })
	}
}

func countBackground(shares []float64) string {
	const speckle = 0.001
	if len(shares) == 0 {
		return "not watched"
	}
	shown := slices.DeleteFunc(slices.Clone(shares), func(share float64) bool { return share <= speckle })
	return fmt.Sprintf("%d of %d", len(shown), len(shares))
}

// detail is a side's probes, with sizes in screen pixels.
type detail struct{ distances, texels, cells []float64 }

// detailsOf keeps the probes at which every side has ground.
func detailsOf(arrivals []arrival) []detail {
	focal := height / 2 / math.Tan(fieldOfView/2*math.Pi/180)
	details := make([]detail, len(arrivals))
	for at := range probeColumns * probeRows {
		if slices.ContainsFunc(arrivals, func(a arrival) bool { return a.Probes[at].Distance == 0 }) {
			continue
		}
		for i, a := range arrivals {
			p, d := a.Probes[at], &details[i]
			d.distances, d.texels, d.cells = append(d.distances, p.Distance), append(d.texels, p.Texel*focal/p.Distance), append(d.cells, p.Spacing*focal/p.Distance)
		}
	}
	return details
}

func meanAndWorst(values []float64) string {
	var sum float64
	for _, value := range values {
		sum += value
	}
	return fmt.Sprintf("%.2f, %.2f", sum/float64(len(values)), slices.Max(values))
}
