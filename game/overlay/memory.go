package overlay

import (
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/systems"
)

func mebibytes(bytes int64) float64 { return float64(bytes) / (1 << 20) }

// count appends a counter in no more than five characters.
func count(phrase *hud.Phrase, n int64) *hud.Phrase {
	switch {
	case n >= 1e7:
		return phrase.Int(int(n / 1e6)).Add("M")
	case n >= 1e4:
		return phrase.Int(int(n / 1e3)).Add("k")
	}
	return phrase.Int(int(n))
}

// drawMemory stacks the caches against the budget, and lists their counters.
func (o *Overlay) drawMemory(p *page, stats *systems.Stats) {
	const barHeight = 9
	caches := [...]struct {
		name   string
		colour hud.Colour
		systems.CacheStats
	}{{"tiles", hud.Blue, stats.Tiles}, {"terrain", hud.Green, stats.Terrain}, {"models", hud.Amber, stats.Models}, {"cells", hud.Lilac, stats.Cells}}

	title := p.panel("Memory", barHeight+3+float64(len(caches)+4)*rowHeight)
	p.Write("").Number(mebibytes(stats.Bytes), 0).Add(" of ").Number(mebibytes(stats.Budget), 0).Add(" MiB").Draw(title, value())
	bar := p.take(barHeight + 3)
	width := func(bytes int64) float64 {
		return innerWidth * float64(bytes) / float64(max(stats.Budget, stats.Bytes))
	}
	p.Rect(bar, hud.Point{innerWidth, barHeight}, hud.Paper.Faded(0.12))
	p.Rect(bar, hud.Point{width(stats.Bytes), barHeight}, hud.Muted) // what the caches leave showing is in flight
	p.Rect(bar.Add(hud.Point{min(width(stats.PeakBytes), innerWidth-1), 0}), hud.Point{1, barHeight}, hud.Red)

	column := func(row hud.Point, n int) hud.Point { return row.Add(hud.Point{innerWidth - 36*float64(3-n), 0}) }
	row := p.take(rowHeight)
	for n, heading := range [...]string{"MiB", "hits", "miss", "evict"} {
		p.Write(heading).Draw(column(row, n), hud.Style{Align: hud.Right, Colour: hud.Muted})
	}
	for _, cache := range caches {
		p.Rect(bar, hud.Point{width(cache.Bytes), barHeight}, cache.colour)
		bar[0] += width(cache.Bytes)
		row = p.take(rowHeight)
		p.Write(cache.name).Draw(row, hud.Style{Colour: cache.colour})
		p.Write("").Number(mebibytes(cache.Bytes), 1).Draw(column(row, 0), value())
		for n, counter := range [...]int64{cache.Hits, cache.Misses, cache.Evictions} {
			count(p.Write(""), counter).Draw(column(row, n+1), value())
		}
	}

	row = p.row("loads")
	count(p.Write("").Int(stats.Loading).Add(" now, "), stats.Loads.Completed).Add(" done").Draw(row, value())
	row = p.row("")
	count(count(p.Write(""), stats.Loads.Cancelled).Add(" cancelled, "), stats.Loads.Failed).Add(" failed").Draw(row, value())
	row = p.row("view")
	switch progress := o.game.Engine.Progress(o.game.Camera); {
	case progress.Sharp:
		p.Write("sharp").Draw(row, value())
	case progress.Settled:
		p.Write("settled, not sharp").Draw(row, value())
	default:
		p.Write("loaded ").Int(progress.Done).Add(" of ").Int(progress.Wanted).Draw(row, value())
	}
}
