package traverse

import (
	_ "embed" // for the page's template
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"

	"github.com/overland-engine/overland/ecs"
)

//go:embed report_page.html
var pageSource string

// The size of a plot's data area, in SVG units.
const plotWidth, plotHeight = 900, 180

var lineColours = [...]string{"#1f6feb", "#d1242f", "#1a7f37", "#bf8700", "#8250df", "#1b7c83", "#bc4c00", "#6e7781"}

type plot struct {
	Title       string
	Top, Middle float64
	Lines       []plotLine
	Last        int
}

type plotLine struct {
	Name, Colour, Points string
}

type named struct {
	name string
	*series
}

// WritePage writes one self-contained HTML page: the report, and plots of the run tick by tick.
func (r *Run) WritePage(w io.Writer, title string, report Report) error {
	record := r.record
	ticks := []named{{"all", &record.ticks}}
	for _, system := range record.systems {
		if system.Phase < ecs.Draw {
			ticks = append(ticks, named{system.Name, &system.series})
		}
	}
	plots := []plot{
		newPlot("Tick time by system, ms", ticks...),
		newPlot("Memory, MiB", named{"resident", &record.resident}, named{"budget", &record.budget}, named{"Go heap", &record.heap}),
		newPlot("Loads", named{"in flight", &record.loading}, named{"failed in the tick", &record.failed}, named{"started in the tick", &record.started}),
		newPlot("Sharpness of the ground on screen", named{"share not yet sharp", &record.blurred}),
	}
	if record.draws.length > 0 {
		plots = append(plots, newPlot("Frames, ms", named{"between frames", &record.gaps}, named{"draw systems", &record.draws}))
	}
	page, err := template.New("report").Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(w, map[string]any{"Title": title, "Summary": report.String(), "Plots": plots})
}

func newPlot(title string, all ...named) plot {
	p, highest := plot{Title: title, Last: all[0].length}, 0.0
	for _, s := range all {
		highest = max(highest, s.peak())
	}
	p.Top = roundedUp(highest)
	p.Middle = p.Top / 2
	for i, s := range all {
		var points strings.Builder
		values := s.outline()
		for c, value := range values {
			fmt.Fprintf(&points, "%.1f,%.1f ", float64(c)*plotWidth/float64(max(len(values)-1, 1)), plotHeight*(1-value/p.Top))
		}
		p.Lines = append(p.Lines, plotLine{s.name, lineColours[i%len(lineColours)], points.String()})
	}
	return p
}

// roundedUp returns a number of one significant digit for the top of an axis.
func roundedUp(value float64) float64 {
	if value <= 0 {
		return 1
	}
	unit := math.Pow(10, math.Floor(math.Log10(value)))
	return math.Ceil(value/unit) * unit
}
