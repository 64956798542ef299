package main

import (
	"github.com/overland-engine/overland/bench/internal/measure"
	"github.com/overland-engine/overland/caches"
)

// pins compares TileLayerCache with itself, since no peer can pin.
func (o *options) pins() error {
	const pinned, sets, insertsInTick = capacity * 99 / 100, 200, 16
	all := keys(churn * capacity)
	fresh := visits(all[capacity:])
	holding := func(count int) *caches.TileLayerCache {
		cache := caches.NewTileLayerCache(capacity)
		cache.SetPinned(all[:count])
		replay(cache, all[:capacity])
		return cache
	}
	// ticks alternates between two sets if they differ, and makes some inserts after each.
	ticks := func(differ, inserts int) measure.Side {
		cache := holding(pinned)
		return timed(sets, func() (misses int) {
			for tick := range sets {
				cache.SetPinned(all[:pinned-differ*(tick%2)])
				misses += replay(cache, fresh[tick*inserts:][:inserts])
			}
			return misses
		})
	}
	medians, err := measure.Alternate(o.Repeats,
		timed(len(fresh), layerCache(holding(0), fresh)), timed(len(fresh), layerCache(holding(pinned), fresh)),
		ticks(0, 0), ticks(1, 0), ticks(1, insertsInTick))
	if err != nil {
		return err
	}
	measure.Table("TileLayerCache with pins", "Work", "ns", "Times an unpinned insert", "Allocations")
	for i, name := range []string{
		"A miss and an insert, with nothing pinned", "The same with 99% pinned",
		"`SetPinned` with those 2,027 keys, as before", "The same, changed", "The same, changed, and then 16 inserts",
	} {
		measure.Row(name, medians[i][nanoseconds], measure.Lead(medians[0][nanoseconds], medians[i][nanoseconds]), medians[i][allocations])
	}
	return nil
}
