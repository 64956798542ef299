// Command scaling times ticks and queries in small and large worlds, with no display.
package main

import (
	"fmt"

	"github.com/alecthomas/kong"
	"github.com/pkg/profile"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/bench/internal/measure"
	"github.com/overland-engine/overland/components"
)

type flags struct {
	Repeats int    `default:"9" help:"Laps in each world."`
	Profile string `help:"A folder for a CPU profile of the laps and calls."`
}

func main() {
	var c flags
	parsed := kong.Parse(&c)
	parsed.FatalIfErrorf(parsed.Run())
}

func (c *flags) Run() error {
	player := components.Viewer{Lens: components.NoCamera}
	large := hills(3, 1_000_000, 60)
	cases := []struct {
		name    string
		world   *assets.World
		viewer  components.Viewer
		viewers int
		spread  float64
		// placedCount objects are placed by the game, out of range.
		placedCount uint64
	}{
		{"65 km, 10,000 placements", hills(0, 10_000, 60), camera, 1, 0, 0},
		{"64 times the area", hills(3, 10_000, 60), camera, 1, 0, 0},
		{"100 times the placements", hills(0, 1_000_000, 60), camera, 1, 0, 0},
		{"Both", large, camera, 1, 0, 0},
		{"A dense town, 12 m apart", hills(0, 250_000, 12), camera, 1, 0, 0},
		{"64 viewers with no camera", large, player, 64, 50e3, 0},
		{"Both, at 1920×1080", large, components.Viewer{Width: 1920, Height: 1080, Distance: camera.Distance}, 1, 0, 0},
		{"100,000 placed objects out of range", hills(0, 10_000, 60), camera, 1, 0, 100_000},
	}
	var moving, settled, calls []measure.Side
	for _, each := range cases {
		r, err := newRig(each.world, each.viewer, each.viewers, each.spread)
		if err != nil {
			return fmt.Errorf("%s: %w", each.name, err)
		}
		defer r.Close()
		if err := r.placeOutOfRange(each.placedCount); err != nil {
			return err
		}
		moving, settled, calls = append(moving, r.lap(r.circle)), append(settled, r.lap(func() {})), append(calls, r.calls())
	}
	if _, err := measure.Alternate(2, moving...); err != nil { // so that the loop is resident
		return err
	}
	if c.Profile != "" {
		defer profile.Start(profile.ProfilePath(c.Profile), profile.Quiet).Stop()
	}
	laps, err := measure.Alternate(c.Repeats, moving...)
	if err != nil {
		return err
	}
	rests, err := measure.Alternate(c.Repeats, settled...)
	if err != nil {
		return err
	}
	measure.Table("A tick", "World", "Moving, µs", "Against the first", "Moving, mean µs", "Allocations in 600 moving ticks", "Settled, µs", "Allocations in 600 settled ticks")
	for i, each := range cases {
		measure.Row(each.name, laps[i]["µs"], measure.Lead(laps[0]["µs"], laps[i]["µs"]), laps[i]["mean µs"], laps[i]["allocations"], rests[i]["µs"], rests[i]["allocations"])
	}

	costs, err := measure.Alternate(c.Repeats, calls[0], calls[3], calls[4])
	if err != nil {
		return err
	}
	measure.Table("Calls on the engine, µs", "Call", cases[0].name, "524 km, a million placements", cases[4].name)
	for _, name := range callNames {
		measure.Row(name, costs[0][name], costs[1][name], costs[2][name])
	}
	return compareTraversals(c.Repeats)
}
