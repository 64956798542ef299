// Command caches compares the three caches with general ones.
package main

import (
	"runtime"
	"time"

	"github.com/alecthomas/kong"

	"github.com/overland-engine/overland/bench/internal/measure"
)

// capacity is the entries in every cache.
const capacity = 2048

type options struct {
	Repeats int `default:"21" help:"Runs of each side. Each takes some milliseconds."`
	Ticks   int `default:"300" help:"The length of each route that is recorded, or 0 for none."`
}

func main() {
	var o options
	ctx := kong.Parse(&o)
	for _, table := range []func() error{o.tiles, o.pins, o.others} {
		ctx.FatalIfErrorf(table())
	}
}

const (
	nanoseconds = "ns"
	allocations = "allocations"
	missShare   = "misses"
)

// timed gives the cost of each of the operations that work does. Work counts those that missed, which
// also keeps the compiler from dropping them. A first run brings its memory into the processor's caches.
func timed(operations int, work func() (misses int)) measure.Side {
	return func() (measure.Figures, error) {
		work()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		start := time.Now()
		misses := work()
		took, count := time.Since(start), float64(operations)
		runtime.ReadMemStats(&after)
		return measure.Figures{
			nanoseconds: float64(took) / count, allocations: float64(after.Mallocs-before.Mallocs) / count, missShare: 100 * float64(misses) / count,
		}, nil
	}
}

// contender is a named side.
type contender struct {
	name string
	side measure.Side
}

// race prints a row for each name, with the lead of the first. Where several set-ups share a name,
// it takes the fastest.
func (o *options) race(work string, contenders ...contender) error {
	var sides []measure.Side
	for _, c := range contenders {
		sides = append(sides, c.side)
	}
	medians, err := measure.Alternate(o.Repeats, sides...)
	for i, m := range medians {
		beaten := false
		for j, other := range medians {
			beaten = beaten || contenders[j].name == contenders[i].name && other[nanoseconds] < m[nanoseconds]
		}
		if !beaten {
			measure.Row(work, contenders[i].name, m[nanoseconds], measure.Lead(medians[0][nanoseconds], m[nanoseconds]), m[missShare], m[allocations])
		}
	}
	return err
}

func table(heading string) {
	measure.Table(heading, "Work", "Cache", "ns", "Our lead", "Misses, %", "Allocations")
}
